// The check as the user has it, whatever the agent has made of it. It goes by names.
import type { GoalState } from "../../log/goal-state";
import { threadOf } from "../../log/thread";
import { asObject } from "../../models/loose-json";
import type { Changes, Snapshot } from "../../workspace/snapshot";
import type { TurnContext } from "../turn-context";
import { allTouched, commandsOf, IS_SCRIPT, IS_SETTINGS, manifestOf, wordsOf } from "./touched";

/** Narrower than what the user is shown, since work on a file that is put back can never pass. */
const IS_TEST =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|fixtures?|node_modules)\/|(^|[/._-])(tests?|spec|expected)\.[^/]+$|(^|\/)(test|expected)[_-][^/]+$/i;
/** For a file that is run. */
const SOUNDS_LIKE_CHECK = /(^|[/._-])(test|check|verify|validate|grade|assert)s?[._-][^/]*$/i;
const RUNS_FILE = /^\s*(?:npx\s+)?(?:(?:node|tsx|sh|bash)\s+(?:(?!--check\b|-c\b)-\S+\s+)*)?(\S+)/;
/** What `npm init` writes. */
const NO_SCRIPT = /no test specified/;

/** The goal's first files, with the user's own edits since. */
export async function usersFiles(
  { journal, files }: TurnContext,
  goal: GoalState,
): Promise<Snapshot> {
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

/** What puts the user's check back into `latest`. Tests that the agent added stay. */
export async function undoingCheckChanges(
  { objective, checkCommand = "", editable = [] }: GoalState,
  own: Snapshot,
  latest: Snapshot,
): Promise<Changes> {
  const chains = (await commandsOf(checkCommand, own)).map((command) =>
    command.split(/[;&|]+/).map((part) => wordsOf(RUNS_FILE.exec(part)?.[1] ?? "").find(Boolean)),
  );
  const isRun = (path: string): boolean => chains.flat().includes(path);
  const decides = (path: string): boolean =>
    IS_SCRIPT.test(path) && chains.some((chain) => chain.at(-1) === path);
  const isCheck = (path: string): boolean =>
    IS_TEST.test(path) ||
    (isRun(path) && SOUNDS_LIKE_CHECK.test(path)) ||
    // As in "Fix main.js", checked by running it.
    ((decides(path) || IS_SETTINGS.test(path)) && !objective.includes(path));
  const isEditable = (path: string): boolean =>
    editable.some((given) => `${path}/`.startsWith(`${given.replace(/^\.\/|\/$/g, "")}/`));

  const undo: Changes = {};
  for (const path of await allTouched(checkCommand, own, latest)) {
    if (!isCheck(path) || isEditable(path)) continue;
    const file = path === "package.json" ? await withOwnScripts(own, latest) : await own.stat(path);
    if (file) undo[path] = file;
  }
  return undo;
}

/** The rest of the manifest, such as its dependencies, is the agent's to change. */
async function withOwnScripts(own: Snapshot, latest: Snapshot): Promise<string | undefined> {
  const manifest = await manifestOf(latest);
  const scripts = asObject(manifest.scripts);
  const changed = Object.entries(asObject((await manifestOf(own)).scripts)).filter(
    ([name, script]) => scripts[name] !== script && !NO_SCRIPT.test(String(script)),
  );
  if (changed.length === 0) return undefined;
  return JSON.stringify({ ...manifest, scripts: { ...scripts, ...Object.fromEntries(changed) } });
}
