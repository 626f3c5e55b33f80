// What becomes of a copy when its conversation is no longer shared.
import { Failure } from "../base/failure";
import type { ConversationEvent } from "../log/events";
import { threadOf } from "../log/thread";
import type { ConversationRecord, Storage } from "../storage/storage";
import { contentsOf, Snapshot } from "../workspace/snapshot";
import { rootsOf } from "./family";
import type { Place } from "./replica";

const reader =
  (local: Storage) =>
  async (hash: string): Promise<Uint8Array> =>
    (await local.readObject(hash)) ??
    Promise.reject(new Failure("missing_object", "A folder is missing."));

/** Every file that the events lead to. */
export async function filesOf(
  events: readonly ConversationEvent[],
  local: Storage,
): Promise<string[]> {
  return [...(await contentsOf(reader(local), rootsOf(events).snapshots)).files.keys()];
}

export async function markAsOwn(
  id: string,
  local: Storage,
  mayRejoin?: ConversationRecord["mayRejoin"],
): Promise<void> {
  await local.updateConversation(id, (record) => {
    const { shared: _, mayRejoin: _earlier, ...rest } = record ?? { id, title: "", updatedAt: 0 };
    return record && { ...rest, ...(mayRejoin && { mayRejoin }) };
  });
}

/**
 * Someone else unshared it, so the files that were never fetched are gone. A copy that lacks some
 * is removed if nothing in it is this user's. Otherwise it stays, and says what it lacks.
 */
export async function keepAsOwn(id: string, { local }: Place): Promise<void> {
  const unlock = await local.lock(id);
  try {
    const { shared } = (await local.getConversation(id)) ?? {};
    if (!shared) return;
    const events = await local.readEvents(id, 0);
    const [present] = rootsOf(threadOf(events)).snapshots.slice(-1);
    const files = new Snapshot(reader(local), present);
    const listed = await files.listAll();
    const missing = new Set(await local.missingObjects(listed.map(({ hash }) => hash)));
    const gone = listed.flatMap(({ path, hash }) => (missing.has(hash) ? [[path, null]] : []));
    const edit = await files.edit(Object.fromEntries(gone));
    const isOwn = events.some(({ author, by }) => author === "user" && by === undefined);
    if (edit && !isOwn) return await local.deleteConversation(id);

    const stamp = (place: number) =>
      ({ seq: events.length + place, time: Date.now(), author: "harness" }) as const;
    const text = `This conversation was unshared before ${gone.length} of its files had come to this browser.`;
    if (edit) {
      const change = { ...stamp(1), type: "files_changed", ...edit.change } as const;
      await local.append(id, [change, { ...stamp(2), type: "sandbox_notice", text }], edit.objects);
    }
    await markAsOwn(id, local, { server: shared.server, length: events.length });
    await local.updateConversation(
      id,
      (record) => record && { ...record, importedUpTo: events.length },
    );
  } finally {
    unlock();
  }
}
