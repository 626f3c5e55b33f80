import type { Sqlite } from "../../../tables/sqlite/sqlite";
import type { Process } from "../worker/execute";
import type { Run } from "../worker/run";

/** What the worker lends to the shell. */
export interface Machine {
  run: Run;
  /** Runs a process in a fresh instance, and gives its exit code. */
  spawn(process: Process): Promise<number>;
  /** What an instance holds after `code`, for later processes to start from. Call it after a `spawn`. */
  prepare(code: string, modules: Process["modules"]): Promise<Process["heap"]>;
  sqlite(): Promise<Sqlite>;
  /** Lent by the worker, so that the shell needs no copy of the compiler. */
  syntaxErrorIn(file: string, text: string): string | undefined;
}
