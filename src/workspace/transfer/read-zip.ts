// zip.js lists the entries, since it reads names and flags as each system writes them. fflate
// unpacks them, since it is twenty times faster on many small files.

import {
  BlobReader,
  type FileEntry,
  Uint8ArrayReader,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import crc32 from "crc-32";
import { Inflate } from "fflate";
import { Failure, messageOf } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { isGitPath } from "../git/paths";
import { checkImportSize, type Incoming, type Listing, vet } from "./incoming";

const MAX_GUESSED_NAMES = 5;
/** What other code pages look like when read as 437: signs that are no Latin letters, or a run of accents. */
const NOT_WESTERN = /[^ -~\p{Script=Latin}°]|[^ -~]{3}/u;
const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER = { signature: 0x04034b50, nameLengthAt: 26, extraLengthAt: 28, length: 30 };

/** Deflate can grow a thousandfold, so this bounds the work between two checks of the size. */
const PIECE_BYTES = 8 * 1024;

/** Files lie side by side, so one read of a Blob serves many small ones. */
const READ_BYTES = 256 * 1024;

/** A Blob, such as a file that the user chose, is read a part at a time. */
export type Zip = Uint8Array | Blob;

export interface ZipEntry extends Incoming {
  problem?: string;
  legacyName?: Uint8Array;
}

/** All that unpacking needs. An entry of zip.js is too large to keep for each of many files. */
type Place = Pick<
  FileEntry,
  "offset" | "compressedSize" | "uncompressedSize" | "compressionMethod" | "crc32"
>;

type ReadPart = (start: number, length: number) => Promise<Uint8Array>;

/** `encoding` is that of the names that are not UTF-8. The zip format's own is code page 437. */
export async function listZip(archive: Zip, task: Task = {}, encoding?: string): Promise<Listing> {
  const entries = await zipEntries(archive, task, checkImportSize);
  const decoder = decoderOf(encoding);
  const guessedNames: string[] = [];
  const named = entries.map(({ legacyName, ...entry }) => {
    if (!legacyName) return entry;
    const path = decoder?.decode(legacyName) ?? entry.path;
    if (!encoding && NOT_WESTERN.test(path)) {
      throw new Failure(
        "bad_zip",
        `Its file names are not UTF-8, and ${JSON.stringify(path)} does not read as code page 437 either. Import it with an encoding such as "shift_jis", or zip it again with UTF-8 names.`,
      );
    }
    if (guessedNames.length < MAX_GUESSED_NAMES) guessedNames.push(path);
    return { ...entry, path };
  });
  const listing = await vet(named, task.signal);
  return guessedNames.length > 0 ? { ...listing, guessedNames } : listing;
}

function decoderOf(encoding = "cp437"): TextDecoder | undefined {
  try {
    return encoding === "cp437" ? undefined : new TextDecoder(encoding);
  } catch {
    throw new Failure(
      "bad_option",
      `There is no encoding ${JSON.stringify(encoding)}. Try "shift_jis", "gbk" or "cp437".`,
    );
  }
}

/** `checkSize` can refuse an archive by what it declares, before any of it is unpacked. */
export async function zipEntries(
  archive: Zip,
  { signal, onProgress }: Task,
  checkSize?: (files: number, bytes: number) => void,
): Promise<ZipEntry[]> {
  const pace = pacer(signal);
  const source = archive instanceof Blob ? new BlobReader(archive) : new Uint8ArrayReader(archive);
  const reader = new ZipReader(source, { filenameValidation: "tolerant" });
  const read = partReader(archive);
  const entries: ZipEntry[] = [];
  let [count, bytes] = [0, 0];
  try {
    for await (const entry of reader.getEntriesGenerator({ onprogress: onProgress })) {
      await pace();
      if (entry.directory || /[/\\]$/.test(entry.filename)) continue;
      entries.push(entryOf(entry, read, pace));
      // A repository that is too large is left out later, and the rest still comes in.
      if (isGitPath(entry.filename.replaceAll("\\", "/"))) continue;
      bytes += entry.uncompressedSize;
      checkSize?.(++count, bytes);
    }
  } catch (cause) {
    if (cause instanceof Failure || signal?.aborted) throw cause;
    throw notAZip(cause);
  }
  return entries;
}

export interface ZipMember extends Pick<ZipEntry, "size" | "problem" | "read"> {
  /** A folder's ends with a slash. */
  name: string;
  /** As 2026-01-31 23:59, on its maker's clock. */
  time: string;
  isStored: boolean;
}

/** All that a zip holds, folders too, and none of it vetted. For the shell's zip and unzip. */
export async function zipContents(archive: Uint8Array): Promise<ZipMember[]> {
  const reader = new ZipReader(new Uint8ArrayReader(archive), { filenameValidation: "tolerant" });
  const entries = await reader.getEntries().catch((cause) => Promise.reject(notAZip(cause)));
  return entries.map((entry) => {
    const { path, size, problem, read } = entryOf(
      entry as FileEntry,
      partReader(archive),
      async () => {},
    );
    const bits = (at: number, count: number) => (Number(entry.rawLastModDate) >>> at) % 2 ** count;
    const two = (at: number, count: number) => `${bits(at, count)}`.padStart(2, "0");
    const time = `${1980 + bits(25, 7)}-${two(21, 4)}-${two(16, 5)} ${two(11, 5)}:${two(5, 6)}`;
    const isStored = entry.compressionMethod === STORED;
    return { name: path.replaceAll("\\", "/"), size, problem, read, time, isStored };
  });
}

function notAZip(cause: unknown): Failure {
  const message = `This is not a zip file, or it is damaged (${messageOf(cause)}).`;
  return new Failure("bad_zip", message, { cause });
}

function entryOf(entry: FileEntry, read: ReadPart, pace: () => Promise<void>): ZipEntry {
  const { offset, compressedSize, uncompressedSize, compressionMethod, crc32, rawFilename } = entry;
  const place = { offset, compressedSize, uncompressedSize, compressionMethod, crc32 };
  const isLegacy = !entry.filenameUTF8 && rawFilename.some((byte) => byte >= 128);
  return {
    path: entry.filename,
    size: uncompressedSize,
    problem: problemWith(entry),
    legacyName: isLegacy ? rawFilename : undefined,
    read: () =>
      unpack(read, place, pace).catch((cause: unknown) => {
        throw new Error(`It is damaged (${messageOf(cause)}).`, { cause });
      }),
  };
}

function partReader(archive: Zip): ReadPart {
  if (!(archive instanceof Blob))
    return async (start, length) => archive.subarray(start, start + length);
  let last = { start: 0, bytes: new Uint8Array() };
  return async (start, length) => {
    if (start < last.start || start + length > last.start + last.bytes.length) {
      const part = archive.slice(start, start + READ_BYTES);
      last = { start, bytes: new Uint8Array(await part.arrayBuffer()) };
    }
    return last.bytes.subarray(start - last.start, start - last.start + length);
  };
}

function problemWith({ symlink, encrypted, compressionMethod }: FileEntry): string | undefined {
  if (symlink) return "It is a symbolic link.";
  if (encrypted) return "It is encrypted.";
  if (compressionMethod === STORED || compressionMethod === DEFLATED) return undefined;
  return `Its compression (method ${compressionMethod}) is not supported. Zip it with Deflate.`;
}

async function unpack(
  read: ReadPart,
  entry: Place,
  pace: () => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const header = new DataView(new Uint8Array(await read(entry.offset, LOCAL_HEADER.length)).buffer);
  if (header.getUint32(0, true) !== LOCAL_HEADER.signature) throw new Error("no header");
  const start =
    entry.offset +
    LOCAL_HEADER.length +
    header.getUint16(LOCAL_HEADER.nameLengthAt, true) +
    header.getUint16(LOCAL_HEADER.extraLengthAt, true);

  const bytes = new Uint8Array(entry.uncompressedSize);
  let length = 0;
  let checksum = 0;
  const take = (piece: Uint8Array): void => {
    if (length + piece.length > bytes.length) throw new Error("longer than it says");
    bytes.set(piece, length);
    length += piece.length;
    checksum = crc32.buf(piece, checksum);
  };
  const inflate = entry.compressionMethod === DEFLATED ? new Inflate(take) : undefined;
  for (let at = 0; at < entry.compressedSize; at += PIECE_BYTES) {
    const piece = await read(start + at, Math.min(PIECE_BYTES, entry.compressedSize - at));
    if (piece.length === 0) break;
    if (inflate) inflate.push(piece, at + PIECE_BYTES >= entry.compressedSize);
    else take(piece);
    await pace();
  }
  if (length < bytes.length) throw new Error("shorter than it says");
  if (checksum >>> 0 !== entry.crc32) throw new Error("wrong checksum");
  return bytes;
}
