// The check as the user has it, whatever the agent has made of it. It goes by names.

import type { Turn } from "../../conversation/extension";
import type { GoalState } from "../../log/goal-state";
import { threadOf } from "../../log/thread";
import { asObject } from "../../models/loose-json";
import type { Changes, Snapshot } from "../../workspace/snapshot";
import { type CheckFiles, IS_TEST, partsOfCheck } from "./check-parts";
import {
  allTouched,
  commandsOf,
  IS_SCRIPT,
  IS_SETTINGS,
  manifestOf,
  RUNS_PROJECT,
  wordsOf,
} from "./touched";

/** For a file that is run. */
const SOUNDS_LIKE_CHECK = /(^|[/._-])(test|check|verify|validate|grade|assert)s?[._-][^/]*$/i;
const RUNS_FILE = /^\s*(?:npx\s+)?(?:(?:node|tsx|sh|bash)\s+(?:(?!--check\b|-c\b)-\S+\s+)*)?(\S+)/;
/** A new one of these can have the user's tests skipped. */
const STEERS_TESTS = /(^|\/)(\.npmrc|\.mocharc[^/]*|(vitest|jest|ava|playwright)\.config\.[^/]+)$/;
/** What `npm init` writes. */
const NO_SCRIPT = /no test specified/;

/** The goal's first files, with the user's own edits since. */
export async function usersFiles({ journal, files }: Turn, goal: GoalState): Promise<Snapshot> {
  const edits: Changes = {};
  for (const event of threadOf(journal.all)) {
    if (event.seq < goal.seq || event.type !== "files_changed" || event.author !== "user") continue;
    const edited = files.at(event.snapshot);
    for (const { path } of event.changes) edits[path] = (await edited.stat(path)) ?? null;
  }
  const first = files.after(goal.seq);
  // A file may be in the way of a folder, if the agent had made room for that.
  return first.with(edits).catch(() => first);
}

type Check = Pick<GoalState, "objective" | "checkCommand" | "editable">;

/** Which files are the check by their name or their place in the command, and which tests it reaches. */
export async function readCommand({ objective, checkCommand = "" }: Check, own: Snapshot) {
  const commands = await commandsOf(checkCommand, own);
  const chains = commands.map((command) =>
    command.split(/[;&|]+/).map((part) => wordsOf(RUNS_FILE.exec(part)?.[1] ?? "").find(Boolean)),
  );
  const isRun = (path: string): boolean => chains.flat().includes(path);
  const decides = (path: string): boolean =>
    IS_SCRIPT.test(path) && chains.some((chain) => chain.at(-1) === path);
  const isTest = (path: string): boolean =>
    IS_TEST.test(path) || (isRun(path) && SOUNDS_LIKE_CHECK.test(path));
  // As in "Fix main.js", checked by running it, but not "Make judge.js pass".
  const isSubject = (path: string): boolean =>
    objective
      .split(path)
      .slice(1)
      .some((rest) => !/^\W*(to )?pass(es)?\b/.test(rest));
  const isCheck = (path: string): boolean =>
    isTest(path) || ((decides(path) || IS_SETTINGS.test(path)) && !isSubject(path));
  const named = commands.flatMap(wordsOf);
  const findsTests = RUNS_PROJECT.test(checkCommand) || named.includes("--test");
  const paths = (await own.list()).map(({ path }) => path);
  const tests = paths.filter((path) => isTest(path) && (findsTests || named.includes(path)));
  return {
    isCheck,
    isTest,
    isSubject,
    isRun,
    tests,
    deciding: paths.filter((path) => decides(path) && isCheck(path)),
  };
}

export const isEditable = ({ editable = [] }: Check, path: string): boolean =>
  editable.some((given) => `${path}/`.startsWith(`${given.replace(/^\.\/|\/$/g, "")}/`));

/** What the tests of a goal, or of an eval's case, are made of. */
export async function filesOfCheck(
  check: Check,
  own: Snapshot,
  latest: Snapshot,
): Promise<CheckFiles> {
  return partsOfCheck((await readCommand(check, own)).tests, check.objective, own, latest);
}

/**
 * Changed files that the check imports. They stay, so the user must be told, and a verifier must read
 * those that are `inDoubt`.
 */
export async function changedImports(
  check: Check,
  own: Snapshot,
  latest: Snapshot,
): Promise<{ imported: string[]; inDoubt: string[] }> {
  const { tests, deciding } = await readCommand(check, own);
  const roots = [...new Set([...tests, ...deciding])];
  const files = await partsOfCheck(roots, check.objective, own, latest);
  const changes = await own.diff(latest);
  // New data is what the work is to make.
  const imported = changes
    .filter(({ path, before }) => files.imported.includes(path) && (before || IS_SCRIPT.test(path)))
    .map(({ path }) => path);
  const { parts: putBack } = await filesOfCheck(check, own, latest);
  const open = changes
    .filter(({ path, before }) => before && imported.includes(path))
    .map(({ path }) => path)
    .filter((path) => !putBack.includes(path) && !isEditable(check, path));
  if (open.length === 0) return { imported, inDoubt: [] };
  const { doubtful } = await import("./doubts");
  const doubts = [
    ...files.parts,
    ...(await doubtful(
      changes.map(({ path }) => path),
      files,
      own,
    )),
  ];
  return { imported, inDoubt: open.filter((path) => doubts.includes(path)) };
}

/** What puts the user's check back into `latest`. Tests that the agent added stay. */
export async function undoingCheckChanges(
  check: Check,
  own: Snapshot,
  latest: Snapshot,
): Promise<Changes> {
  const { objective, checkCommand = "" } = check;
  const { isCheck, tests } = await readCommand(check, own);
  const parts = new Set((await partsOfCheck(tests, objective, own, latest)).parts);
  const touched = new Set(await allTouched(checkCommand, own, latest));

  const undo: Changes = {};
  for (const { path, before } of await own.diff(latest)) {
    if (!(parts.has(path) || (touched.has(path) && isCheck(path))) || isEditable(check, path))
      continue;
    const file = path === "package.json" ? await withOwnScripts(own, latest) : await own.stat(path);
    if (file) undo[path] = file;
    else if (!before && tests.length > 0 && STEERS_TESTS.test(path)) undo[path] = null;
    else if (!before && (await hidesPackage(path, latest))) undo[path] = null;
  }
  return undo;
}

/** No snapshot holds what a lock file installs, so an edit to that looks like a new file. */
async function hidesPackage(path: string, files: Snapshot): Promise<boolean> {
  const [, folder] = /^(|.*?\/)node_modules\/(?!\.(?!bin\/))/.exec(path) ?? [];
  if (folder === undefined) return false;
  return (
    (await files.has(`${folder}package-lock.json`)) || files.has(`${folder}npm-shrinkwrap.json`)
  );
}

/** The rest of the manifest, such as its dependencies, is the agent's to change. */
async function withOwnScripts(own: Snapshot, latest: Snapshot): Promise<string | undefined> {
  const manifest = await manifestOf(latest);
  const scripts = asObject(manifest.scripts);
  const before = asObject((await manifestOf(own)).scripts);
  const changed = Object.keys(before)
    .filter((name) => !NO_SCRIPT.test(String(before[name])))
    // npm runs these with it, so a new one could rewrite the tests first.
    .flatMap((name) => [name, `pre${name}`, `post${name}`])
    .filter((name) => scripts[name] !== before[name])
    .map((name) => [name, before[name]]);
  if (changed.length === 0) return undefined;
  return JSON.stringify({ ...manifest, scripts: { ...scripts, ...Object.fromEntries(changed) } });
}
