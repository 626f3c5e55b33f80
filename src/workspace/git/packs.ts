// Goes through all of a pack's objects at once, without unpacking what the files hold.
import { unzlibSync } from "fflate";

/** The first 48 bits of an object's id. Millions of numbers are far cheaper than as many strings. */
export type Key = number;

export interface GitObject {
  key: Key;
  kind: string;
  /** Only for a tree or a tag. */
  bytes?: Uint8Array;
}

const KINDS = ["", "commit", "tree", "blob", "tag"];
const [BY_OFFSET, BY_ID] = [6, 7];
const INDEX = { mark: 0xff744f63, count: 8 + 255 * 4, ids: 8 + 256 * 4 };

export const keyOf = (oid: string): Key => Number.parseInt(oid.slice(0, 12), 16);

export function keyAt(bytes: Uint8Array, start: number): Key {
  let key = 0;
  for (let at = start; at < start + 6; at++) key = key * 256 + (bytes[at] ?? 0);
  return key;
}

export function looseObject(key: Key, file: Uint8Array): GitObject {
  const all = unzlibSync(file);
  const kind = String.fromCharCode(...all.subarray(0, all.indexOf(32)));
  return { key, kind, bytes: all.subarray(all.indexOf(0) + 1) };
}

class Cursor {
  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("A pack is cut short.");
    return byte;
  }

  /** Seven bits a byte, the lowest first. */
  size(): number {
    const byte = this.byte();
    return byte < 128 ? byte : byte - 128 + 128 * this.size();
  }

  /** The highest first. */
  distance(above = 0): number {
    const byte = this.byte();
    return byte < 128 ? above + byte : this.distance((above + byte - 127) * 128);
  }

  /** Each bit of `present` says whether that byte is there. */
  sparse(present: number): number {
    let value = 0;
    for (let n = 0; present >> n; n++) if ((present >> n) & 1) value += this.byte() * 256 ** n;
    return value;
  }
}

function applyDelta(base: Uint8Array, delta: Uint8Array): Uint8Array {
  const cursor = new Cursor(delta);
  if (cursor.size() !== base.length) throw new Error("A pack is damaged.");
  const result = new Uint8Array(cursor.size());
  for (let end = 0; cursor.at < delta.length; ) {
    const order = cursor.byte();
    const isCopy = order >= 128;
    const start = isCopy ? cursor.sparse(order & 15) : cursor.at;
    const length = isCopy ? cursor.sparse((order >> 4) & 7) || 0x10000 : order;
    result.set((isCopy ? base : delta).subarray(start, start + length), end);
    if (!isCopy) cursor.at += length;
    end += length;
  }
  return result;
}

function placesIn(index: Uint8Array): { key: Key; start: number }[] {
  const view = new DataView(index.buffer, index.byteOffset, index.length);
  const count = view.getUint32(INDEX.count);
  if (view.getUint32(0) !== INDEX.mark || index.length !== INDEX.ids + count * 28 + 40)
    throw new Error("A pack's index is of an unknown kind.");
  return Array.from({ length: count }, (_, n) => ({
    key: keyAt(index, INDEX.ids + n * 20),
    start: view.getUint32(INDEX.ids + count * 24 + n * 4),
  })).sort((a, b) => a.start - b.start);
}

/** Each base comes just before its deltas, so nothing is unpacked twice. */
export function* objectsIn(pack: Uint8Array, index: Uint8Array): Generator<GitObject> {
  const places = placesIn(index);
  const starts = new Map(places.map(({ key, start }) => [key, start]));
  const entries = places.map(({ key, start }, n) => {
    const cursor = new Cursor(pack, start);
    const first = cursor.byte();
    const type = (first >> 4) & 7;
    const size = (first & 15) + (first < 128 ? 0 : 16 * cursor.size());
    let base: number | undefined;
    if (type === BY_OFFSET) base = start - cursor.distance();
    if (type === BY_ID) base = starts.get(keyAt(pack, cursor.at)) ?? -1;
    const from = cursor.at + (type === BY_ID ? 20 : 0);
    return { key, start, type, size, base, from, to: places[n + 1]?.start ?? pack.length - 20 };
  });
  const byBase = Map.groupBy(entries, ({ base }) => base);
  const pending = (byBase.get(undefined) ?? []).map((entry) => ({
    entry,
    kind: KINDS[entry.type] ?? "",
    base: undefined as Uint8Array | undefined,
  }));
  let left = entries.length;
  for (let next = pending.pop(); next; next = pending.pop(), left--) {
    const { entry, kind, base } = next;
    let bytes: Uint8Array | undefined;
    if (kind === "tree" || kind === "tag") {
      bytes = unzlibSync(pack.subarray(entry.from, entry.to), { out: new Uint8Array(entry.size) });
      if (base) bytes = applyDelta(base, bytes);
    }
    yield { key: entry.key, kind, bytes };
    for (const delta of byBase.get(entry.start) ?? [])
      pending.push({ entry: delta, kind, base: bytes });
  }
  if (left > 0) throw new Error("A pack depends on objects that it lacks.");
}
