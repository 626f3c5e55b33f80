// What arrives gets fresh ids and no authority. It is stored only once all of it has been checked.

import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { threadOf } from "../../log/thread";
import { inMemoryStorage } from "../../storage/in-memory";
import type { NewLog, Objects, Storage } from "../../storage/storage";
import { MEGABYTE } from "../../workspace/files";
import type { NewObjects } from "../../workspace/objects";
import { reachable } from "../../workspace/snapshot";
import { leaveGoal } from "../goals/leave";
import { Journal } from "../journal";
import { leaveMissingSandbox } from "../missing-sandbox";
import type { Setup } from "../setup";
import { endTurn } from "../turn-end";
import { findTwins } from "./already-stored";
import { rekeyed } from "./children";
import { rootsOf } from "./format";
import { type ArchivedLog, readArchive } from "./read";
import { RECORD_KINDS } from "./records";

export interface Destination {
  setup: Setup;
  storage: Storage;
  collect(): Promise<unknown>;
}

export interface Restored {
  added: { id: string; title: string }[];
  /** How many of its conversations were here already. */
  present: number;
  /** As the archive has them. Only those of `RECORD_KINDS` were checked and restored. */
  records: Record<string, unknown>;
}

const EVENTS_AT_ONCE = 250;
const OBJECTS_AT_ONCE = 250;
const BYTES_AT_ONCE = 8 * MEGABYTE;

/** Gives the journal of the stored conversation. */
export async function importConversation(
  zip: Uint8Array,
  destination: Destination,
  updatedAt: number,
  task: Task,
): Promise<Journal> {
  const { logs, objects } = await readArchive(zip, task, "conversation");
  const pace = pacer(task.signal);
  // Also for a child that it lacks, or it could lead to one of this browser's.
  const ids = new Map<string, string>();
  const idOf = (key: string): string =>
    ids.get(key) ?? (ids.set(key, crypto.randomUUID()).get(key) as string);

  const journals = new Map<string, Journal>();
  const added: NewLog[] = [];
  for (const { id, whole, listed, from } of logs) {
    const key = added.length > 0 && listed?.key ? idOf(listed.key) : undefined;
    const events = whole.map((event) => rekeyed(event, idOf));
    const journal = await settled(events, destination.setup, pace, key);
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
  await store(added, objects, destination, task);
  const [journal] = [...journals.values()] as [Journal];
  return new Journal(journal.id, destination.storage, { journal, at: journal.events.length });
}

export async function restoreBackup(
  zip: Uint8Array,
  destination: Destination,
  task: Task,
): Promise<Restored> {
  const { setup, storage } = destination;
  const { logs, objects, records } = await readArchive(zip, task);
  const pace = pacer(task.signal);
  const twins = await findTwins(logs, storage, pace);
  const byId = new Map(logs.map((log) => [log.id, log]));

  // For each archived log, the conversation here that has the most of its events.
  const holders = new Map<string, { id: string; upTo: number }>();
  for (const [twin, id] of twins) {
    let upTo = twin.whole.length;
    for (let log = byId.get(twin.id); log; log = log.from && byId.get(log.from.parent)) {
      if (upTo > (holders.get(log.id)?.upTo ?? 0)) holders.set(log.id, { id, upTo });
      upTo = Math.min(upTo, log.from?.at ?? 0);
    }
  }

  // Forks first, since a missing fork makes its parent needed.
  const missing = new Set(logs.filter((log) => log.listed && !twins.has(log)).map(({ id }) => id));
  for (const { id, from } of logs.toReversed()) {
    if (missing.has(id) && from && (holders.get(from.parent)?.upTo ?? 0) < from.at)
      missing.add(from.parent);
  }

  const ids = new Map<string, string>();
  const added: NewLog[] = [];
  for (const log of logs.filter(({ id }) => missing.has(id))) {
    const { listed, from } = log;
    const { id, events } = listed
      ? await settled(log.whole, setup, pace)
      : { id: crypto.randomUUID(), events: log.whole };
    added.push({
      id,
      listed: listed && { ...listed, updatedAt: Math.min(listed.updatedAt, Date.now()) },
      from: from && { at: from.at, parent: holders.get(from.parent)?.id as string },
      events: events.slice(from?.at),
    });
    holders.set(log.id, { id, upTo: events.length });
    if (listed) ids.set(log.id, id);
  }

  const read = (hash: string) => pace().then(() => objects.get(hash) as Uint8Array);
  const needed = await reachable(read, rootsOf(added, records));
  const all = new Map([...holders].map(([archived, { id }]) => [archived, id]));
  for (const [twin, id] of twins) all.set(twin.id, id);
  // Until the records are in, nothing points to their files.
  await store(
    added,
    new Map([...objects].filter(([hash]) => needed.has(hash))),
    destination,
    task,
    async () => {
      for (const kind of RECORD_KINDS)
        if (kind.name in records)
          await kind.restore(storage, records[kind.name], { added: ids, all });
    },
  );
  return {
    added: added.flatMap(({ id, listed }) =>
      listed && !listed.hidden ? { id, title: listed.title || "Untitled" } : [],
    ),
    present: twins.size,
    records,
  };
}

/** Replays a log under a fresh id, away from the storage, and leaves nothing of it open. */
async function settled(
  whole: ArchivedLog["whole"],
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
  // Its limits and its check are not this user's choice.
  leaveGoal(journal, "ended");
  if (journal.state.turn) {
    const cause = new Failure("interrupted", "The conversation was exported during this turn.");
    endTurn(journal, cause, threadOf(whole));
  }
  leaveMissingSandbox(journal, setup);
  await journal.save();
  return journal;
}

/** The logs go last and together, so a failure or a cancel leaves only garbage. */
async function store(
  logs: readonly NewLog[],
  objects: Objects,
  destination: Destination,
  { signal, onProgress }: Task,
  storeRecords?: () => Promise<void>,
): Promise<void> {
  const { storage } = destination;
  async function storeAll(): Promise<void> {
    let batch: NewObjects = new Map();
    let [done, size] = [0, 0];
    for (const [hash, bytes] of objects) {
      batch.set(hash, bytes);
      size += bytes.length;
      if (++done < objects.size && batch.size < OBJECTS_AT_ONCE && size < BYTES_AT_ONCE) continue;
      signal?.throwIfAborted();
      await storage.putObjects(batch);
      [batch, size] = [new Map(), 0];
      onProgress?.(done, objects.size);
    }
    signal?.throwIfAborted();
    await storage.addConversations(logs, new Map());
    await storeRecords?.();
  }
  await storage.holdCollection(storeAll).catch((error: unknown) => {
    destination.collect().catch(() => {});
    throw error;
  });
}
