// The files that a merge compares both sides with.
import { commonSnapshot, type FileHistory, snapshotOf } from "../log/common-point";
import type { Journal } from "../loop/journal";
import type { Snapshot } from "../workspace/snapshot";
import type { FileEntry } from "../workspace/tree";
import type { ConversationFiles } from "./files";

export interface Side {
  journal: Journal;
  files: ConversationFiles;
}

interface Restore {
  seq: number;
  /** The point that it went back to. */
  to: number;
  /** Without it, all the files went back. */
  path?: string;
}

/** A file that was restored by itself has a history of its own, and so a base of its own. */
export async function mergeBase(ours: Side, theirs: Side): Promise<Snapshot> {
  const [ourRestores, theirRestores] = [await restoresIn(ours), await restoresIn(theirs)];
  const baseFor = (path?: string): Snapshot =>
    ours.files.at(
      commonSnapshot(historyOf(ours, ourRestores, path), historyOf(theirs, theirRestores, path)),
    );
  const apart = new Map<string, FileEntry | null>();
  for (const { path } of [...ourRestores, ...theirRestores])
    if (path && !apart.has(path)) apart.set(path, (await baseFor(path).stat(path)) ?? null);
  return baseFor().with(Object.fromEntries(apart));
}

function historyOf({ journal }: Side, restores: Restore[], path?: string): FileHistory {
  const relevant = restores.filter((each) => each.path === undefined || each.path === path);
  return { log: journal.events, restores: new Map(relevant.map(({ seq, to }) => [seq, to])) };
}

/** The log does not say where a restore went, so it is taken to be where those files first were. */
async function restoresIn(side: Side): Promise<Restore[]> {
  const log = side.journal.events;
  const restores: Restore[] = [];
  for (const event of log) {
    if (event.type !== "files_changed" || event.restored === undefined) continue;
    const { seq, snapshot, changes } = event;
    const first = log.find((each) => snapshotOf(each) === snapshot) ?? event;
    if (first !== event) restores.push({ seq, to: first.seq });
    else
      for (const { path } of changes)
        restores.push({ seq, to: await firstHad(side, path, seq), path });
  }
  return restores;
}

/** The first point at which the file was as it is after event `seq`. */
async function firstHad({ journal, files }: Side, path: string, seq: number): Promise<number> {
  const wanted = await files.after(seq).stat(path);
  for (const event of wanted ? journal.events.slice(0, seq - 1) : []) {
    const touches = "changes" in event && event.changes?.some((each) => each.path === path);
    if (touches && (await files.after(event.seq).stat(path))?.hash === wanted?.hash)
      return event.seq;
  }
  return 0;
}
