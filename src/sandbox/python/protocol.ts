// What the page tells the worker. What comes back is untrusted, and is in messages.ts.
import type { Pack } from "../../base/platform";
import type { Change } from "../file-tree";
import type { CaptureTask, RestoreTask } from "../heap-tasks";
import type { HostReply } from "../host-calls";
import type { Program } from "../programs";

export interface RuntimeFiles {
  loader: Blob;
  module: Blob;
  wasm: Blob;
  stdlib: Blob;
  /** The memory of an interpreter that has started and run nothing. Without it, the worker makes one. */
  memory?: Blob;
}

export interface Job {
  task: { code: string } | { program: Program } | CaptureTask | RestoreTask;
  memoryBytes: number;
  outputBytes: number;
  hostNames: string[];
  /** To the workspace. */
  changes: Change[];
  wheels: Pack[];
  /** Why a package may be missing. */
  problems: string[];
}

export type ToWorker =
  | { type: "boot"; files: RuntimeFiles }
  | { type: "job"; job: Job }
  | { type: "host_reply"; reply: HostReply }
  | { type: "wheels"; wheels: Pack[]; problems: string[] }
  | { type: "ping" };

/** The most that is kept of a sandbox's variables. It leaves room in a conversation's share of storage. */
export const MAX_VARIABLE_BYTES: number = 200 * 1024 * 1024;

export const MAX_PICTURES = 8;
