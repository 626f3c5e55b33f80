import { pacer, type Task } from "../../base/pace";
import { joinBytes, type Write } from "../../base/streams";
import type { Hash } from "../../log/events";
import { chunksIn } from "../../storage/chunks";
import { FORMAT_VERSION } from "../../storage/migrations";
import { readStored } from "../../storage/read-stored";
import type { NewLog, Storage } from "../../storage/storage";
import { toBytes } from "../../workspace/files";
import { hashOf } from "../../workspace/objects";
import { contentsOf } from "../../workspace/snapshot";
import { MANIFEST_PATH } from "../../workspace/transfer/incoming";
import { ZipWriter } from "../../workspace/transfer/zip-writer";
import {
  chunkListPath,
  lineOf,
  logPath,
  type Manifest,
  objectPath,
  RootSet,
  recordPath,
} from "./format";

const READ_AHEAD = { count: 64, bytes: 4 * 1024 * 1024 };

type Sized = readonly [hash: Hash, size: number];

/** It holds one log or one object at a time. Collection must be paused meanwhile. */
export class ArchiveWriter {
  readonly #pace: () => Promise<void>;
  readonly #zip: ZipWriter;
  readonly #manifest: Manifest;
  readonly #roots = new RootSet();
  /** A chunk is written once, however many lists name it. */
  readonly #written = new Set<Hash>();

  constructor(
    kind: Manifest["kind"],
    private readonly storage: Storage,
    write: Write,
    private readonly task: Task,
  ) {
    this.#pace = pacer(task.signal);
    this.#zip = new ZipWriter(write, this.#pace);
    this.#manifest = { format: FORMAT_VERSION, kind, logs: [], records: {}, dropped: [] };
  }

  async addLog({ events, ...log }: NewLog): Promise<void> {
    const lines: Uint8Array[] = [];
    for (const event of events) {
      lines.push(toBytes(`${lineOf(event)}\n`));
      await this.#pace();
    }
    const sha256 = await this.#addHashed(logPath(log.id), await joinBytes(lines, this.#pace));
    this.#roots.addEvents(events);
    this.#manifest.logs.push({ ...log, sha256 });
    this.task.onProgress?.(this.#manifest.logs.length);
  }

  async addRecord(name: string, value: unknown): Promise<void> {
    this.#manifest.records[name] = await this.#addHashed(recordPath(name), readable(value));
    this.#roots.addRecords({ [name]: value });
  }

  /** Adds all that the logs and records lead to. */
  async end(): Promise<void> {
    const { storage, task } = this;
    const read = (hash: Hash) => this.#pace().then(() => readStored(storage, hash));
    const { nodes, files } = await contentsOf(read, this.#roots.snapshots);
    this.#manifest.dropped = await storage.missingObjects([...files.keys()]);
    for (const hash of this.#manifest.dropped) files.delete(hash);
    await this.#zip.add(MANIFEST_PATH, readable(this.#manifest));

    const objects = new Map([
      ...[...nodes.keys()].map((hash): Sized => [hash, 0]),
      ...files,
      ...[...this.#roots.outputs].map((hash): Sized => [hash, READ_AHEAD.bytes]),
    ]);
    let done = 0;
    for (const batch of batchesOf(objects)) {
      const lists = await Promise.all(batch.map(([hash]) => storage.readChunkList(hash)));
      await this.#addObjects(batch.filter((_, index) => !lists[index]));
      for (const [index, [hash]] of batch.entries()) {
        const list = lists[index];
        if (!list) continue;
        await this.#zip.add(chunkListPath(hash), list);
        await this.#addObjects(chunksIn(list).map(({ hash, size }) => [hash, size]));
      }
      done += batch.length;
      task.onProgress?.(done, objects.size);
    }
    await this.#zip.end();
  }

  async #addObjects(objects: readonly Sized[]): Promise<void> {
    for (const batch of batchesOf(new Map(objects.filter(([hash]) => !this.#written.has(hash))))) {
      const reading = batch.map(
        async ([hash]) => [hash, await readStored(this.storage, hash)] as const,
      );
      for (const [hash, bytes] of await Promise.all(reading)) {
        await this.#zip.add(objectPath(hash), bytes);
        this.#written.add(hash);
      }
    }
  }

  async #addHashed(path: string, bytes: Uint8Array<ArrayBuffer>): Promise<Hash> {
    await this.#zip.add(path, bytes);
    return hashOf(bytes);
  }
}

function* batchesOf(objects: Iterable<Sized>): Generator<Sized[]> {
  let [batch, bytes]: [Sized[], number] = [[], 0];
  for (const object of objects) {
    bytes += object[1];
    if (batch.push(object) < READ_AHEAD.count && bytes < READ_AHEAD.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

const readable = (value: unknown): Uint8Array<ArrayBuffer> =>
  toBytes(`${JSON.stringify(value, null, 2)}\n`);
