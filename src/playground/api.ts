// The public interface. Whatever is added here is supported for good.
// The published declarations leave out each member that is tagged as internal.

import type {
  AgentOptions,
  ConfigureOptions,
  CreateOptions,
  Files,
  MergeOptions,
  Question,
  SendOptions,
  Snapshots,
  Status,
} from "../conversation/api";
import type { EvalsApi } from "../features/evals/api";
import type { FolderApi } from "../features/folder/api";
import type { GoalsApi } from "../features/goals/api";
import type { MeaningOptions, MemoryApi } from "../features/memory/api";
import type { NewProcessor, ProcessorsApi } from "../features/processors/api";
import type {
  EmitOptions,
  InboxApi,
  Spending,
  StandingAgentOptions,
} from "../features/standing/api";
import type { TraceOptions } from "../features/trace/api";
import type { Outcome } from "../log/events";
import type { Sync } from "../sync/api";
import type { ConversationEvent } from "./public-events";

export interface PlaygroundOptions extends AgentOptions {
  /** Names the IndexedDB database. Without it nothing is stored. */
  storageKey?: string;
  /** A server that shares conversations, from `nats()`. */
  sync?: Sync;
  /** @internal A shared conversation belongs to the standing agent that the server names. */
  runsAgents?: boolean;
  /** Downloads a small model, so that memory is searched by meaning as well as by keyword. */
  searchByMeaning?: boolean | MeaningOptions;
  /** Named agents, each with its own instructions, tools, memory and triggers. */
  standingAgents?: StandingAgentOptions[];
  /** A trigger has begun this conversation, in this tab. For a heartbeat, once it has something to say. */
  onTriggered?: (conversation: Conversation) => void;
}

export interface StandingAgent {
  /** Its own. No other agent reads it, and it reads no other. */
  readonly memory: MemoryApi;
  create(options?: CreateOptions): Promise<Conversation>;
  spending(): Promise<Spending>;
  /** Removes its conversations, memory and rules, and the firings that have not run. */
  erase(): Promise<void>;
}

/** What one conversation takes. What it shares with another counts for both. */
export interface StorageUse {
  bytes: number;
  /** How many of those only earlier versions of its files take. */
  oldVersions: number;
}

export interface Playground {
  readonly memory: MemoryApi;
  readonly evals: EvalsApi;
  readonly inbox: InboxApi;
  /** Throws unless `standingAgents` has one of that name. */
  standingAgent(name: string): StandingAgent;
  /** Fires the triggers of that name with `data`, which is JSON. Once saved, it says whether the event was new. */
  emit(name: string, data?: unknown, options?: EmitOptions): Promise<boolean>;
  create(options?: CreateOptions): Promise<Conversation>;
  open(id: string): Promise<Conversation>;
  /** The most recently used comes first. */
  list(): Promise<{ id: string; title: string; standingAgent?: string; shared?: boolean }[]>;
  /** Resolves once `sync` has connected, or rejects with the reason. */
  checkServer(): Promise<{ canWrite: boolean }>;
  rename(id: string, title: string): Promise<void>;
  delete(id: string): Promise<void>;
  /** Adds the conversation that `export()` packed. A damaged archive changes nothing. */
  import(archive: Uint8Array | Blob): Promise<Conversation>;
  /** Every conversation and draft, memory and cases, as one archive. */
  backup(): Promise<Uint8Array>;
  /** The same, a part at a time, so it need not fit in memory. It closes the stream. */
  backupTo(stream: WritableStream<Uint8Array>): Promise<void>;
  /** Adds the conversations that are not here already, and lists them. It overwrites nothing. */
  restore(backup: Uint8Array | Blob): Promise<{ id: string; title: string }[]>;
  storageUse(id: string): Promise<StorageUse>;
  /** Keeps its present files and named snapshots. Gives the bytes that it freed. */
  dropOldVersions(id: string): Promise<number>;
  /** Stops every turn, in other tabs too, and removes all that is stored. */
  erase(): Promise<void>;
  /** Stops every turn, and frees the sandboxes and the database. */
  close(): Promise<void>;
}

export interface Conversation extends GoalsApi {
  readonly id: string;
  /** The name of the one that it belongs to, if any. */
  readonly standingAgent: string | undefined;
  readonly status: Status;
  readonly shared: boolean;
  /** The calls that wait for approval, whoever runs the turn. */
  readonly questions: Question[];
  readonly files: Files;
  readonly snapshots: Snapshots<Conversation>;
  readonly folder: FolderApi;
  readonly processors: ProcessorsApi;
  /** During a turn, steers it and resolves with its outcome. Rejects if the message was not saved. */
  send(text: string, options?: SendOptions): Promise<Outcome>;
  stop(): Promise<void>;
  /** Of all the answers to one question, anywhere, only one resolves. */
  answer(id: string, allow: boolean): Promise<void>;
  /** Puts it on the server, with its files, forks and children, and turns its memory off. */
  share(): Promise<void>;
  /** Takes it off the server, with all that was shared with it, and keeps them here. */
  unshare(): Promise<void>;
  /** Leaves the turn to a runner, once the call in progress has ended. */
  continueOnRunner(): Promise<void>;
  /** Continues an interrupted turn or a paused goal. Otherwise gives the last outcome. */
  resume(): Promise<Outcome>;
  events(): Promise<readonly ConversationEvent[]>;
  /** Each event once it is saved. With `after`, first those whose `seq` is greater. */
  subscribe(listener: (event: ConversationEvent) => void, options?: { after?: number }): () => void;
  onText(listener: (delta: string) => void): () => void;
  configure(options: ConfigureOptions): Promise<void>;
  /** It reduces the log so far, and acts on later events. A new agent waits for the turn's end. */
  installProcessor(processor: NewProcessor): Promise<void>;
  /** Has the model summarize all but the last step, once any running turn has ended. */
  compact(): Promise<void>;
  /** A new conversation that goes on from just after event `at`. The end by default. */
  fork(options?: { at?: number }): Promise<Conversation>;
  /** Goes back to just after that event. It erases nothing, so another rewind undoes it. */
  rewind(options: { to: number }): Promise<void>;
  /** Takes in a relative's file changes. If it reports conflicts, it has changed nothing. */
  merge(other: Conversation, options?: MergeOptions): Promise<{ conflicts: string[] }>;
  /** The whole log and every version of the files, as a zip that `import()` takes. */
  export(): Promise<Uint8Array>;
  /** The same, a part at a time, so it need not fit in memory. It closes the stream. */
  exportTo(stream: WritableStream<Uint8Array>): Promise<void>;
  /** A trace for each turn or goal, as OpenTelemetry's OTLP JSON. */
  exportTrace(options?: TraceOptions): Promise<string>;
}
