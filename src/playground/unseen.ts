// Which conversations have news for the user: work that failed, was cut off or waits.

import type { ConversationRecord, Storage } from "../storage/storage";
import type { OpenConversation } from "./extensions";

export type Progress = OpenConversation["status"] | "failed" | "unfinished";

/** Its status, and for one that is idle, whether its last work ended short of an answer. */
export function progressOf({ status, journal }: OpenConversation): Progress {
  const ending = status === "idle" && journal.savedState.outcome?.status;
  if (ending === "limit" || ending === "blocked") return "unfinished";
  return ending === "failed" ? ending : status;
}

/** A crash writes nothing, so a conversation is flagged as work begins, and cleared if that ends well. */
export class Unseen {
  constructor(
    private readonly storage: Storage,
    private readonly onChange: (id: string) => void,
  ) {}

  async list(): Promise<Set<string>> {
    const records = await this.storage.listConversations();
    return new Set(records.flatMap(({ id, unseen }) => (unseen ? id : [])));
  }

  /** For each change of its status. */
  follow(conversation: OpenConversation): void {
    if (conversation.journal.savedState.depth > 0 || conversation.otherWriters.writing) return;
    const progress = progressOf(conversation);
    if (progress === "running" || progress === "idle")
      void this.#set(conversation.id, progress === "running");
  }

  clear(id: string): Promise<void> {
    return this.#set(id, false);
  }

  /** Never rejects: a mark is not worth failing for. */
  async #set(id: string, isUnseen: boolean): Promise<void> {
    let hasChanged = false;
    const change = (record?: ConversationRecord): ConversationRecord | undefined => {
      // A child's news is in its parent.
      if (!record || record.key || Boolean(record.unseen) === isUnseen) return undefined;
      const { unseen: _, ...rest } = record;
      hasChanged = true;
      return isUnseen ? { ...rest, unseen: true } : rest;
    };
    await this.storage.updateConversation(id, change).then(
      () => hasChanged && this.onChange(id),
      () => {},
    );
  }
}
