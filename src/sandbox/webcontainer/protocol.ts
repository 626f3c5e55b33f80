// The page and a supervisor talk through a terminal, which rewrites line endings and whose client
// decodes each chunk alone. Lines of base64 survive both.
import type { HostCall, HostReply } from "../host-calls";

/** In the container's own folder, beside the sandboxes' folders. */
export const SUPERVISOR_FILE = "supervisor.cjs";
export const PRELOAD_FILE = "preload.cjs";

/** In the sandbox's folder, so that its imports resolve there. It is gone before the code starts. */
export const CODE_FILE = ".fumehood-code.mjs";

export const MESSAGE_PREFIX = "@fumehood ";

export type ToSupervisor =
  | { type: "run"; command?: string; outputBytes: number }
  | { type: "kill" }
  | { type: "host_reply"; reply: HostReply }
  /** `touched` were written by the page, so they are reported whatever the last scan found. */
  | { type: "scan"; touched: string[] };

/** A hash, or why the file cannot be saved, or null if it is gone. */
export type Scanned = { hash: string; size: number } | { problem: string } | null;

export type FromSupervisor =
  | { type: "ready" }
  | { type: "output"; stream: "stdout" | "stderr"; text: string }
  | ({ type: "host_call" } & HostCall)
  | { type: "exit"; exitCode: number }
  /** The run's processes have all let go of its output. */
  | { type: "killed" }
  | { type: "scanned"; files: [path: string, Scanned][] };
