// A large object is stored as a list of chunks. The content decides where it is cut, so two versions
// of a file share every chunk but those that an edit touched. Its hash is still that of the whole.
import { bytesOfHex, hexOf } from "../base/hex";
import { pacer } from "../base/pace";
import type { Hash } from "../log/events";

/** For each chunk, its SHA-256 and then its size as a 32-bit number. */
export type ChunkList = Uint8Array;

export interface Chunk {
  hash: Hash;
  size: number;
}

/** Objects in the form in which they are stored. */
export interface Split {
  whole: Map<Hash, Uint8Array>;
  chunks: Map<Hash, Uint8Array>;
  lists: Map<Hash, ChunkList>;
}

export interface Grain {
  /** The smallest object that is cut this way. */
  from: number;
  min: number;
  max: number;
  /** Past `min`, one place in 2^bits is a cut. */
  bits: number;
  /** How its last chunk is cut, since every append changes that one. */
  tail?: Grain;
}

const KB = 1024;
/** Chromium keeps a value over 64 kB in a file of its own, which is twice as slow to read. */
const COARSE: Grain = { from: 1024 * KB, min: 40 * KB, max: 63 * KB, bits: 13 };
/** Each record takes time to read, so a thousand of them take twice as long as their bytes. */
const VAST: Grain = { from: 16_384 * KB, min: 768 * KB, max: 2048 * KB, bits: 18, tail: COARSE };
const FINE: Grain = { from: 16 * KB, min: 2 * KB, max: 8 * KB, bits: 10 };
/** Each fits one message of a server that shares files. */
export const FOR_SERVER: Grain = { from: 512 * KB, min: 192 * KB, max: 512 * KB, bits: 16 };

/** More than this is an import. Few of its files will change, and cutting all finely would slow it. */
const OBJECTS_IN_AN_EDIT = 32;

export const SMALLEST_CHUNKED: number = FINE.from;

const HASH_BYTES = 32;
const LISTED_BYTES = HASH_BYTES + 4;

/** A fixed random number for each byte. With other numbers, new versions would share nothing with old. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  let mixed = Math.imul(byte + 1, 0x9e3779b1);
  for (const factor of [0x85ebca6b, 0xc2b2ae35]) mixed = Math.imul(mixed ^ (mixed >>> 15), factor);
  return mixed ^ (mixed >>> 16);
});

/** The rolling hash forgets a byte after this many more. */
const WINDOW = 32;

function endOfChunk(bytes: Uint8Array, start: number, { min, max, bits }: Grain): number {
  const last = Math.min(start + max, bytes.length);
  let rolling = 0;
  for (let at = start + min - WINDOW; at < last; at++) {
    rolling = ((rolling << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if (rolling >>> (32 - bits) === 0 && at >= start + min) return at + 1;
  }
  return last;
}

export function* cut(bytes: Uint8Array, grain: Grain): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; ) {
    const chunk = bytes.subarray(start, endOfChunk(bytes, start, grain));
    start += chunk.length;
    yield* grain.tail && start === bytes.length ? cut(chunk, grain.tail) : [chunk];
  }
}

/** The chunks are views of the objects. */
export async function split(objects: ReadonlyMap<Hash, Uint8Array>): Promise<Split> {
  const grains = objects.size > OBJECTS_IN_AN_EDIT ? [VAST, COARSE] : [VAST, COARSE, FINE];
  const result: Split = { whole: new Map(), chunks: new Map(), lists: new Map() };
  const pace = pacer();
  for (const [hash, bytes] of objects) {
    const grain = grains.find(({ from }) => bytes.length >= from);
    if (!grain) {
      result.whole.set(hash, bytes);
      continue;
    }
    const chunks: Chunk[] = [];
    for (const chunk of cut(bytes, grain)) {
      const digest = await crypto.subtle.digest("SHA-256", chunk as Uint8Array<ArrayBuffer>);
      const name = hexOf(new Uint8Array(digest));
      result.chunks.set(name, chunk);
      chunks.push({ hash: name, size: chunk.length });
      await pace();
    }
    result.lists.set(hash, listOf(chunks));
  }
  return result;
}

function listOf(chunks: readonly Chunk[]): ChunkList {
  const list = new Uint8Array(chunks.length * LISTED_BYTES);
  const view = new DataView(list.buffer);
  for (const [index, { hash, size }] of chunks.entries()) {
    list.set(bytesOfHex(hash), index * LISTED_BYTES);
    view.setUint32(index * LISTED_BYTES + HASH_BYTES, size);
  }
  return list;
}

export function chunksIn(list: ChunkList): Chunk[] {
  const view = new DataView(list.buffer, list.byteOffset, list.length);
  return Array.from({ length: Math.ceil(list.length / LISTED_BYTES) }, (_, index) => {
    const at = index * LISTED_BYTES;
    const size = view.getUint32(at + HASH_BYTES);
    return { hash: hexOf(list.subarray(at, at + HASH_BYTES)), size };
  });
}

export const sizeOf = (chunks: readonly Chunk[]): number =>
  chunks.reduce((sum, { size }) => sum + size, 0);

/** Undefined if one is missing. */
export async function readChunks(
  list: ChunkList,
  read: (hash: Hash) => Promise<Uint8Array | undefined>,
): Promise<Uint8Array[] | undefined> {
  const chunks = await Promise.all(chunksIn(list).map(({ hash }) => read(hash)));
  return chunks.every((chunk) => chunk !== undefined) ? chunks : undefined;
}
