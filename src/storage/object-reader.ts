import { pacer } from "../base/pace";
import { joinBytes, lengthOf } from "../base/streams";
import type { Hash } from "../log/events";
import { type ChunkList, readChunks } from "./chunks";
import type { Database } from "./database";

/** Sandboxes that start together all ask for the same files. */
const SHARED = { ms: 1000, bytes: 16 * 1024 * 1024 };

export interface ObjectReader {
  readObject(hash: Hash): Promise<Uint8Array | undefined>;
  readChunkList(hash: Hash): Promise<ChunkList | undefined>;
}

/**
 * Reads that are asked for together share a transaction. The browser finalizes spent transactions
 * in one pause, which after 10,000 of them freezes the page.
 */
export function objectReader(database: Database): ObjectReader {
  let waiting: Promise<ReturnType<typeof begin>> | undefined;
  function begin() {
    waiting = undefined;
    return database.transaction(["objects", "chunkLists"]);
  }
  async function get(store: "objects" | "chunkLists", hash: Hash): Promise<Uint8Array | undefined> {
    waiting ??= Promise.resolve().then(begin);
    return (await waiting).objectStore(store).get(hash);
  }
  const readWhole = (hash: Hash): Promise<Uint8Array | undefined> => get("objects", hash);
  const readChunkList = (hash: Hash): Promise<ChunkList | undefined> => get("chunkLists", hash);

  const recent = new Map<Hash, Promise<Uint8Array[] | undefined>>();
  let recentBytes = 0;
  function forget(): void {
    recent.clear();
    recentBytes = 0;
  }

  /** In pieces. Joining them gives each caller a copy of its own. */
  async function read(hash: Hash): Promise<Uint8Array[] | undefined> {
    const whole = await readWhole(hash);
    const pieces = whole
      ? [whole]
      : await readChunkList(hash).then((list) => list && readChunks(list, readWhole));
    recentBytes += lengthOf(pieces ?? []);
    if (recentBytes > SHARED.bytes) forget();
    return pieces;
  }

  return {
    readChunkList,
    async readObject(hash) {
      // An object that was missing a moment ago may have been stored since.
      const known = recent.has(hash) && (await recent.get(hash)?.catch(() => undefined));
      if (known) return joinBytes(known, pacer());
      if (recent.size === 0) setTimeout(forget, SHARED.ms);
      const reading = read(hash);
      recent.set(hash, reading);
      return reading.then((pieces) => pieces && joinBytes(pieces, pacer()));
    },
  };
}
