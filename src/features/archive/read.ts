// Checks all of an archive, a part at a time. Nothing here touches the storage.
import { Failure } from "../../base/failure";
import type { Task } from "../../base/pace";
import { checkNextEvent } from "../../log/event-schema";
import { type ConversationEvent, type Hash, isJsonObject } from "../../log/events";
import { isDeeper, MAX_NESTING } from "../../log/nesting";
import { FORMAT_VERSION, migrateEvent } from "../../storage/migrations";
import type { NewLog } from "../../storage/storage";
import { MEGABYTE } from "../../workspace/files";
import { treeChecker } from "../../workspace/transfer/check-trees";
import { MANIFEST_PATH } from "../../workspace/transfer/incoming";
import type { Zip } from "../../workspace/transfer/read-zip";
import {
  checkLimit,
  logPath,
  type Manifest,
  manifestSchema,
  portable,
  RootSet,
  recordPath,
} from "./format";
import { RECORD_KINDS } from "./records";
import { Unpacker } from "./unpack";

/** Its id means nothing outside the archive. `whole` begins with the events that it shares. */
export type ArchivedLog = NewLog & { whole: readonly ConversationEvent[] };

export interface Archive {
  /** Each reads some of the logs, a fork with its parent. One conversation's export has one. */
  batches: (() => Promise<ArchivedLog[]>)[];
  records: Record<string, unknown>;
  /** All that those lead to. */
  objects: ReadonlySet<Hash>;
  dropped: ReadonlySet<Hash>;
  unpacker: Unpacker;
}

type Listed = Manifest["logs"];

/** A backup with more events than this is taken in parts. */
const BATCH_BYTES = 16 * MEGABYTE;

const NEWLINE = 10;

const decoder = new TextDecoder("utf-8", { fatal: true });
const parse = (bytes: Uint8Array): unknown => JSON.parse(decoder.decode(bytes));

/** With `only`, another kind is refused before it is unpacked. */
export async function readArchive(
  zip: Zip,
  { signal, onProgress }: Task,
  only?: "conversation",
): Promise<Archive> {
  const unpacker = await Unpacker.open(zip, signal);
  const manifest = await unpacker.checking(MANIFEST_PATH, async () =>
    checkedManifest(parse(await unpacker.readFile(MANIFEST_PATH)), only),
  );

  const roots = new RootSet();
  const groups = batchesOf(manifest, unpacker);
  const batches: Archive["batches"] = [];
  for (const listed of groups) {
    const read = (): Promise<ArchivedLog[]> => readLogs(unpacker, listed, manifest.format);
    const logs = await read();
    for (const { events } of logs) roots.addEvents(events);
    batches.push(groups.length === 1 ? keeping(logs) : read);
    onProgress?.(batches.length);
  }

  const records = Object.fromEntries(await readRecords(unpacker, manifest));
  roots.addRecords(records);

  const [objects, dropped] = [new Set<Hash>(), new Set(manifest.dropped)];
  const sizes = new Map<Hash, number>();
  const checkTree = treeChecker(
    (hash) => objects.add(hash) && unpacker.readObject(hash),
    async ({ hash, size }) => {
      if (dropped.has(hash)) return true;
      objects.add(hash);
      sizes.set(hash, sizes.get(hash) ?? (await unpacker.objectSize(hash)));
      return sizes.get(hash) === size;
    },
  );
  for (const hash of roots.snapshots)
    await unpacker.checking(`the snapshot ${hash}`, () => checkTree(hash));
  for (const hash of roots.outputs) objects.add(hash);
  for (const [index, hash] of [...objects].entries()) {
    await unpacker.readObject(hash);
    onProgress?.(index + 1, objects.size);
  }
  return { batches, records, objects, dropped, unpacker };
}

/** Apart from the loop that calls it, whose other closures would then keep every batch's logs. */
const keeping = (logs: ArchivedLog[]) => async (): Promise<ArchivedLog[]> => logs;

function batchesOf({ kind, logs }: Manifest, unpacker: Unpacker): Listed[] {
  const trees = new Map<string, Listed>();
  for (const log of logs) {
    const tree = (log.from && trees.get(log.from.parent)) ?? [];
    tree.push(log);
    trees.set(log.id, tree);
  }
  const batches: Listed[] = [[]];
  let bytes = 0;
  for (const tree of new Set(trees.values())) {
    checkLimit(
      "events",
      tree.reduce((sum, { from }) => sum + (from?.at ?? 0), 0),
    );
    if (bytes > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    for (const log of tree) {
      batches.at(-1)?.push(log);
      bytes += unpacker.fileSize(logPath(log.id)) ?? 0;
    }
  }
  return kind === "conversation" ? [logs] : batches;
}

async function readLogs(
  unpacker: Unpacker,
  listed: Listed,
  format: number,
): Promise<ArchivedLog[]> {
  const logs = new Map<string, ArchivedLog>();
  for (const { sha256, ...log } of listed) {
    const path = logPath(log.id);
    const shared = log.from?.at ?? 0;
    const whole = (log.from && logs.get(log.from.parent)?.whole.slice(0, shared)) ?? [];
    const bytes = await unpacker.readFile(path, sha256);
    await unpacker.checking(path, () => {
      if (whole.length < shared) throw new Error("the events that it was forked from are missing");
      if (bytes.at(-1) !== NEWLINE) throw new Error("it is empty or cut short");
    });
    for (let start = 0; start < bytes.length; ) {
      const line = bytes.subarray(start, bytes.indexOf(NEWLINE, start));
      start += line.length + 1;
      await unpacker.checking(`${path}, event ${whole.length + 1}`, () =>
        whole.push(checkedEvent(parse(line), format, whole)),
      );
    }
    logs.set(log.id, { ...log, whole, events: whole.slice(shared) });
  }
  return [...logs.values()];
}

async function readRecords(unpacker: Unpacker, manifest: Manifest): Promise<Map<string, unknown>> {
  const records = new Map<string, unknown>();
  for (const [name, sha256] of Object.entries(manifest.records)) {
    await unpacker.checking(recordPath(name), async () => {
      const value = parse(await unpacker.readFile(recordPath(name), sha256));
      const kind = RECORD_KINDS.find((each) => each.name === name);
      records.set(name, kind?.schema.parse(value) ?? value);
    });
  }
  return records;
}

function checkedManifest(value: unknown, only?: "conversation"): Manifest {
  // First, since a newer manifest may have any other shape.
  const { format } = manifestSchema.pick({ format: true }).parse(value);
  if (format > FORMAT_VERSION) {
    throw new Failure(
      "newer_format",
      `A newer version of Fumehood made this archive: its format is ${format}, and this version reads up to ${FORMAT_VERSION}. Update Fumehood, then try again.`,
    );
  }
  const manifest = manifestSchema.parse(value);
  const { kind, logs } = manifest;
  if (only && kind !== only)
    throw new Failure("is_backup", "This is a backup, not one conversation. Use restore for it.");
  if (new Set(logs.map(({ id }) => id)).size < logs.length)
    throw new Error("a log is listed twice");
  const [first, ...children] = logs;
  const keys = new Set(children.flatMap(({ listed }) => listed?.key || []));
  if (kind === "conversation" && !(first?.listed && keys.size === children.length))
    throw new Error("it does not list exactly one conversation, and each child once");
  return manifest;
}

function checkedEvent(
  value: unknown,
  format: number,
  log: readonly ConversationEvent[],
): ConversationEvent {
  if (!isJsonObject(value)) throw new Error("it is not an object");
  if (isDeeper(value, MAX_NESTING)) throw new Error(`it nests more than ${MAX_NESTING} deep`);
  const event: unknown = portable(migrateEvent(value, format));
  checkNextEvent(event, log);
  // Marked in the log itself, so that no fork or rewind can start one either.
  return event.type === "processor_installed" || event.type === "processor_switched"
    ? { ...event, inert: true }
    : event;
}
