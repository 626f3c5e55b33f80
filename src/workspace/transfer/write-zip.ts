import { Failure } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import { joinBytes } from "../../base/streams";
import type { Snapshot } from "../snapshot";
import { ZipWriter } from "./zip-writer";

/** More would need the zip64 extension, which not every program reads. */
const MAX_FILES = 65_534;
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
  const [pace, pieces]: [() => Promise<void>, Uint8Array[]] = [pacer(signal), []];
  const zip = new ZipWriter(async (piece) => void pieces.push(piece), pace);

  for (let first = 0; first < files.length; first += READ_AHEAD) {
    const batch = files
      .slice(first, first + READ_AHEAD)
      .map(async ({ path, hash }) => ({ path, bytes: await snapshot.readObject(hash) }));
    for (const { path, bytes } of await Promise.all(batch)) await zip.add(path, bytes);
    onProgress?.(first + batch.length, files.length);
  }
  await zip.end();
  return joinBytes(pieces, pace);
}
