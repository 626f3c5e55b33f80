import type { SystemCalls } from "../system-calls";

type Reply = undefined | string | ArrayBuffer | { json: string };

// `worker/engine.ts` puts these in scope of every guest bundle.
declare const bridge: {
  call(name: string, json: string, bytes?: ArrayBufferLike): Reply;
  load(name: string, kind: string): unknown;
  peek(promise: unknown): { fulfilled?: unknown; rejected?: unknown };
};

const { parse, stringify } = JSON;

/** Makes a system call. Its error is made here, so that the stack leads to the caller. */
export function call<Name extends keyof SystemCalls>(
  name: Name,
  ...args: Parameters<SystemCalls[Name]>
): ReturnType<SystemCalls[Name]> {
  const last = args[args.length - 1];
  const reply =
    last instanceof Uint8Array
      ? bridge.call(name, stringify(args.slice(0, -1)), exactBuffer(last))
      : bridge.call(name, stringify(args));
  return decode(reply) as ReturnType<SystemCalls[Name]>;
}

/** For a system call that suspends the guest. `worker/call-stack.ts` is the other half. */
export function callAndStandStill(name: "runChild", request: unknown, input: Uint8Array): number {
  const reply = bridge.call(name, stringify([request]), exactBuffer(input));
  // The wait takes the place of this call.
  bridge.peek(undefined);
  return decode(reply) as number;
}

/** Evaluates a run's code, a file or a built-in module, as the worker compiled it. */
export function load(name: string, kind: "import" | "require" | "test" = "require"): unknown {
  return bridge.load(name, kind);
}

/** Has neither property while the promise is pending. */
export const peek = (promise: unknown) => bridge.peek(promise);

let realImmediate: unknown;

/** Gives built-ins a `setImmediate` that a test's fake timers do not replace, as Node's have. */
export function lendImmediate(setImmediate: unknown): void {
  realImmediate = setImmediate;
}

export function loadBundle(name: string, require: (name: string) => unknown): unknown {
  return (load(name) as (...scope: unknown[]) => unknown)(bridge, require, {}, realImmediate);
}

function decode(reply: Reply): unknown {
  if (typeof reply !== "object") return reply;
  if (reply instanceof ArrayBuffer) return new Uint8Array(reply);
  const { value, error } = parse(reply.json);
  if (error) throw Object.assign(new Error(error.message), error.details);
  return value;
}

function exactBuffer({ buffer, byteOffset, byteLength }: Uint8Array): ArrayBufferLike {
  if (byteLength === buffer.byteLength) return buffer;
  return buffer.slice(byteOffset, byteOffset + byteLength);
}
