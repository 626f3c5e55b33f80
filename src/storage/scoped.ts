// One database holds the user's memory and rules, and each standing agent's. A view shows one's alone.
import { byId, type MemoryStore } from "./memory-records";
import type { ConversationRecord, Storage, StoredRule } from "./storage";

/** No name has a slash, so no prefix begins another. The user's keys have none, and never an "@". */
export const prefixOf = (owner: string | undefined): string =>
  owner === undefined ? "" : `@${owner}/`;

export const ownerOf = (key: string): string | undefined => /^@([^/]*)\//.exec(key)?.[1];

/** What belongs to the standing agent `owner`, or without one, to the user. Files are shared. */
export function scoped(storage: Storage, owner?: string): Storage {
  const prefix = prefixOf(owner);
  const isOwn = (key: string): boolean => ownerOf(key) === owner;
  const isListed = (record?: ConversationRecord): boolean => record?.standingAgent === owner;
  const stored = (keys: readonly string[]): string[] =>
    keys.map((key) => prefix + key).filter(isOwn);
  const shown = <Each extends { id: string }>(records: Iterable<Each>): Each[] =>
    [...records].flatMap((each) =>
      isOwn(each.id) ? { ...each, id: each.id.slice(prefix.length) } : [],
    );

  const memory: MemoryStore = {
    read: async (ids) => shown(await storage.memory.read(ids && stored(ids), prefix)),
    update: (ids, change) =>
      storage.memory.update(stored(ids), (current) => {
        const changes = [...change(byId(shown(current.values())))];
        return new Map(
          changes.flatMap(([key, record]) =>
            stored([key]).map((id) => [id, record && { ...record, id }] as const),
          ),
        );
      }),
  };

  return {
    ...storage,
    scope: prefix,
    memory,
    listConversations: async () => (await storage.listConversations()).filter(isListed),
    async getConversation(id) {
      const record = await storage.getConversation(id);
      return isListed(record) ? record : undefined;
    },
    async listRules() {
      const all = await storage.listRules();
      const own = all.flatMap((each) =>
        isOwn(each.tool) ? { ...each, tool: each.tool.slice(prefix.length) } : [],
      );
      // What the user has denied is denied to every agent. Nothing else is passed down.
      const denied = all.filter(({ tool, rule }) => rule === "deny" && ownerOf(tool) === undefined);
      return [...new Map([...own, ...denied].map((each) => [each.tool, each])).values()];
    },
    writeRules: (rules, removed) =>
      storage.writeRules(
        rules.map((each): StoredRule => ({ ...each, tool: prefix + each.tool })),
        stored(removed),
      ),
  };
}
