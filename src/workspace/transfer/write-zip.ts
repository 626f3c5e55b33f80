import { Zip, ZipDeflate } from "fflate";
import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import type { Snapshot } from "../snapshot";

/** More would need the zip64 extension, which fflate does not write. */
const MAX_FILES = 65_534;
const PIECE_BYTES = 256 * 1024;
const READ_AHEAD = 32;

export async function writeZip(
  snapshot: Snapshot,
  { signal, onProgress }: Task = {},
): Promise<Uint8Array> {
  const files = await snapshot.list();
  if (files.length > MAX_FILES) {
    throw new Failure(
      "export_too_large",
      `A zip can hold ${MAX_FILES} files, and this workspace has ${files.length}.`,
    );
  }
  const pace = pacer(signal);
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece as Uint8Array<ArrayBuffer>);
  });

  for (let first = 0; first < files.length; first += READ_AHEAD) {
    const batch = files
      .slice(first, first + READ_AHEAD)
      .map(async ({ path, hash }) => ({ path, bytes: await snapshot.readObject(hash) }));
    for (const { path, bytes } of await Promise.all(batch)) {
      const entry = new ZipDeflate(path);
      zip.add(entry);
      for (let at = 0; at === 0 || at < bytes.length; at += PIECE_BYTES) {
        entry.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
        await pace();
      }
    }
    onProgress?.(first + batch.length, files.length);
  }
  zip.end();
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
