// `fumehood run`: one turn on a copy of a folder.

import { realpathSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { messageOf } from "../base/failure";
import type { Outcome } from "../log/events";
import { type OpenConversation, OpenPlayground } from "../playground";
import { isGitPath, splitGitPath } from "../workspace/git/paths";
import { refsIn } from "../workspace/git/refs";
import type { Snapshot } from "../workspace/snapshot";
import { countAdded, type Skipped } from "../workspace/transfer/incoming";
import { Disk } from "./disk";
import { badUsage, checkSavePath, parseFlags, playgroundOptions, withKeyAdvice } from "./flags";
import { progressLine } from "./progress";
import { type Folder, readFolder } from "./read-folder";
import { counted, oneLine, print, report } from "./terminal";
import { type Change, writeChanges } from "./write-changes";

const FLAGS = {
  dir: { type: "string", default: "." },
  write: { type: "boolean", default: false },
  "node-modules": { type: "boolean", default: false },
  "secret-history": { type: "boolean", default: false },
} as const;

const INSTRUCTIONS =
  "You were started from a command line, for one turn. Nobody can answer a question, there is no preview, and your last message is printed as plain text. Commits do not reach the user's repository.";

const MAX_LISTED = 10;

export async function run(args: string[], signal: AbortSignal): Promise<boolean> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const [task] = positionals;
  if (!task?.trim() || positionals.length > 1)
    throw badUsage('Give one task, in quotes: fumehood run "Fix the failing test".');
  const options = playgroundOptions(flags);
  checkSavePath(flags.save);
  if (!statSync(flags.dir, { throwIfNoEntry: false })?.isDirectory())
    throw badUsage(`--dir takes a folder, and ${JSON.stringify(flags.dir)} is not one.`);

  const root = realpathSync(flags.dir);
  const folder = await readFolder(root, {
    withPackages: flags["node-modules"],
    withHistory: flags["secret-history"],
    signal,
  });
  const playground = await OpenPlayground.start({
    ...options,
    instructions: INSTRUCTIONS,
    permissions: { preview: "deny" },
  });
  try {
    // Nothing would keep what it remembered.
    const conversation = await playground.create({ memory: false });
    const unread = await conversation.files.import(folder.files, { signal }, folder.skipped);
    report(`Copied ${counted(countAdded(folder.files, unread), "file")} from ${root}.`);
    reportLeftOut([...unread, ...folder.skipped]);
    const start = conversation.files.saved;

    report(`Asking ${options.model.name}.`);
    const outcome = await turn(conversation, task, signal);
    const isSaved = flags.save === undefined || (await save(conversation, flags.save));
    const changes = await changesBetween(start, conversation.files.saved);
    await reportGit(start, conversation.files.saved);
    const isDone = outcome.status === "done" && !signal.aborted;
    if (isDone && flags.write) return write(folder, changes) && isSaved;

    for (const change of changes) report(describe(change));
    const advice = isDone ? "Use --write for that." : "The run did not finish.";
    if (changes.length > 0) report(`The folder was not changed. ${advice}`);
    return isDone && isSaved;
  } finally {
    await playground.close();
  }
}

function reportLeftOut(skipped: readonly Skipped[]): void {
  for (const { path, reason } of skipped.slice(0, MAX_LISTED))
    report(oneLine(`  Left out ${path}: ${reason}`));
  if (skipped.length > MAX_LISTED) report(`  Left out ${skipped.length - MAX_LISTED} more.`);
}

async function turn(
  conversation: OpenConversation,
  task: string,
  signal: AbortSignal,
): Promise<Outcome> {
  conversation.subscribe((event) => {
    const line = progressLine(event);
    if (line) report(line);
  });
  const outcome = await conversation.send(task, { signal });
  const { status, text, error, usage } = outcome;
  // Words that were cut off are not an answer.
  if (text) (status === "done" ? print : report)(text);
  if (error) report(withKeyAdvice(error.message));
  report(`Ended as ${status}, after ${counted(usage.inputTokens + usage.outputTokens, "token")}.`);
  return outcome;
}

/** It does not throw, so that the changes can still be written. */
async function save(conversation: OpenConversation, path: string): Promise<boolean> {
  try {
    await writeFile(path, await conversation.export());
    report(`Saved the conversation as ${path}.`);
    return true;
  } catch (error) {
    report(`The conversation was not saved: ${messageOf(error)}`);
    return false;
  }
}

async function changesBetween(start: Snapshot, end: Snapshot): Promise<Change[]> {
  return Promise.all(
    (await start.diff(end)).map(async ({ path, before, after }) => ({
      path,
      before: before && (await start.readObject(before.hash)),
      after: after && (await end.readObject(after.hash)),
    })),
  );
}

async function reportGit(start: Snapshot, end: Snapshot): Promise<void> {
  const changed = (await start.diffAll(end)).map(({ path }) => path).filter(isGitPath);
  for (const folder of new Set(changed.map((path) => splitGitPath(path)[0]))) {
    const known = new Set((await refsIn(start, folder)).values());
    const hasCommitted = [...(await refsIn(end, folder)).values()].some(
      (value) => /^[\da-f]+$/.test(value) && !known.has(value),
    );
    report(
      hasCommitted
        ? `The agent committed, but ${folder} is never written, so its commits are not in your repository. --save keeps them.`
        : `The agent changed ${folder}, which is never written, so your branches and index stay as they are.`,
    );
  }
}

function write(folder: Folder, changes: readonly Change[]): boolean {
  const problems = writeChanges(new Disk(folder), changes);
  for (const change of changes) if (!problems.has(change.path)) report(describe(change));
  for (const [path, problem] of problems) report(`  Did not change ${path}: ${problem}.`);
  report(`Changed ${counted(changes.length - problems.size, "file")} in ${folder.root}.`);
  return problems.size === 0;
}

const describe = ({ path, before, after }: Change): string =>
  `  ${after ? (before ? "modified" : "added") : "removed"} ${path}`;
