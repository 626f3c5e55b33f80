// What the form for a new case offers to put back before the check.
import type { Snapshot } from "../../workspace/snapshot";
import { isEditable, readCommand } from "../goals/own-check";
import type { Case } from "./cases";
import { protectCheck } from "./protect-check";

/**
 * `end` is what the conversation made of `start`, and `editable` is its goal's. `work` are those of
 * `paths` that the task seems to be about: put back, they would fail every trial.
 */
export async function checkFilesOf(
  { message = "", checkCommand = "", editable }: Partial<Case>,
  start: Snapshot,
  end: Snapshot,
): Promise<{ paths: string[]; work: string[] }> {
  const check = { objective: message, checkCommand, editable };
  const { isTest, isSubject, isRun } = await readCommand(check, start);
  const { restored } = await protectCheck({ message, checkCommand }, start, end);
  // A trial may change these, even if this conversation did not.
  const run = (await start.list()).map(({ path }) => path).filter(isRun);
  const paths = [...new Set([...restored, ...run])];
  const changed = (await start.diff(end)).map(({ path }) => path);
  const isOnlyChange = (path: string): boolean => changed.length === 1 && changed[0] === path;
  const work = paths.filter(
    (path) => isEditable(check, path) || (!isTest(path) && (isSubject(path) || isOnlyChange(path))),
  );
  return { paths, work };
}
