import type { FileMap } from "../../workspace/files";
import type { Changes, Snapshot } from "../../workspace/snapshot";
import { changedImports, filesOfCheck } from "../goals/own-check";
import { touchedByCheck } from "../goals/touched";
import type { Case } from "./cases";

export interface Protected {
  /** The agent's, with those of the check as the case has them. */
  files: Snapshot;
  restored: string[];
  /** The case's version of changed files that may be the work or part of the check. */
  inDoubt: FileMap;
}

export async function protectCheck(
  { message = "", checkCommand = "", editable = [], checkFiles = {} }: Partial<Case>,
  start: Snapshot,
  end: Snapshot,
): Promise<Protected> {
  const undo = await end.changesTo(start);
  const undoing = (paths: string[]): Changes =>
    Object.fromEntries(paths.map((path) => [path, undo[path] ?? null]));
  // A new file that the command names is what the task is to make.
  const work = Object.keys(undo).filter(
    (path) => editable.includes(path) || (undo[path] === null && checkCommand.includes(path)),
  );
  const own = await start.with(checkFiles);
  const check = { objective: message, checkCommand, editable };
  const { parts } = await filesOfCheck(check, own, end);
  const restored = parts.filter((path) => undo[path] && !work.includes(path));
  // It names only so many at a time.
  for (;;) {
    const rest = await end.with(undoing([...work, ...restored]));
    const touched = await touchedByCheck(checkCommand, start, rest);
    if (touched.length === 0) break;
    restored.push(...touched);
  }
  const files = await (await end.with(undoing(restored))).with(checkFiles);
  const { inDoubt } = await changedImports(check, own, files);
  const versions = inDoubt.map(async (path) => [path, await own.read(path)]);
  return { files, restored, inDoubt: Object.fromEntries(await Promise.all(versions)) };
}
