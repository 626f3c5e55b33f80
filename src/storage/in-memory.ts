import { Queue } from "../base/queue";
import type { ConversationEvent, Hash } from "../log/events";
import type { ConversationRecord, Storage } from "./storage";

/** Lasts as long as the playground does. */
export function inMemoryStorage(): Storage {
  const conversations = new Map<string, ConversationRecord>();
  const logs = new Map<string, ConversationEvent[]>();
  const objects = new Map<Hash, Uint8Array>();
  const collections = new Queue();
  const grants = new Set<string>();

  return {
    listConversations: async () => [...conversations.values()],
    getConversation: async (id) => conversations.get(id),
    async updateConversation(id, update) {
      const record = update(conversations.get(id));
      if (record) conversations.set(id, record);
    },
    async deleteConversation(id) {
      conversations.delete(id);
      logs.delete(id);
    },
    lock: async () => () => {},
    isLocked: async () => false,
    untilUnlocked: async () => {},
    tellTabs() {},
    onTabMessage() {},

    readEvents: async (id, after) => logs.get(id)?.slice(after) ?? [],
    async append(id, events, added) {
      for (const [hash, bytes] of added) objects.set(hash, bytes);
      const log = logs.get(id) ?? [];
      for (const event of events) log.push(event);
      logs.set(id, log);
    },
    readObject: async (hash) => objects.get(hash)?.slice(),
    async putObjects(added) {
      for (const [hash, bytes] of added) objects.set(hash, bytes);
    },
    holdCollection: (work) => collections.run(work),
    collect: (mark) =>
      collections.run(async () => {
        const candidates = new Map(objects);
        const events = [...logs.values()].flat();
        const live = await mark({
          snapshots: events.flatMap((event) => ("snapshot" in event && event.snapshot) || []),
          outputs: events.flatMap((event) => ("fullOutput" in event && event.fullOutput) || []),
        });
        for (const [hash, bytes] of candidates) {
          // Other bytes under the same hash were written during the marking, so they are live.
          if (!live.has(hash) && objects.get(hash) === bytes) objects.delete(hash);
        }
      }),

    listGrants: async () => [...grants].sort(),
    async setGrant(tool, granted) {
      if (granted) grants.add(tool);
      else grants.delete(tool);
    },

    close() {},
  };
}
