import type { ConversationRecord, Storage } from "../../storage/storage";

/** Others write in a shared conversation, so memory never reads one. */
export async function ownConversations(storage: Storage): Promise<ConversationRecord[]> {
  return (await storage.listConversations()).filter(({ shared }) => !shared);
}
