import type { Queue } from "../base/queue";
import type { ModelOptions } from "../models/model";
import type { Packages } from "../packages/packages";
import type { Background } from "../sandbox/background";
import type { RunOptions, RunResult, Work } from "../sandbox/sandbox";
import type { Snapshot } from "../workspace/snapshot";
import type { SharedBudget } from "./budget";
import type { LoopHooks } from "./hooks";
import type { Journal } from "./journal";
import type { Live } from "./live";
import type { ConversationImages } from "./model/images";
import type { KnownModels } from "./model/known-models";
import type { Settings } from "./settings";
import type { Rules } from "./tools/rules";
import type { Toolbox, Tools } from "./tools/toolbox";

/** What the loop has at hand to carry out one request. */
export interface TurnContext {
  journal: Journal;
  files: TurnFiles;
  sandbox: TurnSandbox;
  /** On the same files. It is used only if the setup has Python. */
  python: TurnSandbox;
  live: Live;
  models: KnownModels;
  images: ConversationImages;
  toolbox: Toolbox;
  rules: Rules;
  setup: Settings;
  extensions: readonly LoopHooks<this>[];
  budget: SharedBudget;
  /** The user is asked one question at a time, so that an answer can settle those behind it. */
  questions: Queue;
  model(): ModelOptions;
  tools(): Tools;
  /** Other turns are doing the same work, and only one turn's result will be kept. */
  isTentative: boolean;
  signal: AbortSignal;
}

export interface TurnFiles {
  /** Includes changes that are still being saved. */
  latest: Snapshot;
  packages: Packages;
  /** No other edit lands between `work` getting the latest files and appending its own. */
  exclusively<T>(work: (files: Snapshot) => Promise<T>): Promise<T>;
  /** The whole of a tool's output, if `path` names one. */
  savedOutput(path: string): Promise<string | undefined>;
}

export interface Run extends RunOptions {
  work: Work;
  /** The files to run on. The workspace by default. */
  files?: Snapshot;
  callHost?(name: string, input: unknown): Promise<unknown>;
  signal: AbortSignal;
}

export interface TurnSandbox {
  /** `before` is the workspace that the run began with. */
  run(run: Run): Promise<RunResult & { before: Snapshot }>;
  /** Tells it that the workspace now has the last run's changes. */
  resultLogged(): void;
  /** Starts the sandbox if need be, and from then on keeps its files in sync with the workspace. */
  openBackground(): Promise<Background>;
  /** Saves what jobs and terminals wrote, and sends them the workspace's changes. Never rejects. */
  sync(): Promise<void>;
  /** Keeps a person's time to decide out of a run's time limit. Gives a function that resumes it. */
  pauseClock(): () => void;
}
