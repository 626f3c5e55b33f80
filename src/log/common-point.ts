import type { ConversationEvent, Hash } from "./events";
import { threadOf } from "./thread";

export interface FileHistory {
  log: readonly ConversationEvent[];
  /** From the `seq` of each restore to that of the point that it went back to. */
  restores: ReadonlyMap<number, number>;
}

export const snapshotOf = (event: ConversationEvent): Hash | undefined =>
  "snapshot" in event ? event.snapshot : undefined;

const mergedIn = (event: ConversationEvent): Hash | undefined =>
  event.type === "files_changed" ? event.merged?.snapshot : undefined;

const isSame = (a: ConversationEvent, b?: ConversationEvent): boolean =>
  a.seq === b?.seq && a.time === b.time && a.type === b.type && snapshotOf(a) === snapshotOf(b);

/**
 * The last files that two logs had in common: where they parted, or what one last merged from the
 * other. A merge that a restore has undone does not count.
 */
export function commonSnapshot(ours: FileHistory, theirs: FileHistory): Hash | undefined {
  const [ourThread, theirThread] = [threadOf(ours.log), threadOf(theirs.log)];
  const parted = ourThread.findIndex((event, index) => !isSame(event, theirThread[index]));
  const shared = parted < 0 ? ourThread : ourThread.slice(0, parted);
  const isOwn = ({ seq }: ConversationEvent): boolean => seq > (shared.at(-1)?.seq ?? 0);

  const merges = (into: FileHistory, from: FileHistory) => {
    const had = new Set(mergeable(from).filter(isOwn).map(snapshotOf));
    return lineageOf(into)
      .filter(isOwn)
      .flatMap((event) => {
        const snapshot = mergedIn(event);
        return snapshot && had.has(snapshot) ? { snapshot, time: event.time } : [];
      });
  };
  const last = [...merges(ours, theirs), ...merges(theirs, ours)].sort((a, b) => a.time - b.time);
  return last.at(-1)?.snapshot ?? shared.map(snapshotOf).findLast(Boolean);
}

/** The events that led to the files as they are: the thread, less what restores went back over. */
function lineageOf({ log, restores }: FileHistory, end = log.length): ConversationEvent[] {
  const thread = threadOf(log, end);
  const last = thread.findLastIndex(({ seq }) => restores.has(seq));
  const point = restores.get(thread[last]?.seq ?? 0);
  return point === undefined
    ? thread
    : [...lineageOf({ log, restores }, point), ...thread.slice(last)];
}

/** Files that hold an undone merge are not common ground, even if the other side has taken them. */
function mergeable(history: FileHistory): ConversationEvent[] {
  const [thread, lineage] = [threadOf(history.log), new Set(lineageOf(history))];
  const undone = thread.findIndex((event) => mergedIn(event) && !lineage.has(event));
  return [...(undone < 0 ? thread : thread.slice(0, undone)), ...lineage];
}
