// Sharing withdraws what memory gave to a conversation. Otherwise whoever steers one of its turns
// could have the agent repeat it. The events stay in the log, for the user and for traces.
import type { ConversationEvent, Topic } from "./events";

export const FROM_MEMORY: readonly Topic[] = ["standing", "skills", "documents"];

export function withoutMemory(event: ConversationEvent): ConversationEvent {
  if (event.type === "recalled") return { ...event, facts: [] };
  return event.type === "instructions" && event.topic && FROM_MEMORY.includes(event.topic)
    ? { ...event, text: "", problems: undefined }
    : event;
}

export const isWithdrawal = (event: ConversationEvent): boolean =>
  event.type === "memory_set" && event.withdrawn === true;

/** For tools and processors, which read events themselves. */
export const forCode = (
  events: readonly ConversationEvent[],
  { withdrawnAt }: { withdrawnAt?: number },
): readonly ConversationEvent[] => (withdrawnAt ? events.map(withoutMemory) : events);
