// A log keeps everything. Its thread is the part that counts: what no rewind has undone.
import type { ConversationEvent } from "./events";

/** The `seq` of the event that this one follows on from. */
export const previousOf = (event: ConversationEvent): number =>
  event.type === "rewind" ? event.to : event.seq - 1;

/** The events that lead to event `end`, oldest first. */
export function threadOf(log: readonly ConversationEvent[], end = log.length): ConversationEvent[] {
  const thread: ConversationEvent[] = [];
  for (let event = log[end - 1]; event; event = log[previousOf(event) - 1]) thread.push(event);
  return thread.reverse();
}
