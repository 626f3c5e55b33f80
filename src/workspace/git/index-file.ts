// Git's index. isomorphic-git cannot read version 4, and gives no access to an entry's flags.
import { joinBytes } from "../../base/streams";
import { toBytes } from "../files";
import { hashOf } from "../objects";

export const [FILE, LINK, SUBMODULE] = [0o100644, 0o120000, 0o160000];

export interface IndexEntry {
  path: string;
  mode: number;
  oid: string;
  /** 1 to 3 for the sides of a conflict. */
  stage?: number;
  /** Git's skip-worktree: the file is not here, and that is no deletion. */
  isLeftOut?: boolean;
  /** Git's assume-unchanged. */
  isAssumed?: boolean;
  /** Git's intent-to-add. */
  isIntended?: boolean;
  /** On the disk where real git last saw it. It is never written. */
  size?: number;
}

const AT = { mode: 24, size: 36, oid: 40, flags: 60, more: 62 };
const [ASSUMED, EXTENDED, LEFT_OUT, INTENDED] = [0x8000, 0x4000, 0x4000, 0x2000];
const [HEADER_BYTES, HASH_BYTES, SIGNATURE] = [12, 20, 0x44495243];
const NEEDED_EXTENSIONS: Record<string, string> = {
  link: "a split index is not supported here. Run git update-index --no-split-index, and import it again.",
  sdir: "a sparse index is not supported here. Run git sparse-checkout disable, and import it again.",
};

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
export const toHex = (bytes: Uint8Array): string => bytes.reduce((hex, b) => hex + HEX[b], "");
export const fromHex = (hex: string): Uint8Array =>
  new Uint8Array(hex.length / 2).map((_, at) => Number.parseInt(hex.slice(at * 2, at * 2 + 2), 16));

/** The order of UTF-8 bytes, in which a surrogate pair comes after every other character. */
export function comparePaths(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Extensions that only save time are dropped. */
export async function readIndex(bytes: Uint8Array): Promise<IndexEntry[]> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length - HASH_BYTES;
  const sum = toHex(bytes.subarray(end));
  const isSound =
    end >= HEADER_BYTES &&
    view.getUint32(0) === SIGNATURE &&
    (/^0+$/.test(sum) || sum === (await hashOf(bytes.slice(0, end), "SHA-1")));
  if (!isSound) throw new Error("index file corrupt");

  const isCompressed = view.getUint32(4) === 4;
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const entries: IndexEntry[] = [];
  let [at, name] = [HEADER_BYTES, bytes.subarray(0, 0)];
  for (let left = view.getUint32(8); left > 0; left--) {
    const start = at;
    const flags = view.getUint16(start + AT.flags);
    const more = flags & EXTENDED ? view.getUint16(start + AT.more) : 0;
    at += AT.more + (flags & EXTENDED ? 2 : 0);
    // In version 4, a name begins with how much of the last one to drop.
    let dropped = -1;
    for (let goesOn = isCompressed; goesOn; goesOn = view.getUint8(at++) >= 128)
      dropped = (dropped + 1) * 128 + (view.getUint8(at) & 127);
    const rest = bytes.subarray(at, bytes.indexOf(0, at));
    name = isCompressed ? Uint8Array.of(...name.subarray(0, name.length - dropped), ...rest) : rest;
    at += rest.length + (isCompressed ? 1 : 8 - ((at + rest.length - start) % 8));
    const path = decoder.decode(name);
    if (path.includes("\uFFFD"))
      throw new Error(`a name that is not UTF-8 is not supported here: ${path}`);
    entries.push({
      path,
      mode: view.getUint32(start + AT.mode),
      oid: toHex(bytes.subarray(start + AT.oid, start + AT.flags)),
      size: view.getUint32(start + AT.size),
      stage: (flags >> 12) & 3,
      isAssumed: Boolean(flags & ASSUMED),
      isLeftOut: Boolean(more & LEFT_OUT),
      isIntended: Boolean(more & INTENDED),
    });
  }
  for (; at < end; at += 8 + view.getUint32(at + 4)) {
    const extension = decoder.decode(bytes.subarray(at, at + 4));
    if (!/^[A-Z]/.test(extension))
      throw new Error(NEEDED_EXTENSIONS[extension] ?? `the index needs the extension ${extension}`);
  }
  return entries;
}

/** With no times or sizes, so that real git too compares each file's content. */
export async function writeIndex(entries: readonly IndexEntry[]): Promise<Uint8Array<ArrayBuffer>> {
  const moreOf = (entry: IndexEntry): number =>
    (entry.isLeftOut ? LEFT_OUT : 0) | (entry.isIntended ? INTENDED : 0);
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  for (const [at, value] of [SIGNATURE, entries.some(moreOf) ? 3 : 2, entries.length].entries())
    header.setUint32(at * 4, value);
  const records = entries
    .toSorted((a, b) => comparePaths(a.path, b.path) || (a.stage ?? 0) - (b.stage ?? 0))
    .map((entry) => {
      const [name, more] = [toBytes(entry.path), moreOf(entry)];
      const nameAt = AT.more + (more ? 2 : 0);
      const record = new Uint8Array((nameAt + name.length + 8) & ~7);
      const view = new DataView(record.buffer);
      const flags =
        (entry.isAssumed ? ASSUMED : 0) | (more && EXTENDED) | ((entry.stage ?? 0) << 12);
      view.setUint32(AT.mode, entry.mode);
      record.set(fromHex(entry.oid), AT.oid);
      view.setUint16(AT.flags, flags | Math.min(name.length, 0xfff));
      view.setUint16(AT.more, more);
      record.set(name, nameAt);
      return record;
    });
  const body = await joinBytes([new Uint8Array(header.buffer), ...records]);
  return joinBytes([body, fromHex(await hashOf(body, "SHA-1"))]);
}
