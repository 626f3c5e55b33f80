import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { CODE_FILE } from "../system-calls";

const OWN_FRAME = new RegExp(`^    at .*(?:${CODE_FILE}|${WORKSPACE_ROOT}/.+):\\d+`);
/** In text that was given to `eval` or `Function`. */
const EVALUATED_FRAME = /<input>:\d+/;

/** The lines of a stack that lie in the user's code. */
export function ownFrames(stack: unknown): string[] {
  return String(stack)
    .split("\n")
    .filter((line) => OWN_FRAME.test(line));
}

/** QuickJS's stacks lack the error's name and message, so compiled code reads `stack` through this. */
export function withStack(owner: unknown): unknown {
  if (owner instanceof Error && /^( {4}at |$)/.test(String(owner.stack))) {
    const heading = Error.prototype.toString.call(owner);
    const frames = String(owner.stack)
      .split("\n")
      .filter((line) => OWN_FRAME.test(line) || EVALUATED_FRAME.test(line));
    Reflect.set(owner, "stack", callSites(owner, frames) ?? [heading, ...frames].join("\n"));
  }
  return owner;
}

/** Packages find their caller by a `prepareStackTrace` that gives back V8's list of frames. */
export function callSites(error: object, frames: string[]): unknown[] | undefined {
  const prepare: unknown = Reflect.get(Error, "prepareStackTrace");
  if (typeof prepare !== "function") return undefined;
  const sites = frames.map((frame) => {
    const [, name, file, line, column] =
      /^ +at (?:(.*?) \()?(.*?):(\d+)(?::(\d+))?/.exec(frame) ?? [];
    const functionName = () => (name && name !== "<anonymous>" ? name : null);
    return {
      getFileName: () => file,
      getLineNumber: () => Number(line),
      getColumnNumber: () => Number(column ?? 1),
      getFunctionName: functionName,
      getMethodName: () => null,
      getTypeName: () => null,
      getThis: () => undefined,
      isEval: () => false,
      isNative: () => false,
      toString: () => frame.replace(/^ +at /, ""),
    };
  });
  try {
    // One that writes text, as for source maps, needs more of V8, and would only lose our lines.
    const prepared: unknown = prepare(error, sites);
    return Array.isArray(prepared) ? prepared : undefined;
  } catch {
    return undefined;
  }
}
