import type { IDBPDatabase, IDBPTransaction } from "idb";

/** An event of whatever format was current when it was written. */
export type OldEvent = Record<string, unknown>;

type Upgrade = IDBPTransaction<unknown, string[], "versionchange">;

/** The way from one format to the next. Once released, it is never edited. */
export interface Migration {
  /** It may await only the transaction's own requests. */
  stores?(database: IDBPDatabase, transaction: Upgrade): void | Promise<void>;
  /** Applied to stored and to imported events alike. It keeps `seq`, and changes only a copy. */
  event?(event: OldEvent): OldEvent;
}

/** The first makes format 1 out of nothing. */
export const MIGRATIONS: readonly Migration[] = [
  {
    stores(database) {
      database.createObjectStore("conversations", { keyPath: "id" });
      database.createObjectStore("forks", { keyPath: "id" }).createIndex("parent", "parent");
      const events = database.createObjectStore("events");
      for (const field of ["snapshot", "fullOutput", "image"]) events.createIndex(field, field);
      database.createObjectStore("objects");
      database.createObjectStore("drafts");
      database.createObjectStore("grants", { keyPath: "tool" });
      database
        .createObjectStore("images", { keyPath: "id" })
        .createIndex("order", ["conversation", "order"]);
      database.createObjectStore("packs");
    },
  },
  {
    stores(database) {
      database.createObjectStore("memory", { keyPath: "id" }).createIndex("snapshot", "snapshot");
      database.createObjectStore("vectors");
    },
  },
  {
    // What is stored whole stays so.
    stores(database, transaction) {
      transaction.objectStore("events").createIndex("drawn", "drawn");
      database.createObjectStore("chunkLists");
      database.createObjectStore("packages", { keyPath: "hash" });
      database.createObjectStore("folders", { keyPath: "id" });
    },
    event: (event) =>
      event.type === "tool_result" &&
      event.output === "This will be remembered if your attempt is the one that is adopted."
        ? { ...event, postponed: true }
        : event,
  },
];

/** Covers the stores, the events, the workspace's trees and archives. */
export const FORMAT_VERSION = MIGRATIONS.length;

const EVENTS_PER_READ = 1000;

export function migrateEvent(event: OldEvent, from: number, migrations = MIGRATIONS): OldEvent {
  return migrations.slice(from).reduce((old, { event: rewrite }) => rewrite?.(old) ?? old, event);
}

/** One transaction holds every step, so a failure or a crash leaves the old format whole. */
export async function migrateDatabase(
  transaction: Upgrade,
  from: number,
  migrations: readonly Migration[],
): Promise<void> {
  for (const { stores, event } of migrations.slice(from)) {
    await stores?.(transaction.db, transaction);
    if (event) await rewriteEvents(transaction, event);
  }
}

async function rewriteEvents(
  transaction: Upgrade,
  rewrite: (event: OldEvent) => OldEvent,
): Promise<void> {
  const store = transaction.objectStore("events");
  for (let rest: IDBKeyRange | null = null; ; ) {
    const keys: IDBValidKey[] = await store.getAllKeys(rest, EVENTS_PER_READ);
    if (keys.length === 0) return;
    const events: OldEvent[] = await store.getAll(rest, EVENTS_PER_READ);
    const rewritten = events.map(rewrite);
    await Promise.all(
      rewritten.map((event, index) => event !== events[index] && store.put(event, keys[index])),
    );
    rest = IDBKeyRange.lowerBound(keys.at(-1), true);
  }
}
