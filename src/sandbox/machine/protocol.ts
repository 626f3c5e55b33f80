// The page sends a supervisor files, and the supervisor answers on its terminal. That rewrites line
// endings, and each chunk may be decoded alone. Lines of base64 survive both.
import type { HostCall, HostReply } from "../host-calls";

/** In the machine's root, beside the sandboxes' folders. */
export const SUPERVISOR_FILE = "supervisor.cjs";
export const PRELOAD_FILE = "preload.cjs";
export const MAIL_FOLDER = ".mail";

export const letterPath = (box: string, number: number): string => `${box}-${number}`;

/** Variables of the environment: a supervisor's `Setup` as JSON, and the mailbox of a run's code. */
export const SETUP_VARIABLE = "FUMEHOOD_SETUP";
export const MAIL_VARIABLE = "FUMEHOOD_MAIL";

export interface Traits {
  shell: string;
  /** A run can have a process group, and be killed with it. */
  hasGroups: boolean;
  /** The names of folders that the scan passes by. */
  unsaved: string[];
}

export type Setup = Traits & { box: string };

/** In the sandbox's folder, so that its imports resolve there. It is gone before the code starts. */
export const CODE_FILE = ".fumehood-code.mjs";

export const MESSAGE_PREFIX = "@fumehood ";

export type ToSupervisor =
  | { type: "run"; command?: string; outputBytes: number }
  | { type: "kill" }
  | { type: "host_reply"; reply: HostReply }
  /** `touched` were written by the page, so they are reported whatever the last scan found. */
  | { type: "scan"; touched: string[] };

/**
 * A hash, or why the file cannot be saved, or null if it is gone. `unseen` means that it was written
 * after an earlier supervisor's last scan.
 */
export type Scanned = { hash: string; size: number; unseen?: boolean } | { problem: string } | null;

export type FromSupervisor =
  | { type: "ready" }
  | { type: "output"; stream: "stdout" | "stderr"; text: string }
  | ({ type: "host_call" } & HostCall)
  /** With `leftBehind`, some of the run's processes will end only with the supervisor. */
  | { type: "exit"; exitCode: number; leftBehind?: boolean }
  | { type: "killed"; leftBehind?: boolean }
  | { type: "scanned"; files: [path: string, Scanned][] };
