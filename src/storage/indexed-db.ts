import { unwrap } from "idb";
import { Failure } from "../base/failure";
import { Listeners } from "../base/listeners";
import { SharedLock } from "../base/shared-lock";
import type { Hash } from "../log/events";
import { openDatabase, storageFailure, write } from "./database";
import { foldersIn } from "./folders";
import { HeapCache } from "./heaps";
import { heapsInDatabase } from "./heaps-in-database";
import { memoryInDatabase, vectorsInDatabase } from "./memory-in-database";
import { objectReader } from "./object-reader";
import {
  batchesOf,
  missingObjects,
  OBJECT_STORES,
  type ObjectRecord,
  RECORDS_AT_ONCE,
  recordsOf,
  sweep,
} from "./objects-in-database";
import { packagesInDatabase } from "./packages-in-database";
import type { Objects, Storage } from "./storage";
import { addLogs, deleteLog, readLog } from "./stored-logs";
import { TabChannel } from "./tab-channel";

const SMALL_CHANGE_BYTES = 256 * 1024;
const PARTS = 8;

/** Long enough for another tab's write, too short to wait out its turn. */
const LOCK_WAIT_MS = 3000;

export async function indexedDbStorage(name: string, maxHeapBytes?: number): Promise<Storage> {
  const onLost = new Listeners();
  const database = await openDatabase(name, () => onLost.emit());
  const heaps = new HeapCache(heapsInDatabase(database), maxHeapBytes);
  const { readObject, readChunkList } = objectReader(database);
  const objectsLock = `fumehood:${name}:objects`;
  const lockOf = (id: string): string => `fumehood:${name}:conversation:${id}`;
  const tabs = new TabChannel(`fumehood:${name}`);

  // Asking for a shared lock again, behind a waiting collector, would wait for ever.
  const writing = new SharedLock(() => acquire(objectsLock, { mode: "shared" }));

  /** Heap snapshots are only a cache, so on a full disk they make way. */
  async function withRoom(save: () => Promise<void>): Promise<void> {
    try {
      await save();
    } catch (error) {
      const isFull = error instanceof Failure && error.code === "storage_full";
      if (!isFull || !(await heaps.makeWay())) throw error;
      await save();
    }
  }

  async function putRecords(records: readonly ObjectRecord[]): Promise<void> {
    // A write that a full disk refuses keeps its space for a while, so a large change goes in parts.
    const count = isSmall(records) ? records.length : Math.ceil(records.length / PARTS);
    for (const batch of batchesOf(records, Math.min(count, RECORDS_AT_ONCE))) {
      await withRoom(() =>
        write(database, OBJECT_STORES, (transaction) =>
          Promise.all(
            batch.map(({ store, hash, bytes }) => transaction.objectStore(store).put(bytes, hash)),
          ),
        ),
      );
    }
  }

  function withRecords(
    objects: Objects,
    save: (records: readonly ObjectRecord[]) => Promise<void>,
  ): Promise<void> {
    if (objects.size === 0) return save([]);
    return writing.during(async () => save(await read(() => recordsOf(database, objects))));
  }

  /** Without this, a database that another tab has closed fails in the browser's words. */
  async function read<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      throw storageFailure(error);
    }
  }

  async function pointedTo(field: "snapshot" | "fullOutput" | "drawn" | "image"): Promise<Hash[]> {
    const hashes: Hash[] = [];
    const index = database.transaction("events").store.index(field);
    for (let at = await index.openKeyCursor(null, "nextunique"); at; at = await at.continue()) {
      hashes.push(at.key);
    }
    return hashes;
  }

  async function skillFiles(): Promise<Hash[]> {
    const skills = await database.getAllFromIndex("memory", "snapshot");
    return skills.flatMap((skill) => ("snapshot" in skill && skill.snapshot) || []);
  }

  return {
    listConversations: () => read(() => database.getAll("conversations")),
    getConversation: (id) => read(() => database.get("conversations", id)),
    updateConversation: (id, update) =>
      write(database, ["conversations"], async ({ store }) => {
        const record = update(await store.get(id));
        if (record) await store.put(record);
      }),
    addConversations: (logs, objects) =>
      withRecords(objects, (records) =>
        putRecords(records).then(() => withRoom(() => addLogs(database, logs))),
      ),
    deleteConversation: (id) => deleteLog(database, id),
    listForks: () => read(() => database.getAll("forks")),
    lock: (id) =>
      acquire(lockOf(id), {
        signal: AbortSignal.timeout(LOCK_WAIT_MS),
      }).catch(() => {
        throw new Failure(
          "busy",
          "This conversation is running in another tab. Stop it, or use it there.",
        );
      }),
    async isLocked(id) {
      const { held = [] } = await navigator.locks.query();
      return held.some((lock) => lock.name === lockOf(id) && lock.mode === "exclusive");
    },
    untilUnlocked: (id) => navigator.locks.request(lockOf(id), { mode: "shared" }, () => {}),
    tellTabs: (message) => tabs.tell(message),
    onTabMessage: (listener) => void tabs.onMessage.add(listener),

    readEvents: (id, after) => read(() => readLog(database, id, after)),
    append(id, events, objects) {
      const add = (along: readonly ObjectRecord[]): Promise<void> =>
        write(
          database,
          ["events", ...new Set(along.map(({ store }) => store))],
          async (transaction) => {
            // Unwrapped, since nothing need hear of each request: one that fails aborts them all.
            const native = unwrap(transaction);
            for (const { store, hash, bytes } of along) native.objectStore(store).put(bytes, hash);
            for (const event of events) native.objectStore("events").add(event, [id, event.seq]);
            // Otherwise the commit begins only after every answer has come back to the page.
            native.commit();
          },
        );
      // A small change shares its event's transaction, which spares it a wait for the disk.
      return withRecords(objects, (records) =>
        isSmall(records)
          ? withRoom(() => add(records))
          : putRecords(records).then(() => withRoom(() => add([]))),
      );
    },
    putObjects: (objects) => withRecords(objects, putRecords),
    pauseCollection: (work) => writing.during(work),
    readObject: (hash) => read(() => readObject(hash)),
    readChunkList: (hash) => read(() => readChunkList(hash)),
    missingObjects: (hashes) => read(() => missingObjects(database, hashes)),
    collect: (mark, onGarbage) =>
      navigator.locks.request(objectsLock, async () => {
        const live = await mark({
          snapshots: [...(await pointedTo("snapshot")), ...(await skillFiles())],
          outputs: [...(await pointedTo("fullOutput")), ...(await pointedTo("drawn"))],
        });
        await sweep(database, live, onGarbage);
        await heaps.collect(async () => ({
          named: await pointedTo("image"),
          conversations: await database.getAllKeys("conversations"),
        }));
      }),
    heaps,
    folders: foldersIn(
      () => read(() => database.getAll("folders")),
      (record) => write(database, ["folders"], ({ store }) => store.put(record)),
    ),
    packages: packagesInDatabase(database),
    memory: memoryInDatabase(database, withRoom),
    vectors: vectorsInDatabase(database),

    listDrafts: () => read(() => database.getAllKeys("drafts")),
    getDraft: async (key) => (await read(() => database.get("drafts", key))) ?? "",
    setDraft: (key, text) =>
      write(database, ["drafts"], (transaction) => {
        const { store } = transaction;
        const written = text === "" ? store.delete(key) : store.put(text, key);
        // The page may be gone before the answer comes back.
        transaction.commit();
        return written;
      }),

    listRules: async () =>
      (await read(() => database.getAll("grants"))).map((each) => ({ rule: "allow", ...each })),
    writeRules: (rules, removed) =>
      write(database, ["grants"], ({ store }) =>
        Promise.all([
          ...rules.map((rule) => store.put(rule)),
          ...removed.map((tool) => store.delete(tool)),
        ]),
      ),

    erase() {
      const names = [...database.objectStoreNames];
      return navigator.locks.request(objectsLock, () =>
        write(database, names, (transaction) =>
          Promise.all(names.map((store) => transaction.objectStore(store).clear())),
        ),
      );
    },
    onLost: onLost.add,
    close() {
      database.close();
      tabs.close();
    },
  };
}

const isSmall = (records: readonly ObjectRecord[]): boolean =>
  records.length <= RECORDS_AT_ONCE &&
  records.reduce((sum, { bytes }) => sum + bytes.length, 0) <= SMALL_CHANGE_BYTES;

/** Resolves with the function that releases the lock. */
function acquire(name: string, options: LockOptions): Promise<() => void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, options, () => new Promise<void>(resolve)).catch(reject);
  });
}
