import { ELSEWHERE } from "../elsewhere";

export const withCode = <Kind extends Error>(error: Kind, code: string): Kind =>
  Object.assign(error, { code });

export function invalidArgument(name: string, types: string, value: unknown): TypeError {
  const received = value == null ? value : `type ${typeof value}`;
  const message = `The "${name}" argument must be of type ${types}. Received ${received}`;
  return withCode(new TypeError(message), "ERR_INVALID_ARG_TYPE");
}

export function abortError(signal: AbortSignal): Error {
  const error = new Error("The operation was aborted", { cause: signal.reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" });
}

export function absentError(name: string): Error {
  const message = `${name} is absent from the QuickJS sandbox. ${ELSEWHERE}`;
  return withCode(new Error(message), "ERR_NOT_IN_SANDBOX");
}

/** Stands in for a function or a class. It fails when used, as packages import more than they use. */
export function absent(name: string): () => never {
  return function unavailable() {
    throw absentError(name);
  };
}

export function absentMembers(owner: string, names: string[]): Record<string, () => never> {
  return Object.fromEntries(names.map((name) => [name, absent(`${owner}.${name}`)]));
}
