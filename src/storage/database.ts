import {
  type DBSchema,
  type IDBPDatabase,
  type IDBPTransaction,
  openDB,
  type StoreNames,
} from "idb";
import { Failure, messageOf } from "../base/failure";
import type { ConversationEvent, Hash } from "../log/events";
import type { ConversationRecord } from "./storage";

/** Covers the stores, the events and the workspace's trees. Raise it only with a migration. */
export const FORMAT_VERSION = 1;

interface Schema extends DBSchema {
  conversations: { key: string; value: ConversationRecord };
  events: {
    key: [conversation: string, seq: number];
    value: ConversationEvent;
    indexes: { snapshot: Hash; fullOutput: Hash };
  };
  objects: { key: Hash; value: Uint8Array };
  grants: { key: string; value: { tool: string } };
}

export type Database = IDBPDatabase<Schema>;

export async function openDatabase(name: string): Promise<Database> {
  const database: Database = await openDB<Schema>(name, FORMAT_VERSION, {
    upgrade(empty) {
      empty.createObjectStore("conversations", { keyPath: "id" });
      empty.createObjectStore("objects");
      empty.createObjectStore("grants", { keyPath: "tool" });
      const events = empty.createObjectStore("events");
      events.createIndex("snapshot", "snapshot");
      events.createIndex("fullOutput", "fullOutput");
    },
    // Otherwise a newer version in another tab would wait for this one for ever.
    blocking: () => database.close(),
  }).catch((error: unknown) => {
    throw storageFailure(error);
  });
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
        if (!transaction.error) transaction.abort();
        throw error;
      }
    };
    await Promise.all([requests(), transaction.done]);
  } catch (error) {
    throw storageFailure(error);
  }
}

const REMEDIES: Record<string, [code: string, message: string]> = {
  QuotaExceededError: [
    "storage_full",
    "The browser's storage is full, so the last change was not saved. Delete a conversation or free some disk space.",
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

function storageFailure(error: unknown): Failure {
  const [code, message] = (error instanceof Error ? REMEDIES[error.name] : undefined) ?? [
    "storage",
    `The browser's storage failed: ${messageOf(error)}`,
  ];
  return new Failure(code, message, { cause: error });
}
