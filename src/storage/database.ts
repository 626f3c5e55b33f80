import {
  type DBSchema,
  type IDBPDatabase,
  type IDBPTransaction,
  openDB,
  type StoreNames,
  unwrap,
  wrap,
} from "idb";
import { Failure, messageOf } from "../base/failure";
import type { ConversationEvent, Hash } from "../log/events";
import type { ChunkList } from "./chunks";
import type { FolderRecord } from "./folders";
import type { HeapRecord, StoredPack } from "./heaps";
import type { MemoryRecord } from "./memory-records";
import { MIGRATIONS, migrateDatabase } from "./migrations";
import type { CachedPackage } from "./packages";
import type { ConversationRecord, Fork, StoredRule } from "./storage";

/** The stores as the last migration leaves them. */
export interface Schema extends DBSchema {
  conversations: { key: string; value: ConversationRecord };
  forks: { key: string; value: Fork; indexes: { parent: string } };
  events: {
    key: [conversation: string, seq: number];
    value: ConversationEvent;
    indexes: { snapshot: Hash; fullOutput: Hash; drawn: Hash; image: string };
  };
  objects: { key: Hash; value: Uint8Array };
  chunkLists: { key: Hash; value: ChunkList };
  drafts: { key: string; value: string };
  /** A record without a rule allows. */
  grants: { key: string; value: Pick<StoredRule, "tool"> & Partial<StoredRule> };
  images: { key: string; value: HeapRecord; indexes: { order: [string, number] } };
  folders: { key: string; value: FolderRecord };
  packages: { key: string; value: CachedPackage };
  packs: { key: string; value: StoredPack };
  memory: { key: string; value: MemoryRecord; indexes: { snapshot: Hash } };
  vectors: { key: [collection: string, key: string]; value: Uint8Array };
}

export type Database = IDBPDatabase<Schema>;

/** A tab that is frozen, or hung, never makes way for an upgrade. */
const OPEN_WAIT_MS = 8000;

export function openDatabase(
  name: string,
  onLost: () => void,
  migrations = MIGRATIONS,
): Promise<Database> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      const advice = "Close the other tabs of this site, then reload. Nothing was lost.";
      reject(new Failure("storage_blocked", `Another tab is holding on to the storage. ${advice}`));
      opening.then(close, () => {});
    }, OPEN_WAIT_MS);
    const close = (database: IDBPDatabase): void => database.close();

    const opening: Promise<IDBPDatabase> = openDB(name, migrations.length, {
      upgrade(_database, from, _to, transaction) {
        clearTimeout(timer);
        Promise.all([migrateDatabase(transaction, from, migrations), transaction.done]).catch(
          (cause: unknown) => {
            const message = `The stored data could not be upgraded, and is as it was: ${messageOf(cause)}`;
            reject(new Failure("upgrade_failed", message, { cause }));
            abort(transaction);
          },
        );
      },
      // Closing lets the writes that have begun finish, and lets the newer version in.
      blocking: () => opening.then(close).then(onLost),
      terminated: onLost,
    });
    opening
      .then(
        (database) => resolve(withQuietEnds(database) as unknown as Database),
        (error: unknown) => reject(storageFailure(error)),
      )
      .finally(() => clearTimeout(timer));
  });
}

/** A read reports its own failure. idb also rejects a promise for its transaction, which nobody awaits. */
function withQuietEnds(database: IDBPDatabase): IDBPDatabase {
  const native = unwrap(database);
  const begin = native.transaction.bind(native);
  native.transaction = (...given) => {
    const transaction = begin(...given);
    wrap(transaction).done.catch(() => {});
    return transaction;
  };
  return database;
}

/** All or nothing, and on disk when it resolves. `work` may await only its own requests. */
export async function write<const Names extends StoreNames<Schema>[]>(
  database: Database,
  stores: Names,
  work: (transaction: IDBPTransaction<Schema, Names, "readwrite">) => Promise<unknown>,
): Promise<void> {
  try {
    const transaction = database.transaction(stores, "readwrite", { durability: "strict" });
    const requests = async (): Promise<void> => {
      try {
        await work(transaction);
      } catch (error) {
        // A throw that is not a request's own failure would let the earlier requests commit.
        abort(transaction);
        // When a transaction fails, its requests say only that it was aborted.
        throw transaction.error ?? error;
      }
    };
    await Promise.all([requests(), transaction.done]);
  } catch (error) {
    throw storageFailure(error);
  }
}

function abort(transaction: { abort(): void }): void {
  try {
    transaction.abort();
  } catch {
    // It is ending already, and this error would hide the reason.
  }
}

const REMEDIES: Record<string, [code: string, message: string]> = {
  QuotaExceededError: [
    "storage_full",
    "The browser's storage is full, so the last change was not saved. Delete a conversation or free some disk space. The browser may take a moment, or a reload, to notice.",
  ],
  VersionError: [
    "newer_format",
    "A newer version of Fumehood saved this data. Reload the page to get that version.",
  ],
  InvalidStateError: [
    "storage_closed",
    "The browser's storage was closed, cleared or upgraded by another tab. Reload the page.",
  ],
};

export function storageFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const [code, message] = (error instanceof Error ? REMEDIES[error.name] : undefined) ?? [
    "storage",
    `The browser's storage failed: ${messageOf(error)}`,
  ];
  return new Failure(code, message, { cause: error });
}
