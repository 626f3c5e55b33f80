import type { Failure, TestMessage } from "../../test-plan";
import { call } from "../bridge";
import { ownFrames } from "../stack";

const MAX_CAUSES = 3;

// Taken now, as tests replace them.
export const { setTimeout, clearTimeout } = globalThis;
const { setImmediate } = globalThis;

/** A rejection is only known to be unhandled once the turn is over. */
export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export const tell = (message: TestMessage): void => void call("tell", message);

/** Whatever the tests left running ends too. */
export function end(message: TestMessage = { type: "end" }): void {
  tell(message);
  call("exit", 0);
}

/** `place` is the stack to show if the error's own has no line of the project. */
export function failureOf(
  error: unknown,
  show: (value: unknown) => string,
  place?: unknown,
): Failure {
  const { name = "Error", message, stack, showDiff, expected, actual } = Object(error);
  if (typeof message !== "string") return { message: `thrown: ${show(error)}`, stack: `${place}` };
  const lines = [Object(error).matcherResult ? message : `${name}: ${message}`];
  let { cause } = Object(error);
  for (; cause !== undefined && lines.length <= MAX_CAUSES; cause = cause?.cause)
    lines.push(`Caused by: ${cause?.message ?? show(cause)}`);
  const hasLine = ownFrames(stack).some((frame) => !frame.includes("/node_modules/"));
  const failure = { message: lines.join("\n"), stack: hasLine ? stack : `${stack}\n${place}` };
  const hasDiff = showDiff !== false && expected !== undefined && !/^\+ actual/m.test(message);
  if (!hasDiff) return failure;
  const text = (value: unknown) => (typeof value === "string" ? value : show(value));
  const write = typeof expected === typeof actual ? text : show;
  return { ...failure, expected: write(expected), actual: write(actual) };
}

/** The file and line that called into the runner. */
export function caller(stack = new Error().stack): { file: string; line: number } | undefined {
  const [, file, line] = /(\/workspace\/.+?):(\d+)(:\d+)?\)?$/m.exec(`${stack}`) ?? [];
  return file ? { file, line: Number(line) } : undefined;
}

export function silenceConsole(): void {
  for (const name of Object.keys(console)) Reflect.set(console, name, () => {});
}

/** Stands in for a member that this sandbox lacks. */
export const refusal = (name: string, advice: string) => (): never => {
  throw new Error(`${name} is not supported in this sandbox. ${advice}`);
};
