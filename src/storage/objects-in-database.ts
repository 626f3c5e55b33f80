// Writing objects and removing them. A chunk is an object like any other, which a list names.
import type { Hash } from "../log/events";
import { chunksIn, split } from "./chunks";
import { type Database, write } from "./database";
import type { Objects, OnGarbage } from "./storage";

/** More in one transaction freezes the page and holds up other conversations. */
export const RECORDS_AT_ONCE = 250;

export const OBJECT_STORES: ["objects", "chunkLists"] = ["objects", "chunkLists"];

type StoreName = (typeof OBJECT_STORES)[number];

export interface ObjectRecord {
  store: StoreName;
  hash: Hash;
  bytes: Uint8Array;
}

export function* batchesOf<Item>(
  items: readonly Item[],
  size = RECORDS_AT_ONCE,
): Generator<Item[]> {
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}

async function absent(database: Database, name: StoreName, hashes: Hash[]): Promise<Hash[]> {
  const found: Hash[] = [];
  for (const batch of batchesOf(hashes)) {
    const { store } = database.transaction(name);
    const keys = await Promise.all(batch.map((hash) => store.getKey(hash)));
    found.push(...batch.filter((_, index) => keys[index] === undefined));
  }
  return found;
}

export const missingObjects = async (database: Database, hashes: Hash[]): Promise<Hash[]> =>
  absent(database, "chunkLists", await absent(database, "objects", hashes));

/**
 * What has to be written to store them. A list comes after its chunks, so one that is stored is
 * whole. Collection must be paused until they are written, since it leaves out what is there.
 */
export async function recordsOf(database: Database, objects: Objects): Promise<ObjectRecord[]> {
  const { whole, chunks, lists } = await split(objects);
  const fresh = await absent(database, "objects", [...chunks.keys()]);
  // Storing a view would store its whole buffer.
  for (const hash of fresh) whole.set(hash, (chunks.get(hash) as Uint8Array).slice());
  return [
    ...[...whole].map(([hash, bytes]) => ({ store: "objects" as const, hash, bytes })),
    ...[...lists].map(([hash, bytes]) => ({ store: "chunkLists" as const, hash, bytes })),
  ];
}

/** Removes all but the `live` objects and their chunks. It puts nothing, so it works on a full disk. */
export async function sweep(
  database: Database,
  live: ReadonlySet<Hash>,
  onGarbage?: OnGarbage,
): Promise<void> {
  const garbage: Omit<ObjectRecord, "bytes">[] = [];
  const chunks = new Set<Hash>();
  for (const batch of batchesOf(await database.getAllKeys("chunkLists"))) {
    const { store } = database.transaction("chunkLists");
    const marking = batch.map(async (hash) => {
      const list = live.has(hash) && (await store.get(hash));
      if (list) for (const chunk of chunksIn(list)) chunks.add(chunk.hash);
      else garbage.push({ store: "chunkLists", hash });
    });
    await Promise.all(marking);
  }
  for (const hash of await database.getAllKeys("objects"))
    if (!live.has(hash) && !chunks.has(hash)) garbage.push({ store: "objects", hash });

  // One at a time, since each may be 100 MB.
  for (const [index, { store, hash }] of onGarbage ? garbage.entries() : [])
    onGarbage?.((await database.get(store, hash))?.length ?? 0, index + 1, garbage.length);
  await write(database, OBJECT_STORES, (transaction) =>
    Promise.all(garbage.map(({ store, hash }) => transaction.objectStore(store).delete(hash))),
  );
}
