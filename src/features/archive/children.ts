// A conversation's subagents, verifiers and attempts go with it. Its log names each by a key.
import type { ConversationEvent } from "../../log/events";
import type { NewLog, Storage } from "../../storage/storage";

/** It, and then those of its children, and theirs, that are stored here. */
export async function withChildren(root: NewLog, storage: Storage): Promise<NewLog[]> {
  const unused = new Map((await storage.listConversations()).map((each) => [each.key, each]));
  const logs = [root];
  for (const parent of logs) {
    for (const start of parent.events) {
      const record = start.type === "child_start" && unused.get(start.key);
      if (!record) continue;
      const { key, at = 0 } = start;
      unused.delete(key);
      const events = asChild(await storage.readEvents(record.id, at));
      // It was deleted after the list was read.
      if (events[0]?.seq !== at + 1) continue;
      logs.push({
        id: String(logs.length + 1),
        listed: { title: record.title, updatedAt: record.updatedAt, key },
        from: at > 0 ? { parent: parent.id, at } : undefined,
        events,
      });
    }
  }
  return logs;
}

/** The user can go on with an attempt, and that is a conversation which they did not export. */
function asChild(events: readonly ConversationEvent[]): readonly ConversationEvent[] {
  const end = events.findIndex(
    ({ type, author }) => author === "user" && (type === "user_message" || type === "goal_set"),
  );
  return end < 0 ? events : events.slice(0, end);
}

/** The same event, naming its child by the id that the child has here. */
export function rekeyed(
  event: ConversationEvent,
  idOf: (key: string) => string,
): ConversationEvent {
  const namesChild =
    event.type === "child_start" || event.type === "child_end" || event.type === "adopted";
  return namesChild ? { ...event, key: idOf(event.key) } : event;
}
