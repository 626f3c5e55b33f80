// The public part of evals.
import type { AgentVersion, Budget } from "../../log/events";
import type { ModelOptions } from "../../models/model";
import type { Trial } from "../../storage/eval-records";
import type { FileMap } from "../../workspace/files";

export type { Trial };

/** It needs a message, and a check command or a rubric. */
export interface NewCase {
  name: string;
  /** Gives the files, and whatever else is left out. `at` is the `seq` of a user's message. */
  from?: { conversation: string; at?: number };
  message?: string;
  files?: FileMap;
  checkCommand?: string;
  rubric?: string;
  /** Added once the agent has finished, so it never sees them. */
  checkFiles?: FileMap;
  /** Paths that look like the check's own, but that the task is to change. */
  editable?: string[];
}

export interface ListedCase {
  id: string;
  name: string;
  builtIn: boolean;
}

export interface Variant {
  /** A name is one of the playground's `models`, or else one at its model's server. */
  model?: string | ModelOptions;
  /** They follow the playground's own. */
  instructions?: string;
  /** In place of the playground's. */
  agent?: AgentVersion;
}

export interface EvalOptions {
  /** Ids. */
  cases: string[];
  /** The playground as it is, by default. */
  variants?: Variant[];
  repeats?: number;
  /** Judges every rubric. The playground's model by default. */
  verifier?: string | ModelOptions;
  /** For each trial. The playground's by default. */
  limits?: Budget;
  signal?: AbortSignal;
  onTrial?(trial: Trial): void;
}

export interface EvalsApi {
  save(given: NewCase): Promise<ListedCase>;
  /** The saved cases, oldest first, and then the built-in ones. */
  list(): Promise<ListedCase[]>;
  remove(id: string): Promise<void>;
  /** Gives the trials by case, variant and repeat. Once stopped, it gives those that finished. */
  run(options: EvalOptions): Promise<Trial[]>;
}
