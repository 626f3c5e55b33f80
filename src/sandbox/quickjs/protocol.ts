import type { HostReply } from "../host-calls";
import type { Limits, ShellState } from "../sandbox";
import type { Change } from "./file-tree";

export type Stream = "stdout" | "stderr";
export type Printed = { stream: Stream; text: string };

export type { HostReply };

/** A limit that the worker notices. The page itself notices time and abort. */
export type Excess = "memory" | "printed" | "piped" | "written";

export interface CommandTask {
  command: string;
  shell?: ShellState;
  /** Where the worker finds the shell's code. */
  shellUrl: string;
}

export interface Job {
  task: { code: string } | CommandTask;
  limits: Required<Limits>;
  hostNames: string[];
}

/** How a run that was not stopped ended. */
export interface Done {
  exitCode: number;
  shell?: ShellState;
  changes: Change[];
  /** The size of the instance that holds the variables, or 0 if there is none. */
  heapBytes: number;
}

export type ToWorker =
  | { type: "load"; engine: WebAssembly.Module }
  | { type: "forget" }
  | { type: "run"; job: Job; changes: Change[] }
  | { type: "host_reply"; reply: HostReply };

export type FromWorker =
  | { type: "ready" }
  | { type: "output"; batch: Printed[] }
  | { type: "host_call"; id: number; name: string; json?: string }
  | { type: "exceeded"; limit: Excess }
  | ({ type: "done" } & Done);
