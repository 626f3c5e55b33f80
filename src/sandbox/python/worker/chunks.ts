// Stores only what changed. The variables are some runs of bytes, which are cut into chunks and known
// by their hashes. A pack holds the chunks that no earlier pack has, and an index of where all are.
import { packParts, unpack } from "../../../packages/pack";
import type { CaptureTask, RestoreTask } from "../../heap-tasks";
import type { Done } from "../messages";
import { MAX_VARIABLE_BYTES } from "../protocol";
import { joined } from "./output";

export const CHUNK_BYTES: number = 256 * 1024;
const MAX_PACKS = 100;
/** Stale chunks up to this much are not worth a rewrite. */
const SLACK_BYTES = 4 * 1024 * 1024;
const INDEX = "index";

interface Index {
  /** The hashes of each run's chunks. */
  runs: string[][];
  /** The hashes in each pack that is used, and its size. */
  packs: Record<string, { hashes: string[]; bytes: number }>;
}

const chunksOf = (run: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] =>
  Array.from({ length: Math.ceil(run.length / CHUNK_BYTES) }, (_, at) =>
    run.subarray(at * CHUNK_BYTES, (at + 1) * CHUNK_BYTES),
  );

export class Chunks {
  #index: Index = { runs: [], packs: {} };

  /** `hashes` are those of each run's chunks. Gives nothing if nothing changed. */
  capture(
    runs: Uint8Array<ArrayBuffer>[],
    hashes: string[][],
    { capture: id, whole }: CaptureTask,
  ): Done["image"] {
    if (!whole && JSON.stringify(hashes) === JSON.stringify(this.#index.runs)) return undefined;
    const inOrder = hashes.flat();
    const chunks = new Map(runs.flatMap(chunksOf).map((chunk, at) => [inOrder[at] ?? "", chunk]));
    const kept = whole ? {} : this.#worthKeeping(chunks);
    for (const pack of Object.values(kept)) for (const hash of pack.hashes) chunks.delete(hash);
    const own = { hashes: [...chunks.keys()], bytes: bytesOf(chunks.values()) };
    this.#index = { runs: hashes, packs: { ...kept, [id]: own } };
    chunks.set(INDEX, new TextEncoder().encode(JSON.stringify(this.#index)));
    return { pack: joined(packParts(chunks)), needs: Object.keys(kept) };
  }

  async restore({ restore: id, packs }: RestoreTask): Promise<Uint8Array[][]> {
    const opened = [...packs].map(
      async ([name, pack]) => [name, unpack(await pack.arrayBuffer())] as const,
    );
    const byId = new Map(await Promise.all(opened));
    this.#index = JSON.parse(new TextDecoder().decode(byId.get(id)?.get(INDEX)));
    const chunks = new Map([...byId.values()].flatMap((pack) => [...pack]));
    return this.#index.runs.map((run) =>
      run.map((hash) => {
        const chunk = chunks.get(hash);
        if (!chunk) throw new Error("A part of the stored variables is missing.");
        return chunk;
      }),
    );
  }

  /** The earlier packs that are still mostly of use. What the others have is stored again. */
  #worthKeeping(chunks: Map<string, Uint8Array>): Index["packs"] {
    let room = Math.max(SLACK_BYTES, (MAX_VARIABLE_BYTES * 1.2 - bytesOf(chunks.values())) / 2);
    const kept = Object.entries(this.#index.packs).flatMap(([id, { hashes, bytes }]) => {
      const used = hashes.filter((hash) => chunks.has(hash));
      const usedBytes = bytesOf(used.flatMap((hash) => chunks.get(hash) ?? []));
      if (usedBytes < Math.max(bytes / 4, 1) || bytes - usedBytes > room) return [];
      room -= bytes - usedBytes;
      return [[id, { hashes: used, bytes }] as const];
    });
    return Object.fromEntries(kept.slice(0, MAX_PACKS));
  }
}

const bytesOf = (chunks: Iterable<Uint8Array>): number =>
  [...chunks].reduce((sum, { length }) => sum + length, 0);
