// Names cannot tell an ordinarily named helper of a check from the work. How the test uses each file
// settles most cases, and the rest go to a verifier.
import type { Snapshot } from "../../workspace/snapshot";
import { ANYTHING, callsIn } from "./calls";
import type { CheckFiles } from "./check-parts";
import { IS_SCRIPT } from "./touched";

const CAN_FAIL = /\b(throw|assert|expect|should|exit|exitCode)\b/;

/** Of the `changed` files, those that may do the check's comparing, or hold its cases. */
export async function doubtful(
  changed: string[],
  { scripts, parts, namedBy }: CheckFiles,
  own: Snapshot,
): Promise<string[]> {
  const textOf = (path: string): Promise<string> => own.readText(path).catch(() => "");
  const outside = (file: string, text: string): string[] =>
    namedBy(file, text).filter((path) => !parts.includes(path) && !scripts.includes(path));

  const named = new Set<string>();
  const called = new Set<string>();
  /** Those that are called with what another file gave. */
  const handed = new Set<string>();
  /** Those that fail for a test which cannot do so itself. */
  const judges = new Set<string>();
  // Data that nobody changed is plain input.
  const isInput = (path: string): boolean =>
    path !== ANYTHING && !IS_SCRIPT.test(path) && !changed.includes(path);
  for (const file of scripts) {
    const text = await textOf(file);
    for (const { callee, given } of callsIn(text, (name) => outside(file, name))) {
      called.add(callee);
      if (given.some((path) => path !== callee && !isInput(path))) handed.add(callee);
    }
    const helpers = namedBy(file, text).filter((path) => scripts.includes(path));
    const failsItself = CAN_FAIL.test(
      [text, ...(await Promise.all(helpers.map(textOf)))].join("\n"),
    );
    for (const path of outside(file, text)) {
      named.add(path);
      if (!IS_SCRIPT.test(path) || failsItself) continue;
      const source = await textOf(path);
      if (!CAN_FAIL.test(source)) continue;
      judges.add(path);
      for (const each of outside(path, source)) named.add(each);
    }
  }

  return changed.filter((path) => {
    const others = [...named].filter((other) => other !== path);
    // A check is about something, so its only import is the work.
    if (others.length === 0) return false;
    if (judges.has(path) || handed.has(path)) return true;
    const isWork = (other: string): boolean =>
      !judges.has(other) && (IS_SCRIPT.test(path) ? called.has(other) : IS_SCRIPT.test(other));
    return !called.has(path) && others.some(isWork);
  });
}
