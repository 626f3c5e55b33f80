// What arrives gets fresh ids and no authority. It is stored only once all of it has been checked.
import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import type { Setup } from "../../conversation/setup";
import { leaveGoal, takeOwnSettings } from "../../conversation/state-changes";
import type { ConversationEvent } from "../../log/events";
import { threadOf } from "../../log/thread";
import { Journal } from "../../loop/journal";
import { endTurn } from "../../loop/turn-end";
import { inMemoryStorage } from "../../storage/in-memory";
import type { NewLog, Storage } from "../../storage/storage";
import { MEGABYTE } from "../../workspace/files";
import type { NewObjects } from "../../workspace/objects";
import { contentsOf } from "../../workspace/snapshot";
import type { Zip } from "../../workspace/transfer/read-zip";
import { rekeyed } from "./children";
import { type Archive, type ArchivedLog, readArchive } from "./read";

export interface Destination {
  setup: Setup;
  storage: Storage;
  collect(): Promise<unknown>;
}

const EVENTS_AT_ONCE = 250;
const OBJECTS_AT_ONCE = 250;
const BYTES_AT_ONCE = 8 * MEGABYTE;

/** Gives the journal of the stored conversation. */
export async function importConversation(
  zip: Zip,
  destination: Destination,
  updatedAt: number,
  task: Task,
): Promise<Journal> {
  const archive = await readArchive(zip, task, "conversation");
  const logs = (await archive.batches[0]?.()) ?? [];
  const pace = pacer(task.signal);
  // Also for a child that it lacks, or it could lead to one of this browser's.
  const ids = new Map<string, string>();
  const idOf = (key: string): string =>
    ids.get(key) ?? (ids.set(key, crypto.randomUUID()).get(key) as string);

  const journals = new Map<string, Journal>();
  const added: NewLog[] = [];
  for (const { id, whole, listed, from } of logs) {
    const key = added.length > 0 && listed?.key ? idOf(listed.key) : undefined;
    const events = whole.map((event) => disowned(rekeyed(event, idOf), destination.setup));
    const journal = await settled(events, archive, destination.setup, pace, key);
    journals.set(id, journal);
    added.push({
      id: journal.id,
      listed: {
        title: listed?.title ?? "",
        updatedAt,
        importedUpTo: journal.events.length,
        ...(key && { key, hidden: true }),
      },
      from: from && { at: from.at, parent: journals.get(from.parent)?.id as string },
      events: journal.events.slice(from?.at),
    });
  }
  await withObjects(archive, destination, task, () =>
    destination.storage.addConversations(added, new Map()),
  );
  const [journal] = [...journals.values()] as [Journal];
  return new Journal(journal.id, destination.storage, { journal, at: journal.events.length });
}

/** A sandbox with a network can send files out, or cost money. It counts as someone else's choice. */
export function disowned(event: ConversationEvent, setup: Setup): ConversationEvent {
  if (event.type !== "configured" || event.sandbox === setup.sandbox().name) return event;
  const hasNetwork = setup.sandboxes.some(({ name, network }) => network && name === event.sandbox);
  return hasNetwork ? { ...event, by: event.by || "An archive" } : event;
}

/** Replays a log under a fresh id, away from the storage, and leaves nothing of it open. */
export async function settled(
  whole: ArchivedLog["whole"],
  { dropped, unpacker }: Archive,
  setup: Setup,
  pace: () => Promise<void>,
  id: string = crypto.randomUUID(),
): Promise<Journal> {
  const journal = new Journal(id, inMemoryStorage());
  for (const event of whole) {
    journal.appendQuietly(event.author, event);
    // Nothing would ever answer it, and the agent would wait for that.
    if ((event.type === "model_request" || event.type === "tool_request") && !journal.state.turn) {
      const message = `This archive is damaged, so nothing was added. Event ${event.seq} is a request outside any turn.`;
      throw new Failure("bad_archive", message);
    }
    if (event.seq % EVENTS_AT_ONCE === 0) await journal.save();
    await pace();
  }
  const { snapshot } = journal.state;
  if (snapshot && dropped.size > 0) {
    const { files } = await contentsOf(unpacker.readObject, [snapshot]);
    await unpacker.checking(`the snapshot ${snapshot}`, () => {
      if ([...files.keys()].some((hash) => dropped.has(hash)))
        throw new Error("a present file is missing, and only an old version may be");
    });
  }
  // Its limits and its check are not this user's choice.
  leaveGoal(journal, "ended");
  if (journal.state.turn) {
    const cause = new Failure("interrupted", "The conversation was exported during this turn.");
    endTurn(journal, cause, threadOf(whole));
  }
  const { sandbox = setup.sandbox().name } = journal.state;
  if (!setup.sandboxes.some(({ name }) => name === sandbox)) takeOwnSettings(journal, setup);
  await journal.save();
  return journal;
}

/** Stores the objects, and then has `add` store what points to them. A failure leaves only garbage. */
export async function withObjects(
  { objects, unpacker }: Archive,
  destination: Destination,
  { signal, onProgress }: Task,
  add: () => Promise<void>,
): Promise<void> {
  const { storage } = destination;
  async function storeAll(): Promise<void> {
    const missing = await storage.missingObjects([...objects]);
    let batch: NewObjects = new Map();
    let [done, size] = [0, 0];
    for (const hash of missing) {
      signal?.throwIfAborted();
      const bytes = await unpacker.readObject(hash);
      // Alone, as the edit that it was, so that it is cut into the same chunks.
      if (unpacker.isChunked(hash)) await storage.putObjects(new Map([[hash, bytes]]));
      else {
        batch.set(hash, bytes);
        size += bytes.length;
      }
      done++;
      onProgress?.(done, missing.length);
      if (done < missing.length && batch.size < OBJECTS_AT_ONCE && size < BYTES_AT_ONCE) continue;
      await storage.putObjects(batch);
      [batch, size] = [new Map(), 0];
    }
    signal?.throwIfAborted();
    await add();
  }
  await storage.pauseCollection(storeAll).catch((error: unknown) => {
    destination.collect().catch(() => {});
    throw error;
  });
}
