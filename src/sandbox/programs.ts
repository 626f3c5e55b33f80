// How one sandbox's shell runs a program in another, as QuickJS's does Python.
import type { Packages } from "../packages/packages";
import type { Clock } from "./clock";
import type { Change } from "./file-tree";
import type { HostFunctions, RunResult } from "./runs";

export type Stream = "stdout" | "stderr";

export interface Program {
  args: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: Uint8Array<ArrayBuffer>;
  /** All that is in /tmp. */
  temporary: Change[];
}

export interface ProgramRequest extends Program {
  /** The whole workspace. */
  files: Change[];
}

/** A `failure` is the result of the whole run: the program passed a limit, or crashed. */
export type ProgramEnding =
  | {
      exitCode: number;
      changes: Change[];
      temporary: Change[];
      pictures: string[];
      /** How many bytes of its input it left. */
      unread: number;
    }
  | { failure: RunResult };

export interface ProgramContext {
  signal: AbortSignal;
  clock: Clock;
  host: HostFunctions;
  packages?: Packages;
  onPrint(stream: Stream, bytes: Uint8Array<ArrayBuffer>): void;
  /** Shown, and no part of the run's result. */
  onProgress(text: string): void;
}

export type RunProgram = (
  request: ProgramRequest,
  context: ProgramContext,
) => Promise<ProgramEnding>;
