import type { FileChanges } from "../workspace/files";

export interface Limits {
  timeMs?: number;
  memoryBytes?: number;
  outputBytes?: number;
}

/** What code reaches as `await host.NAME(input)`. Inputs and results are JSON. */
export type HostFunctions = Record<string, (input: unknown) => unknown>;

export interface SandboxProvider {
  name: string;
  /** What people see in place of the name. */
  label?: string;
  /** Tells the model what is there. */
  description: string;
  shellDescription?: string;
  network: boolean;
  /** Rejects, naming the cause, when the sandbox cannot start. */
  create(options?: { host?: HostFunctions }): Promise<Sandbox>;
}

/** `files` are applied first, and stay. */
export type Work = ({ code: string } | { command: string }) & {
  files?: FileChanges;
  shell?: ShellState;
};

export interface ShellState {
  cwd: string;
  env: Record<string, string>;
}

export interface RunOptions {
  signal?: AbortSignal;
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

export interface Sandbox {
  run(work: Work, options?: RunOptions): Promise<RunResult>;
  delete(): Promise<void>;
  /** Holds the time limit while a person decides on a host call, until the result is called. */
  pauseClock?(): () => void;
}

/** A failure of the guest is a result, not a rejection. */
export interface RunResult {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** What the run changed. A run that fails keeps its changes; one that is stopped does not. */
  files: FileChanges;
  fresh?: boolean;
  shell?: ShellState;
  stoppedBy?: "time" | "memory" | "output" | "abort";
}
