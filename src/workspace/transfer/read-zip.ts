// zip.js lists the entries, since it reads names and flags as each system writes them. fflate
// unpacks them, since it is twenty times faster on many small files.
import { type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import crc32 from "crc-32";
import { Inflate } from "fflate";
import { Failure, messageOf } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { checkImportSize, type Incoming, type Listing, vet } from "./incoming";

const MAX_GUESSED_NAMES = 5;
/** What other code pages look like when read as 437: signs that are no Latin letters, or a run of accents. */
const NOT_WESTERN = /[^ -~\p{Script=Latin}°]|[^ -~]{3}/u;
const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER = { signature: 0x04034b50, nameLengthAt: 26, extraLengthAt: 28, length: 30 };

/** Deflate can grow a thousandfold, so this bounds the work between two checks of the size. */
const PIECE_BYTES = 8 * 1024;

/** `encoding` is that of the names that are not UTF-8. The zip format's own is code page 437. */
export async function listZip(
  archive: Uint8Array,
  task: Task = {},
  encoding?: string,
): Promise<Listing> {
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
  archive: Uint8Array,
  { signal, onProgress }: Task,
  checkSize: (files: number, bytes: number) => void,
): Promise<(Incoming & { problem?: string; legacyName?: Uint8Array })[]> {
  const pace = pacer(signal);
  const reader = new ZipReader(new Uint8ArrayReader(archive), { filenameValidation: "tolerant" });
  const entries: FileEntry[] = [];
  let bytes = 0;
  try {
    for await (const entry of reader.getEntriesGenerator({ onprogress: onProgress })) {
      await pace();
      if (entry.directory || /[/\\]$/.test(entry.filename)) continue;
      bytes += entry.uncompressedSize;
      checkSize(entries.push(entry), bytes);
    }
  } catch (cause) {
    if (cause instanceof Failure || signal?.aborted) throw cause;
    throw new Failure(
      "bad_zip",
      `This is not a zip file, or it is damaged (${messageOf(cause)}).`,
      { cause },
    );
  }
  return entries.map((entry) => ({
    path: entry.filename,
    size: entry.uncompressedSize,
    problem: problemWith(entry),
    legacyName:
      entry.filenameUTF8 || entry.rawFilename.every((byte) => byte < 128)
        ? undefined
        : entry.rawFilename,
    read: () =>
      unpack(archive, entry, pace).catch((cause: unknown) => {
        throw new Error(`It is damaged (${messageOf(cause)}).`, { cause });
      }),
  }));
}

function problemWith({ symlink, encrypted, compressionMethod }: FileEntry): string | undefined {
  if (symlink) return "It is a symbolic link.";
  if (encrypted) return "It is encrypted.";
  if (compressionMethod === STORED || compressionMethod === DEFLATED) return undefined;
  return `Its compression (method ${compressionMethod}) is not supported. Zip it with Deflate.`;
}

async function unpack(
  archive: Uint8Array,
  entry: FileEntry,
  pace: () => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const header = new DataView(archive.buffer, archive.byteOffset, archive.length);
  if (header.getUint32(entry.offset, true) !== LOCAL_HEADER.signature) throw new Error("no header");
  const start =
    entry.offset +
    LOCAL_HEADER.length +
    header.getUint16(entry.offset + LOCAL_HEADER.nameLengthAt, true) +
    header.getUint16(entry.offset + LOCAL_HEADER.extraLengthAt, true);
  const packed = archive.subarray(start, start + entry.compressedSize);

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
  for (let at = 0; at < packed.length; at += PIECE_BYTES) {
    const piece = packed.subarray(at, at + PIECE_BYTES);
    if (inflate) inflate.push(piece, at + PIECE_BYTES >= packed.length);
    else take(piece);
    await pace();
  }
  if (length < bytes.length) throw new Error("shorter than it says");
  if (checksum >>> 0 !== entry.crc32) throw new Error("wrong checksum");
  return bytes;
}
