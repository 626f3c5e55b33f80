import type { Changes, Snapshot } from "../../workspace/snapshot";
import { filesOfCheck } from "../goals/own-check";
import { touchedByCheck } from "../goals/touched";
import type { Case } from "./cases";

/** The agent's files, with those of the check as the case has them. */
export async function protectCheck(
  { message = "", checkCommand = "", editable = [], checkFiles = {} }: Partial<Case>,
  start: Snapshot,
  end: Snapshot,
): Promise<{ files: Snapshot; restored: string[] }> {
  const undo = await end.changesTo(start);
  const undoing = (paths: string[]): Changes =>
    Object.fromEntries(paths.map((path) => [path, undo[path] ?? null]));
  // A new file that the command names is what the task is to make.
  const work = Object.keys(undo).filter(
    (path) => editable.includes(path) || (undo[path] === null && checkCommand.includes(path)),
  );
  const own = await start.with(checkFiles);
  const { parts } = await filesOfCheck({ objective: message, checkCommand }, own, end);
  const restored = parts.filter((path) => undo[path] && !work.includes(path));
  // It names only so many at a time.
  for (;;) {
    const rest = await end.with(undoing([...work, ...restored]));
    const touched = await touchedByCheck(checkCommand, start, rest);
    if (touched.length === 0) return { files: await end.with(undoing(restored)), restored };
    restored.push(...touched);
  }
}
