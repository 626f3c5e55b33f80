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
    Reflect.set(owner, "stack", [heading, ...frames].join("\n"));
  }
  return owner;
}
