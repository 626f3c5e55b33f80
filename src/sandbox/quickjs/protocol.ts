import type { Mount } from "../../packages/pack";
import type { Image } from "../../storage/heaps";
import type { Change } from "../file-tree";
import type { CaptureTask, RestoreTask } from "../heap-tasks";
import type { HostReply } from "../host-calls";
import type { Stream } from "../programs";
import type { Limits, ShellState } from "../sandbox";
import type { Errand } from "./errands";

export type Printed = { stream: Stream; text: string };

export type { HostReply, Stream };

/** A limit that the worker notices. The page itself notices time and abort. */
export type Excess = "memory" | "printed" | "piped" | "written";

export interface CommandTask {
  command: string;
  shell?: ShellState;
}

/** Where the worker finds the parts that it loads on first use. */
export type PartUrls = Record<
  "archives" | "calculator" | "git" | "jq" | "runners" | "shell" | "sqlite" | "tables",
  string
>;

export interface Job {
  task: { code: string } | CommandTask | CaptureTask | RestoreTask;
  limits: Required<Limits>;
  hostNames: string[];
  keepsHeaps: boolean;
  hasPython: boolean;
  urls: PartUrls;
}

export interface Ending {
  exitCode: number;
  shell?: ShellState;
  image?: Image;
}

/** How a job that was not stopped ended. */
export interface Done extends Ending {
  changes: Change[];
  /** The figures that Python drew. */
  pictures?: string[];
  /** The memory that the variables take, or 0 if there are none. */
  heapBytes: number;
}

export interface Wasm {
  module: WebAssembly.Module;
  /** Tells one build from another. */
  checksum: number;
}

export type ErrandReply =
  | { type: "errand_news"; id: number; news: unknown }
  | { type: "errand_done"; id: number; result: unknown }
  | { type: "errand_failed"; id: number; message: string };

export type ToWorker =
  | { type: "load"; engine: Wasm }
  | { type: "forget" }
  /** `mounts` are left out if the worker has them. */
  | { type: "run"; job: Job; changes: Change[]; mounts?: readonly Mount[] }
  | ErrandReply
  | { type: "host_reply"; reply: HostReply };

export type FromWorker =
  | { type: "ready" }
  | { type: "output"; batch: Printed[] }
  | { type: "host_call"; id: number; name: string; json?: string }
  | { type: "errand"; id: number; errand: Errand }
  | { type: "give_up"; id: number }
  | { type: "exceeded"; limit: Excess }
  | ({ type: "done" } & Done);
