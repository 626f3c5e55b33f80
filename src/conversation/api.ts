// The public types that a conversation's own code needs. Whatever is added here is supported for good.
import type { AgentVersion, Budget, Placement } from "../log/events";
import type { ModelOptions } from "../models/model";
import type { PackageSources } from "../packages/api";
import type { SandboxProvider } from "../sandbox/sandbox";
import type { Rule } from "../storage/storage";
import type { Approval, ApprovalRequest, HostTool, ToolSource } from "../tools/api";
import type { FileMap } from "../workspace/files";

/** What turns run with. */
export interface AgentOptions {
  model: ModelOptions;
  /** Read when a turn starts. */
  instructions?: string | (() => string | Promise<string>);
  /** The model can call them, and so can its code, as `host.NAME(input)`. */
  tools?: (HostTool | ToolSource)[];
  /** Of built-in and host tools. All by default. */
  allowedTools?: string[];
  /** The first is the default. `[quickjs()]` if left out. */
  sandboxes?: SandboxProvider[];
  /** `python()` adds `run_python`, and `python` in the shell. None by default. */
  python?: SandboxProvider;
  /** Where code may install packages from. Nowhere by default. */
  packages?: PackageSources;
  onApproval?: (request: ApprovalRequest) => Promise<Approval>;
  /** By a tool's name. "*" is for the others that need approval, and is "ask" by default. */
  permissions?: Record<string, Rule>;
  /** Judges the calls that are set to "review". The conversation's own by default. */
  reviewModel?: ModelOptions;
  /** Others that subagents and attempts may use, by a name of your choosing. */
  models?: Record<string, ModelOptions> | string[];
  /** For one turn, or one goal that gives none. Children count. */
  limits?: Budget;
  /** New conversations begin with this version of the agent. */
  agent?: AgentVersion;
}

export interface CreateOptions {
  files?: FileMap;
  /** A provider's name. */
  sandbox?: string;
  /** Narrows the playground's. */
  allowedTools?: string[];
  /** With false, it neither reads memory nor adds to it, and no other conversation can find it. */
  memory?: boolean;
  /** Where the agent runs, seen from its sandbox. "outside" by default. */
  placement?: Placement;
}

/** "waiting" is for an approval. "interrupted" is a turn that was cut off, as by a reload. */
export type Status = "idle" | "running" | "waiting" | "interrupted";

export interface SendOptions {
  attachments?: FileMap;
  signal?: AbortSignal;
}

export interface ConfigureOptions {
  model?: ModelOptions;
  sandbox?: string;
  memory?: boolean;
  placement?: Placement;
}

export interface MergeOptions {
  /** Gives the content for a file that both sides changed. `null` is no file. */
  resolve?(
    conflict: { path: string } & Record<"base" | "ours" | "theirs", Uint8Array | null>,
  ): string | Uint8Array | null | Promise<string | Uint8Array | null>;
}

export interface Snapshots<Conversation> {
  list(): Promise<{ name: string; at: number }[]>;
  /** Names the files as they were just after event `at`. The end by default. */
  save(name: string, options?: { at?: number }): Promise<void>;
  remove(name: string): Promise<void>;
  /** Brings back all of its files, or one. */
  restore(name: string, options?: { path?: string }): Promise<void>;
  /** A new conversation with its files and no messages. */
  start(name: string): Promise<Conversation>;
}

export interface ReadableFiles {
  /** Every file's path, sorted. */
  list(): Promise<string[]>;
  read(path: string): Promise<Uint8Array>;
  readText(path: string): Promise<string>;
}

export interface Files extends ReadableFiles {
  /** As they were just after event `seq`. */
  asOf(seq: number): ReadableFiles;
  write(path: string, data: string | Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
  /** Keeps paths as they are, and replaces files of the same name. `encoding` is that of names that are not UTF-8. */
  importZip(
    archive: Uint8Array,
    options?: { encoding?: string },
  ): Promise<{ skipped: { path: string; reason: string }[]; note?: string }>;
  exportZip(): Promise<Uint8Array>;
}

/** A call that waits for approval. */
export interface Question {
  id: string;
  tool: string;
  input: unknown;
}
