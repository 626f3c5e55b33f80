import type { Limits } from "../sandbox";
import type { Change } from "./file-tree";

export type Stream = "stdout" | "stderr";
export type Printed = { stream: Stream; text: string };

/** `json` is missing when the function returned undefined. */
export type HostReply = { id: number; json?: string; error?: string };

/** A limit that the worker notices. The page itself notices time and abort. */
export type Excess = "memory" | "printed" | "written";

export interface Job {
  code: string;
  limits: Required<Limits>;
  hostNames: string[];
}

export type ToWorker =
  | { type: "load"; engine: WebAssembly.Module }
  | { type: "forget_files" }
  | { type: "run"; job: Job; changes: Change[] }
  | { type: "host_reply"; reply: HostReply };

export type FromWorker =
  | { type: "ready" }
  | { type: "output"; batch: Printed[] }
  | { type: "host_call"; id: number; name: string; json?: string }
  | { type: "exceeded"; limit: Excess }
  | { type: "done"; exitCode: number; changes: Change[] };
