import { WORKSPACE_ROOT } from "../../../workspace/paths";
import { CODE_FILE } from "../system-calls";

const OWN_FRAME = new RegExp(`^    at .*(?:${CODE_FILE}|${WORKSPACE_ROOT}/.+):\\d+`);

/** The lines of a stack that lie in the user's code. */
export function ownFrames(stack: unknown): string[] {
  return String(stack)
    .split("\n")
    .filter((line) => OWN_FRAME.test(line));
}
