import { joinBytes } from "../base/streams";
import type { Hash } from "../log/events";
import { type ChunkList, chunksIn, readChunks, split } from "./chunks";
import type { Objects, OnGarbage } from "./storage";

export class ObjectsInMemory {
  readonly #objects = new Map<Hash, Uint8Array>();
  readonly #lists = new Map<Hash, ChunkList>();
  /** What was written since the collector began, which is live whatever it marked. */
  #written = new Set<Hash>();

  readonly read = async (hash: Hash): Promise<Uint8Array | undefined> => {
    const list = this.#lists.get(hash);
    if (!list) return this.#objects.get(hash)?.slice();
    const chunks = await readChunks(list, async (each) => this.#objects.get(each));
    return chunks && joinBytes(chunks);
  };

  readonly readChunkList = async (hash: Hash): Promise<ChunkList | undefined> =>
    this.#lists.get(hash);

  readonly missing = async (hashes: Hash[]): Promise<Hash[]> =>
    hashes.filter((hash) => !this.#objects.has(hash) && !this.#lists.has(hash));

  /** `commit` runs in the same step, so no collector sees the objects without what points to them. */
  async put(objects: Objects, commit?: () => void): Promise<void> {
    const { whole, chunks, lists } = await split(objects);
    for (const [hash, bytes] of whole) this.#objects.set(hash, bytes);
    for (const [hash, view] of chunks)
      if (!this.#objects.has(hash)) this.#objects.set(hash, view.slice());
    for (const [hash, list] of lists) this.#lists.set(hash, list);
    for (const hash of objects.keys()) this.#written.add(hash);
    commit?.();
  }

  async collect(mark: () => Promise<ReadonlySet<Hash>>, onGarbage?: OnGarbage): Promise<void> {
    this.#written = new Set();
    const live = new Set([...(await mark()), ...this.#written]);
    const chunks = new Set<Hash>();
    for (const [hash, list] of this.#lists)
      if (live.has(hash)) for (const chunk of chunksIn(list)) chunks.add(chunk.hash);
    const garbage = [
      ...[...this.#lists].flatMap(([hash, bytes]) =>
        live.has(hash) ? [] : { from: this.#lists, hash, bytes },
      ),
      ...[...this.#objects].flatMap(([hash, bytes]) =>
        live.has(hash) || chunks.has(hash) ? [] : { from: this.#objects, hash, bytes },
      ),
    ];
    for (const [index, { bytes }] of garbage.entries())
      onGarbage?.(bytes.length, index + 1, garbage.length);
    for (const { from, hash } of garbage) from.delete(hash);
  }

  clear(): void {
    this.#objects.clear();
    this.#lists.clear();
  }
}
