// What a run can call, and what it leaves.
import type { FileChanges } from "../workspace/files";

/** What code reaches as `await host.NAME(input)`. Inputs and results are JSON. */
export type HostFunctions = Record<string, (input: unknown) => unknown>;

/** What a terminal carries from one command to the next. */
export interface ShellState {
  /** Absolute. If it no longer exists, the command starts in the workspace's root. */
  cwd: string;
  env: Record<string, string>;
}

/** @internal Empty folders that were made, with true, or removed. A workspace holds none. */
export type FolderChanges = [path: string, exists: boolean][];

/** A failure of the guest is a result, not a rejection. */
export interface RunResult {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** What the run changed. A run that fails keeps its changes; one that is stopped does not. */
  files: FileChanges;
  /** @internal */
  folders?: FolderChanges;
  /** Those of `files` that are figures which Python drew. */
  pictures?: string[];
  stoppedBy?: "time" | "memory" | "output" | "abort";
  /** True when code began with no variables from earlier runs. */
  fresh?: boolean;
  /** With `images`, the id of the variables that code left. Missing if it was stopped. */
  image?: string;
  /** Where a command left the shell. Missing if it was stopped. */
  shell?: ShellState;
}
