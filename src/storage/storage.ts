import { Failure } from "../base/failure";
import type { ConversationEvent, Decision, ErrorInfo, Hash, Origin } from "../log/events";
import type { ChunkList } from "./chunks";
import type { Folders } from "./folders";
import type { Images } from "./heaps";
import type { MemoryStore, VectorStore } from "./memory-records";
import type { PackageCache } from "./packages";

export interface ConversationRecord {
  id: string;
  /** Empty until the first message or a rename. */
  title: string;
  updatedAt: number;
  /** The events up to here came from an archive, so their words may not be this user's. */
  importedUpTo?: number;
  /** It no longer needs the versions of its files from before this event. */
  droppedUpTo?: number;
  /** What its parent's log calls it. That is its id too, unless it was restored from a backup. */
  key?: string;
  /** A subagent or a verifier, which is reached only through its parent. */
  hidden?: true;
  /** Work began in it that has not ended well, and the user has not seen how it did end. */
  unseen?: true;
  /** Whose it is, if not the user's own. It is not in the log, so an export does not carry it. */
  standingAgent?: string;
  /** The server has its true log, and this is a copy. */
  shared?: Shared;
  /** It is shared again if that server lists it while it has this many events. */
  mayRejoin?: { server: string; length: number };
}

export interface Shared {
  /** The identity of the server's account. */
  server: string;
  /** These two name its log there. */
  family: string;
  log: string;
  /** Tells this browser's commits from others'. */
  copy: string;
  /** This copy has at least what the server stored up to there. */
  position: number;
}

export const RULES = ["allow", "ask", "review", "deny"] as const;
export type Rule = (typeof RULES)[number];

export interface StoredRule {
  tool: string;
  rule: Rule;
  /** Of the host tool that was allowed. */
  fingerprint?: string;
  /** The id of the source whose tool it is. */
  source?: string;
}

/** Conversation `id` shares the events of `parent` up to and including `at`. */
export interface Fork {
  id: string;
  parent: string;
  at: number;
}

/** A conversation's own events. Without `listed`, they are kept only for its forks. */
export interface NewLog {
  id: string;
  listed?: Omit<ConversationRecord, "id">;
  from?: Omit<Fork, "id">;
  /** So many of its events outlived its deletion, for its forks. `events` go on from there. */
  kept?: number;
  /** The conversation that it was made from. If that is shared, a fork or a child is too. */
  beside?: string;
  events: readonly ConversationEvent[];
}

export type Objects = ReadonlyMap<Hash, Uint8Array>;

/** What stored events and skills point to. */
export interface Roots {
  snapshots: Hash[];
  outputs: Hash[];
}

/** Hears of each piece of garbage before any is removed. If it throws, none is. */
export type OnGarbage = (bytes: number, done: number, total: number) => void;

/** A piece of what is streaming since the event `start`. */
export interface Delta {
  start: number;
  part: "text" | "reasoning" | "call" | "output";
  text: string;
}

/** What a follower has the writer do. An edit is the difference between two snapshots. */
export type WriterRequest =
  | { type: "say"; text: string }
  | { type: "decide"; request: number; decision: Exclude<Decision, "always"> }
  | {
      type: "edit";
      base?: Hash;
      snapshot: Hash;
      source: Omit<Origin, "filed"> & { background?: true };
    }
  | { type: "stop" | "leave" };

/** "listed" means that the conversation was made, renamed, used or deleted. */
export type ConversationMessage = { id: string } & (
  | { type: "saved" | "listed" | "stop" | "overtaken" }
  | ({ type: "delta" } & Delta)
  | { type: "request"; key: string; request: WriterRequest; by?: string; until?: number }
  | { type: "answer"; key: string; error?: ErrorInfo }
  | { type: "problem"; message: string }
);

/** Without `ids`, any memory record may have changed. */
export type TabMessage =
  | ConversationMessage
  | { type: "memory"; scope?: string; ids?: string[] }
  | { type: "rules" | "server" };

/** A write has been saved for good once its promise resolves. */
export interface Storage {
  /** Tells apart the views that `scoped` gives. */
  readonly scope?: string;
  listConversations(): Promise<ConversationRecord[]>;
  getConversation(id: string): Promise<ConversationRecord | undefined>;
  /** Reads, changes and writes the record in one step. `undefined` writes nothing. */
  updateConversation(
    id: string,
    update: (record: ConversationRecord | undefined) => ConversationRecord | undefined,
  ): Promise<void>;
  /** Saves all of them or none, and never before the objects. A parent comes before its forks. */
  addConversations(logs: readonly NewLog[], objects: Objects): Promise<void>;
  /** Keeps only the events that its forks need. It works on a full disk. */
  deleteConversation(id: string): Promise<void>;
  listForks(): Promise<Fork[]>;
  /** Makes the caller the conversation's only writer, across tabs, until it calls the result. */
  lock(id: string): Promise<() => void>;
  isLocked(id: string): Promise<boolean>;
  untilUnlocked(id: string): Promise<void>;
  /** Reaches every other playground on the same data. */
  tellTabs(message: TabMessage): void;
  onTabMessage(listener: (message: TabMessage) => void): void;

  /** Includes those that a fork shares with its ancestors. */
  readEvents(id: string, after: number): Promise<ConversationEvent[]>;
  /** Saves all of the events or none, and never before the objects. */
  append(id: string, events: readonly ConversationEvent[], objects: Objects): Promise<void>;
  readObject(hash: Hash): Promise<Uint8Array | undefined>;
  /** Undefined unless the object is stored in chunks, each of which `readObject` can read. */
  readChunkList(hash: Hash): Promise<ChunkList | undefined>;
  /** Those that are not stored. */
  missingObjects(hashes: Hash[]): Promise<Hash[]>;
  /** Only under `pauseCollection`: until an event points to them, these objects are garbage. */
  putObjects(objects: Objects): Promise<void>;
  pauseCollection<T>(work: () => Promise<T>): Promise<T>;
  /** Removes every object that `mark` does not reach, and every heap snapshot that no event names. */
  collect(mark: (roots: Roots) => Promise<ReadonlySet<Hash>>, onGarbage?: OnGarbage): Promise<void>;

  readonly heaps: Images;
  readonly packages: PackageCache;
  readonly folders: Folders;
  readonly memory: MemoryStore;
  readonly vectors: VectorStore;

  /** The keys of what is typed and not yet sent or saved. `draft-keys.ts` makes them. */
  listDrafts(): Promise<string[]>;
  getDraft(key: string): Promise<string>;
  /** The empty text stores nothing. */
  setDraft(key: string, text: string): Promise<void>;

  /** The user's rules for tools, by name. */
  listRules(): Promise<StoredRule[]>;
  writeRules(rules: readonly StoredRule[], removed: readonly string[]): Promise<void>;

  /** Empties every store. It works on a full disk. */
  erase(): Promise<void>;
  /** The browser cleared the data, or a newer version in another tab took it over. */
  onLost(listener: () => void): () => void;
  close(): void;
}

export const noConversation = (id: string): Failure =>
  new Failure("not_found", `There is no conversation ${id}. It may have been deleted.`);
