import type { BashExecResult } from "just-bash/browser";
import type { ShellState } from "../../sandbox";
import type { Process } from "../worker/execute";
import type { Run } from "../worker/run";

/** What the worker lends to the shell. */
export interface Machine {
  run: Run;
  /** Runs a process in a fresh instance, and gives its exit code. */
  spawn(process: Process): Promise<number>;
  /** Lent by the worker, so that the shell needs no copy of the compiler. */
  syntaxErrorIn(file: string, text: string): string | undefined;
}

export interface ScriptOptions extends ShellState {
  /** True if the script's output is the run's own. */
  live: boolean;
  /** How many scripts it runs inside. */
  depth: number;
  /** One character a byte. */
  stdin?: string;
  signal?: AbortSignal;
}

/** Runs a script in a shell of its own, over the same files. */
export type RunScript = (script: string, options: ScriptOptions) => Promise<BashExecResult>;
