import type { Storage } from "../storage/storage";

/** The hidden conversations that nothing would lead to without conversation `id`. */
export async function childrenOnlyOf(id: string, storage: Storage): Promise<string[]> {
  const records = await storage.listConversations();
  const hidden = new Map(records.flatMap((each) => (each.hidden ? [[each.key, each.id]] : [])));
  if (hidden.size === 0) return [];

  async function below(parents: string[], seen = new Set<string>()): Promise<string[]> {
    const logs = await Promise.all(parents.map((parent) => storage.readEvents(parent, 0)));
    const children = logs
      .flat()
      .flatMap((event) => (event.type === "child_start" && hidden.get(event.key)) || []);
    const fresh = [...new Set(children)].filter((child) => !seen.has(child));
    for (const child of fresh) seen.add(child);
    return fresh.length > 0 ? [...fresh, ...(await below(fresh, seen))] : [];
  }

  const own = await below([id]);
  if (own.length === 0) return [];
  // A fork shares events, and a copy from an archive can name the same children.
  const others = records.filter((each) => each.id !== id && !each.hidden);
  const shared = new Set(await below(others.map((each) => each.id)));
  return own.filter((child) => !shared.has(child));
}
