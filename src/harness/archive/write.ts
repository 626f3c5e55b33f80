import { pacer, type Task } from "../../base/pace";
import type { Hash } from "../../log/events";
import { FORMAT_VERSION } from "../../storage/migrations";
import { toBytes } from "../../workspace/files";
import { hashOf, type ReadObject } from "../../workspace/objects";
import { reachable } from "../../workspace/snapshot";
import { MANIFEST_PATH } from "../../workspace/transfer/incoming";
import { joinBytes, ZipWriter } from "../../workspace/transfer/zip-writer";
import {
  type Contents,
  checkLimit,
  lineOf,
  logPath,
  type Manifest,
  objectPath,
  recordPath,
  rootsOf,
} from "./format";

const READ_AHEAD = 32;

/** Collection must be held off meanwhile. */
export async function writeArchive(
  { kind, logs, records }: Contents,
  readObject: ReadObject,
  { signal, onProgress }: Task,
): Promise<Uint8Array> {
  const pace = pacer(signal);
  checkLimit(
    "events",
    logs.reduce((sum, { from, events }) => sum + (from?.at ?? 0) + events.length, 0),
  );
  const paced: ReadObject = (hash) => pace().then(() => readObject(hash));
  const hashes = [...(await reachable(paced, rootsOf(logs, records)))];
  const total = logs.length + Object.keys(records).length + hashes.length + 1;
  checkLimit("entries", total);

  const zip = new ZipWriter(pace);
  let [done, size] = [0, 0];
  async function add(path: string, bytes: Uint8Array): Promise<void> {
    size += bytes.length;
    checkLimit("bytes", size);
    await zip.add(path, bytes);
    onProgress?.(++done, total);
  }
  async function addHashed(path: string, bytes: Uint8Array<ArrayBuffer>): Promise<Hash> {
    await add(path, bytes);
    return hashOf(bytes);
  }

  const manifest: Manifest = { format: FORMAT_VERSION, kind, logs: [], records: {} };
  for (const { events, ...log } of logs) {
    const lines: Uint8Array[] = [];
    for (const event of events) {
      lines.push(toBytes(`${lineOf(event)}\n`));
      await pace();
    }
    const sha256 = await addHashed(logPath(log.id), await joinBytes(lines, pace));
    manifest.logs.push({ ...log, sha256 });
  }
  for (const [name, value] of Object.entries(records))
    manifest.records[name] = await addHashed(recordPath(name), readable(value));
  await add(MANIFEST_PATH, readable(manifest));

  for (let first = 0; first < hashes.length; first += READ_AHEAD) {
    const batch = hashes
      .slice(first, first + READ_AHEAD)
      .map(async (hash) => ({ hash, bytes: await readObject(hash) }));
    for (const { hash, bytes } of await Promise.all(batch)) await add(objectPath(hash), bytes);
  }
  return zip.end();
}

const readable = (value: unknown): Uint8Array<ArrayBuffer> =>
  toBytes(`${JSON.stringify(value, null, 2)}\n`);
