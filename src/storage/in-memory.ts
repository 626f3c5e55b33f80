import { Queue } from "../base/queue";
import type { ConversationEvent } from "../log/events";
import { draftsOf } from "./draft-keys";
import { type FolderRecord, foldersIn } from "./folders";
import { HeapCache } from "./heaps";
import { heapsInMemory } from "./heaps-in-memory";
import { type Lineage, pointingToWriter, stretchesOf, trimUnlisted } from "./lineage";
import { byId, type MemoryRecord } from "./memory-records";
import { ObjectsInMemory } from "./objects-in-memory";
import { packagesInMemory } from "./packages";
import {
  type ConversationRecord,
  type Fork,
  noConversation,
  type Storage,
  type StoredRule,
} from "./storage";

/** Lasts as long as the playground does. */
export function inMemoryStorage(): Storage {
  const conversations = new Map<string, ConversationRecord>();
  const logs = new Map<string, ConversationEvent[]>();
  const objects = new ObjectsInMemory();
  const collections = new Queue();
  const grants = new Map<string, StoredRule>();
  const forks = new Map<string, Fork>();
  const drafts = new Map<string, string>();
  const memory = new Map<string, MemoryRecord>();
  const remembered = (ids: readonly string[]): MemoryRecord[] =>
    ids.flatMap((id) => memory.get(id) ?? []);
  const folders = new Map<string, FolderRecord>();
  const packages = packagesInMemory();
  const heaps = new HeapCache(heapsInMemory());
  /** Stands in for a transaction over the forks. */
  const reshaping = new Queue();
  const lineage: Lineage = {
    forkOf: async (id) => forks.get(id),
    childrenOf: async (id) => [...forks.values()].filter(({ parent }) => parent === id),
    isListed: async (id) => conversations.has(id),
  };
  const ownEvents = (id: string, after: number, end: number): ConversationEvent[] => {
    const shared = forks.get(id)?.at ?? 0;
    return logs.get(id)?.slice(after - shared, end - shared) ?? [];
  };

  return {
    listConversations: async () => [...conversations.values()],
    getConversation: async (id) => conversations.get(id),
    async updateConversation(id, update) {
      const record = update(conversations.get(id));
      if (record) conversations.set(id, record);
    },
    addConversations: (added, newObjects) =>
      reshaping.run(async () => {
        await objects.put(newObjects);
        for (const { id, listed, from, kept, events } of added) {
          if (from) {
            const fork = await pointingToWriter(lineage, { id, ...from });
            if (ownEvents(fork.parent, fork.at - 1, fork.at).length === 0)
              throw noConversation(from.parent);
            forks.set(id, fork);
          }
          if (kept && ownEvents(id, kept - 1, kept).length === 0) throw noConversation(id);
          logs.set(id, [...(kept ? ownEvents(id, 0, kept) : []), ...events]);
          if (listed) conversations.set(id, { id, ...listed });
        }
      }),
    deleteConversation: (id) =>
      reshaping.run(() => {
        conversations.delete(id);
        for (const key of draftsOf(id, drafts.keys())) drafts.delete(key);
        return trimUnlisted(lineage, id, {
          eventsAfter: (id, seq) =>
            logs.get(id)?.splice(Math.max(0, seq - (forks.get(id)?.at ?? 0))),
          fork: (id) => forks.delete(id),
        });
      }),
    listForks: async () => [...forks.values()],
    lock: async () => () => {},
    isLocked: async () => false,
    untilUnlocked: async () => {},
    tellTabs() {},
    onTabMessage() {},

    async readEvents(id, after) {
      const stretches = await stretchesOf(lineage, { id, after, end: Number.POSITIVE_INFINITY });
      return stretches.flatMap(({ id, after, end }) => ownEvents(id, after, end));
    },
    append: (id, events, added) =>
      objects.put(added, () => {
        const log = logs.get(id) ?? [];
        for (const event of events) log.push(event);
        logs.set(id, log);
      }),
    readObject: objects.read,
    readChunkList: objects.readChunkList,
    missingObjects: objects.missing,
    putObjects: (added) => objects.put(added),
    pauseCollection: (work) => collections.run(work),
    collect: (mark, onGarbage) =>
      collections.run(async () => {
        const events = [...logs.values()].flat();
        const roots = {
          snapshots: [...events, ...memory.values()].flatMap(
            (each) => ("snapshot" in each && each.snapshot) || [],
          ),
          outputs: events.flatMap((event) =>
            event.type === "tool_result" ? [event.fullOutput ?? [], event.drawn ?? []].flat() : [],
          ),
        };
        await objects.collect(() => mark(roots), onGarbage);
        await heaps.collect(async () => ({
          named: [...logs.values()]
            .flat()
            .flatMap((event) => ("image" in event && event.image) || []),
          conversations: [...conversations.keys()],
        }));
      }),
    heaps,
    packages,
    folders: foldersIn(
      async () => folders.values(),
      (record) => folders.set(record.id, record),
    ),
    memory: {
      read: async (ids, prefix = "") =>
        remembered(ids ?? [...memory.keys()].filter((id) => id.startsWith(prefix))),
      async update(ids, change) {
        for (const [id, record] of change(byId(remembered(ids)))) {
          if (record) memory.set(id, record);
          else memory.delete(id);
        }
      },
    },
    // An index holds its own vectors for as long as this storage lasts.
    vectors: { read: async () => new Map(), write: async () => {} },

    listDrafts: async () => [...drafts.keys()],
    getDraft: async (key) => drafts.get(key) ?? "",
    setDraft: async (key, text) => void (text === "" ? drafts.delete(key) : drafts.set(key, text)),

    listRules: async () => [...grants.values()],
    async writeRules(rules, removed) {
      for (const rule of rules) grants.set(rule.tool, rule);
      for (const tool of removed) grants.delete(tool);
    },

    async erase() {
      for (const store of [conversations, forks, logs, objects, drafts, grants, memory, folders])
        store.clear();
      await Promise.all([heaps.clear(), packages.clear()]);
    },
    onLost: () => () => {},
    close() {},
  };
}
