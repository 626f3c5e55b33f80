import type { ConversationEvent, Hash } from "./events";
import { threadOf } from "./thread";

const snapshotOf = (event: ConversationEvent): Hash | undefined =>
  "snapshot" in event ? event.snapshot : undefined;

const isSame = (a: ConversationEvent, b?: ConversationEvent): boolean =>
  a.seq === b?.seq && a.time === b.time && a.type === b.type && snapshotOf(a) === snapshotOf(b);

/** The last files that two logs had in common: where they parted, or what one last merged from the other. */
export function commonSnapshot(
  ourLog: readonly ConversationEvent[],
  theirLog: readonly ConversationEvent[],
): Hash | undefined {
  const [ours, theirs] = [threadOf(ourLog), threadOf(theirLog)];
  const shared = ours.findIndex((event, index) => !isSame(event, theirs[index]));
  const parted = shared < 0 ? ours.length : shared;

  const merges = (into: ConversationEvent[], from: ConversationEvent[]) => {
    const had = new Set(from.slice(parted).map(snapshotOf));
    return into.slice(parted).flatMap((event) => {
      const snapshot = event.type === "files_changed" && event.merged?.snapshot;
      return snapshot && had.has(snapshot) ? { snapshot, time: event.time } : [];
    });
  };
  const last = [...merges(ours, theirs), ...merges(theirs, ours)].sort((a, b) => a.time - b.time);
  return last.at(-1)?.snapshot ?? ours.slice(0, parted).map(snapshotOf).findLast(Boolean);
}
