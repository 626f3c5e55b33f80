// What is remembered across conversations. docs/storage.md lists these as part of the format.
import type { Hash, Usage } from "../log/events";
import type { EvalRecord } from "./eval-records";
import type { TriggerRecord } from "./trigger-records";

/** Where an entry came from. Without either field, the user or the application added it. */
export interface Source {
  /** The conversation, and the event in it. */
  at?: { conversation: string; seq: number };
  /** The file, folder or zip that it was imported from. */
  file?: string;
}

interface Entry<Kind extends string> {
  kind: Kind;
  id: string;
  /** Of the last change. */
  time: number;
  source: Source;
  text: string;
}

export type FactRecord = Entry<"fact"> & {
  /** It is pinned: offered in every conversation, relevant or not. */
  always?: true;
  /** Who last wrote or approved its text. Earlier releases did not say, so it may have been the user. */
  author?: "user" | "agent";
};

/** A fact that the user deleted or corrected. It has hashes of the fact's words, and not its text. */
export type RetractionRecord = Omit<Entry<"retraction">, "text"> & { words: number[] };

export type DocumentRecord = Entry<"document"> & { name: string };

/** `text` is its SKILL.md, and `snapshot` has the files beside that. */
export type SkillRecord = Entry<"skill"> & { name: string; description: string; snapshot?: Hash };

/** There is one at most, and its id is its kind. */
export type InstructionsRecord = Entry<"instructions">;

/** The whole new text of a skill or a fact, or with neither, of the standing instructions. */
export type ProposalRecord = Entry<"proposal"> & {
  reason: string;
  skill?: string;
  /** `always` is whether it would be pinned. With an empty `text` it would be forgotten. */
  fact?: { id: string; always: boolean };
};

export interface PassChange {
  before?: FactRecord | ProposalRecord;
  after?: FactRecord | ProposalRecord;
}

/** One consolidation. `text` is the model's own account of it. */
export type PassRecord = Entry<"pass"> & { changes: PassChange[]; usage: Usage; undone?: true };

/** How far consolidation has read: the events of a log by `seq`, or the facts by time. */
export interface CursorRecord {
  kind: "cursor";
  id: string;
  upTo: number;
}

export type MemoryEntry =
  | FactRecord
  | RetractionRecord
  | DocumentRecord
  | SkillRecord
  | InstructionsRecord
  | ProposalRecord
  | PassRecord
  | CursorRecord;

export type MemoryRecord = MemoryEntry | EvalRecord | TriggerRecord;

/** By id. `null` removes. */
export type RecordChanges = ReadonlyMap<string, MemoryRecord | null>;

export interface MemoryStore {
  /** Those that exist, or all whose ids begin with `prefix`. */
  read(ids?: readonly string[], prefix?: string): Promise<MemoryRecord[]>;
  /** Reads those records and writes what `change` gives, in one step. It must not be async. */
  update(
    ids: readonly string[],
    change: (current: ReadonlyMap<string, MemoryRecord>) => RecordChanges,
  ): Promise<void>;
}

/** A cache of embeddings. It may fail, or be emptied, at any time. */
export interface VectorStore {
  read(collection: string): Promise<Map<string, Uint8Array>>;
  write(collection: string, changes: ReadonlyMap<string, Uint8Array | null>): Promise<void>;
}

export const byId = (records: readonly MemoryRecord[]): Map<string, MemoryRecord> =>
  new Map(records.map((record) => [record.id, record]));
