import { messageOf } from "../../base/failure";
import { pacer, type Task } from "../../base/pace";
import type { Storage } from "../../storage/storage";
import { MEGABYTE } from "../files";
import { addObject, type NewObjects } from "../objects";
import type { FileEntry } from "../tree";
import { checkImportSize, type Incoming, type Skipped, totalSize } from "./incoming";

const BATCH_FILES = 250;
const BATCH_BYTES = 16 * MEGABYTE;

/** Reads and stores files a batch at a time, so that they are never all in memory. */
export async function storeIncoming(
  incoming: readonly Incoming[],
  storage: Storage,
  { signal, onProgress }: Task,
): Promise<{ entries: Map<string, FileEntry>; skipped: Skipped[] }> {
  checkImportSize(incoming.length, totalSize(incoming));
  const pace = pacer(signal);
  const entries = new Map<string, FileEntry>();
  const skipped: Skipped[] = [];
  let batch: NewObjects = new Map();
  let batchBytes = 0;

  for (const [index, { path, read }] of incoming.entries()) {
    try {
      const bytes = await read();
      entries.set(path, { hash: await addObject(batch, bytes), size: bytes.length });
      batchBytes += bytes.length;
    } catch (error) {
      skipped.push({ path, reason: messageOf(error) });
    }
    await pace();
    const done = index + 1;
    if (done % BATCH_FILES === 0 || batchBytes >= BATCH_BYTES || done === incoming.length) {
      await storage.putObjects(batch);
      [batch, batchBytes] = [new Map(), 0];
      onProgress?.(done, incoming.length);
    }
  }
  return { entries, skipped };
}
