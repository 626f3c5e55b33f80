// What a conversation takes, and giving up the earlier contents of its files. The log and the trees
// stay, so the history still lists every change.

import { codeOf } from "../base/failure";
import { pacer, type Task } from "../base/pace";
import { RootSet } from "../features/archive/format";
import type { Hash } from "../log/events";
import { namedSnapshots } from "../log/named-snapshots";
import { Journal } from "../loop/journal";
import { chunksIn, SMALLEST_CHUNKED } from "../storage/chunks";
import { readStored } from "../storage/read-stored";
import type { Roots, Storage } from "../storage/storage";
import { toBytes } from "../workspace/files";
import type { ReadObject } from "../workspace/objects";
import { contentsOf } from "../workspace/snapshot";
import type { StorageUse } from "./api";

async function loaded(id: string, storage: Storage): Promise<Journal> {
  const journal = new Journal(id, storage);
  await journal.load();
  return journal;
}

const pacedReader =
  (storage: Storage, pace: () => Promise<void>): ReadObject =>
  (hash) =>
    pace().then(() => readStored(storage, hash));

/** Its journal, and then those of its children, and theirs. A child shares its parent's versions. */
async function withChildren(id: string, storage: Storage): Promise<Journal[]> {
  const unused = new Map((await storage.listConversations()).map(({ key, id }) => [key, id]));
  const journals = [await loaded(id, storage)];
  for (const { events } of journals) {
    for (const event of events) {
      const child = event.type === "child_start" && unused.get(event.key);
      if (child && unused.delete(event.key) && child !== id)
        journals.push(await loaded(child, storage));
    }
  }
  return journals;
}

/** A turn or a goal that has not ended may still go back to the files that it began with. */
function settledUpTo({ state: { turn, goal }, length }: Journal): number {
  return Math.min(turn?.seq ?? length, goal && goal.status !== "ended" ? goal.seq : length);
}

/** The files at event `from` and after it, and those that have a name. */
function keptSnapshots(journal: Journal, from: number): Hash[] {
  const roots = new RootSet();
  roots.addEvents(journal.events.slice(from));
  const points = [from, journal.length, ...namedSnapshots(journal.events).map(({ at }) => at)];
  return [...roots.snapshots, ...points.flatMap((at) => journal.stateAt(at).snapshot ?? [])];
}

/** What it shares with another conversation counts for both. */
export async function storageUse(id: string, storage: Storage, task: Task): Promise<StorageUse> {
  const pace = pacer(task.signal);
  const read = pacedReader(storage, pace);
  const journals = await withChildren(id, storage);
  const roots = new RootSet();
  let bytes = 0;
  for (const journal of journals) {
    roots.addEvents(journal.events);
    const shared = journal === journals[0] ? 0 : journal.events.findLastIndex(isFork);
    for (const event of journal.events.slice(Math.max(0, shared))) {
      bytes += toBytes(JSON.stringify(event)).length;
      await pace();
    }
  }
  for (const hash of roots.outputs) bytes += (await read(hash)).length;

  const counted = new Set<Hash>();
  const once = (hash: Hash, size: number): number =>
    counted.has(hash) ? 0 : counted.add(hash) && size;
  async function sizeOfFiles(snapshots: Iterable<Hash>): Promise<number> {
    const { files } = await contentsOf(read, snapshots);
    const fresh = [...files.keys()].filter((hash) => !counted.has(hash));
    const missing = new Set(await storage.missingObjects(fresh));
    let sum = 0;
    for (const hash of fresh.filter((each) => !missing.has(each))) {
      const size = files.get(hash) as number;
      const list = size >= SMALLEST_CHUNKED && (await storage.readChunkList(hash));
      sum += once(hash, list ? list.length : size);
      for (const chunk of list ? chunksIn(list) : []) sum += once(chunk.hash, chunk.size);
      await pace();
    }
    return sum;
  }
  bytes += await sizeOfFiles(journals.flatMap((each) => keptSnapshots(each, settledUpTo(each))));
  const oldVersions = await sizeOfFiles(roots.snapshots);
  return { bytes: bytes + oldVersions, oldVersions };
}

const isFork = ({ type }: { type: string }): boolean => type === "forked";

/** Gives the bytes that it freed. What another conversation, a skill or a case needs stays. */
export async function dropOldVersions(id: string, storage: Storage, task: Task): Promise<number> {
  const read = pacedReader(storage, pacer(task.signal));
  const dropping = new Map<string, number>();

  async function mark({ snapshots, outputs }: Roots): Promise<Set<Hash>> {
    for (const each of await withChildren(id, storage)) dropping.set(each.id, settledUpTo(each));
    const records = await storage.memory.read();
    const kept = new Set(records.flatMap((each) => ("snapshot" in each && each.snapshot) || []));
    for (const { id, droppedUpTo = 0 } of await storage.listConversations()) {
      const from = dropping.get(id) ?? droppedUpTo;
      for (const hash of keptSnapshots(await loaded(id, storage), from)) kept.add(hash);
    }
    const [{ nodes }, { files }] = [
      await contentsOf(read, snapshots),
      await contentsOf(read, kept),
    ];
    return new Set([...nodes, ...files.keys(), ...outputs]);
  }

  let freed = 0;
  await storage.collect(mark, (bytes, done, total) => {
    task.signal?.throwIfAborted();
    task.onProgress?.(done, total);
    freed += bytes;
  });
  // Last, since a full disk refuses it. It only lets a relative drop the versions that both have.
  for (const [each, droppedUpTo] of dropping) {
    await storage
      .updateConversation(each, (record) => record && { ...record, droppedUpTo })
      .catch((error: unknown) => codeOf(error) === "storage_full" || Promise.reject(error));
  }
  return freed;
}
