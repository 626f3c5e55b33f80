// The public part of processors.

export interface NewProcessor {
  /** "agent" replaces the built-in one. A name that is in use gets a new version. */
  name: string;
  /** An ES module that exports `initialState`, `reduce` and `afterAppend`. */
  source: string;
}

export interface ListedProcessor {
  name: string;
  /** Oldest first. Only the agent has a `prompt`, and may lack a `source`. */
  versions: { version: number; source?: string; prompt?: string }[];
  /** Missing if it is switched off or paused, or if the built-in agent runs. */
  running?: number;
  /** Why it was paused or rolled back. */
  reason?: string;
}

export interface ProcessorsApi {
  list(): Promise<ListedProcessor[]>;
  /** Runs that version. `null` switches it off, or brings back the built-in agent. */
  use(name: string, version: number | null): Promise<void>;
  /** What the running version makes of the log, as JSON. */
  state(name: string): Promise<unknown>;
}
