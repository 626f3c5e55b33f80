import type { ConversationEvent } from "./events";

/** The files as they were just after event `at`. */
export interface NamedSnapshot {
  name: string;
  at: number;
}

/** Oldest first. A rewind does not undo a name, so this reads the whole log. */
export function namedSnapshots(log: readonly ConversationEvent[]): NamedSnapshot[] {
  const points = new Map<string, number>();
  for (const event of log) {
    if (event.type !== "snapshot_named") continue;
    if (event.at === undefined) points.delete(event.name);
    else points.set(event.name, event.at);
  }
  return [...points].map(([name, at]) => ({ name, at }));
}
