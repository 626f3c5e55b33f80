import { Failure } from "../base/failure";
import { Hold } from "../base/hold";
import { Listeners } from "../base/listeners";
import type { Hash } from "../log/events";
import { openDatabase, storageFailure, write } from "./database";
import { ImageCache } from "./images";
import { imagesInDatabase } from "./images-in-database";
import { memoryInDatabase, vectorsInDatabase } from "./memory-in-database";
import { objectReader } from "./object-reader";
import type { Objects, Storage } from "./storage";
import { addLogs, deleteLog, readLog } from "./stored-logs";

/** More in one transaction freezes the page and holds up other conversations. */
const OBJECTS_PER_TRANSACTION = 250;

const SMALL_CHANGE_BYTES = 256 * 1024;

/** Long enough for another tab's write, too short to wait out its turn. */
const LOCK_WAIT_MS = 3000;

export async function indexedDbStorage(name: string, maxImageBytes?: number): Promise<Storage> {
  const onLost = new Listeners();
  const database = await openDatabase(name, () => onLost.emit());
  const images = new ImageCache(imagesInDatabase(database), maxImageBytes);
  const readObject = objectReader(database);
  const objectsLock = `fumehood:${name}:objects`;
  const lockOf = (id: string): string => `fumehood:${name}:conversation:${id}`;
  let tabs: BroadcastChannel | undefined = new BroadcastChannel(`fumehood:${name}`);

  // Asking for a shared lock again, behind a waiting collector, would wait for ever.
  const writing = new Hold(() => acquire(objectsLock, { mode: "shared" }));

  /** Images are only a cache, so on a full disk they make way. */
  async function withRoom(save: () => Promise<void>): Promise<void> {
    try {
      await save();
    } catch (error) {
      const isFull = error instanceof Failure && error.code === "storage_full";
      if (!isFull || !(await images.makeWay())) throw error;
      await save();
    }
  }

  async function putObjects(objects: Objects): Promise<void> {
    const waiting = [...objects];
    while (waiting.length > 0) {
      const batch = waiting.splice(0, OBJECTS_PER_TRANSACTION);
      await withRoom(() =>
        write(database, ["objects"], ({ store }) =>
          Promise.all(batch.map(([hash, bytes]) => store.put(bytes, hash))),
        ),
      );
    }
  }

  function afterObjects(objects: Objects, addEvents: () => Promise<void>): Promise<void> {
    if (objects.size === 0) return withRoom(addEvents);
    return writing.during(() => putObjects(objects).then(() => withRoom(addEvents)));
  }

  /** Without this, a database that another tab has closed fails in the browser's words. */
  async function read<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      throw storageFailure(error);
    }
  }

  async function pointedTo(field: "snapshot" | "fullOutput" | "image"): Promise<Hash[]> {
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
    addConversations: (logs, objects) => afterObjects(objects, () => addLogs(database, logs)),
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
    tellTabs: (message) => tabs?.postMessage(message),
    onTabMessage: (listener) => tabs?.addEventListener("message", ({ data }) => listener(data)),

    readEvents: (id, after) => read(() => readLog(database, id, after)),
    append(id, events, objects) {
      const add = (along: Objects): Promise<void> =>
        write(database, along.size > 0 ? ["events", "objects"] : ["events"], (transaction) => {
          const written = Promise.all([
            ...[...along].map(([hash, bytes]) =>
              transaction.objectStore("objects").put(bytes, hash),
            ),
            ...events.map((event) => transaction.objectStore("events").add(event, [id, event.seq])),
          ]);
          // Otherwise the commit begins only after every answer has come back to the page.
          transaction.commit();
          return written;
        });
      // A small change shares its event's transaction, which spares it a wait for the disk.
      if (isSmall(objects)) return writing.during(() => withRoom(() => add(objects)));
      return afterObjects(objects, () => add(new Map()));
    },
    putObjects,
    holdCollection: (work) => writing.during(work),
    readObject: (hash) => read(() => readObject(hash)),
    collect: (mark) =>
      navigator.locks.request(objectsLock, async () => {
        const live = await mark({
          snapshots: [...(await pointedTo("snapshot")), ...(await skillFiles())],
          outputs: await pointedTo("fullOutput"),
        });
        const garbage = (await database.getAllKeys("objects")).filter((hash) => !live.has(hash));
        await write(database, ["objects"], ({ store }) =>
          Promise.all(garbage.map((hash) => store.delete(hash))),
        );
        await images.collect(async () => ({
          named: await pointedTo("image"),
          conversations: await database.getAllKeys("conversations"),
        }));
      }),
    images,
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
      tabs?.close();
      tabs = undefined;
    },
  };
}

function isSmall(objects: Objects): boolean {
  if (objects.size === 0 || objects.size > OBJECTS_PER_TRANSACTION) return false;
  return [...objects.values()].reduce((sum, { length }) => sum + length, 0) <= SMALL_CHANGE_BYTES;
}

/** Resolves with the function that releases the lock. */
function acquire(name: string, options: LockOptions): Promise<() => void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, options, () => new Promise<void>(resolve)).catch(reject);
  });
}
