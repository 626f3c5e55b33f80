import type { ConversationEvent, Hash } from "../log/events";

export interface ConversationRecord {
  id: string;
  /** Empty until the first message or a rename. */
  title: string;
  updatedAt: number;
}

export type Objects = ReadonlyMap<Hash, Uint8Array>;

/** What stored events point to. */
export interface Roots {
  snapshots: Hash[];
  outputs: Hash[];
}

/** A piece of what is streaming since the event `start`. */
export interface Delta {
  start: number;
  part: "text" | "reasoning" | "call" | "output";
  text: string;
}

/** "listed" means that the conversation was made, renamed, used or deleted. */
export type TabMessage = { id: string } & (
  | { type: "saved" | "listed" | "stop" }
  | ({ type: "delta" } & Delta)
);

/** A write has been saved for good once its promise resolves. */
export interface Storage {
  listConversations(): Promise<ConversationRecord[]>;
  getConversation(id: string): Promise<ConversationRecord | undefined>;
  /** Reads, changes and writes the record in one step. `undefined` writes nothing. */
  updateConversation(
    id: string,
    update: (record: ConversationRecord | undefined) => ConversationRecord | undefined,
  ): Promise<void>;
  deleteConversation(id: string): Promise<void>;
  /** Makes the caller the conversation's only writer, across tabs, until it calls the result. */
  lock(id: string): Promise<() => void>;
  isLocked(id: string): Promise<boolean>;
  untilUnlocked(id: string): Promise<void>;
  /** Reaches every other playground on the same data. */
  tellTabs(message: TabMessage): void;
  onTabMessage(listener: (message: TabMessage) => void): void;

  readEvents(id: string, after: number): Promise<ConversationEvent[]>;
  /** Saves all of the events or none, and never before the objects. */
  append(id: string, events: readonly ConversationEvent[], objects: Objects): Promise<void>;
  readObject(hash: Hash): Promise<Uint8Array | undefined>;
  /** Only under `holdCollection`: until an event points to them, these objects are garbage. */
  putObjects(objects: Objects): Promise<void>;
  holdCollection<T>(work: () => Promise<T>): Promise<T>;
  /** Removes every object that `mark` does not reach. */
  collect(mark: (roots: Roots) => Promise<ReadonlySet<Hash>>): Promise<void>;

  /** The tools that the user always allows. */
  listGrants(): Promise<string[]>;
  setGrant(tool: string, granted: boolean): Promise<void>;

  close(): void;
}
