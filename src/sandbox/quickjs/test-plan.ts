// What `runners/` asks of a process that runs tests, and what `guest/runners/` tells it in return.

export const NO_COVERAGE = "Coverage is not measured in this sandbox, so no threshold is checked.";

/** A regular expression, as JSON. */
export type Pattern = [source: string, flags: string];

/** Which snapshots may be written. */
export type Update = "all" | "new" | "none";

export interface Plan {
  root: string;
  setupFiles: string[];
  /** Only tests whose full name matches are run. */
  namePattern?: Pattern;
  timeoutMs: number;
}

/** What jest and vitest have in common. Each file gets a process of its own. */
interface FilePlan extends Plan {
  file: string;
  /** The major version that the project asks for. */
  version: number;
  update: Update;
  snapshotFormat: object;
  serializers: string[];
  fakeTimers: object;
  globals: boolean;
  /** True if `console` is to print nothing. */
  isSilent: boolean;
  /** The methods of `jest` or `vi` to call before each test, such as "clearAllMocks". */
  resets: string[];
  /** Values for global variables. */
  variables: Record<string, unknown>;
}

export interface JestPlan extends FilePlan {
  /** These run before there is a `test` or an `expect`. */
  earlySetupFiles: string[];
  mapper: [pattern: string, targets: string[]][];
  modulePaths: string[];
  /** The folders whose `__mocks__` stand in for packages. */
  roots: string[];
  automock: boolean;
  unmocked: string[];
  /** False if imports are not turned into `require`. */
  transpiles: boolean;
}

export interface VitestPlan extends FilePlan {
  aliases: [find: string | Pattern, replacement: string][];
  hookTimeoutMs: number;
  hookOrder: "stack" | "list" | "parallel";
  concurrent: boolean;
  maxConcurrency: number;
  retry: number;
  allowOnly: boolean;
  ignoresUnhandled: boolean;
  provided: Record<string, unknown>;
}

export interface MochaPlan extends Plan {
  files: string[];
  ui: string;
  retries?: number;
  bail: boolean;
  invert: boolean;
  delay: boolean;
  /** Properties of mocha's runner, such as `checkLeaks`. */
  checks: Record<string, boolean>;
  allowedGlobals: string[];
  /** True if the project has its imports turned into `require`. */
  transpiles: boolean;
}

export interface SettingsSource {
  file: string;
  /** What the runner's package exports as its defaults. */
  defaults?: Record<string, unknown>;
  /** The file's text, if that is JSON5 and no module. */
  json5?: string;
}

export interface Failure {
  message: string;
  stack: string;
  /** Two texts to compare, unless the message does that. */
  expected?: string;
  actual?: string;
}

export type Status = "passed" | "failed" | "skipped" | "todo";
export type SnapshotCounts = Record<
  "failed" | "passed" | "written" | "updated" | "removed" | "obsolete",
  number
>;

export type TestMessage =
  | { type: "test"; file: string; names: string[]; status: Status; failures: Failure[] }
  /** Of no one test. */
  | { type: "error"; file: string; title: string; failures: Failure[] }
  /** From a process with several files: this one has no more tests. */
  | { type: "done"; file: string }
  | { type: "settings"; settings: Record<string, unknown> }
  | { type: "end"; snapshots?: SnapshotCounts };

/** What a file of `node --test` tells in place of printing its summary. */
export interface NodeSummary {
  counts: Record<string, number>;
  failures: string[];
}

export function nodeSummary({ counts, failures }: NodeSummary, durationMs: number): string {
  return [
    ...Object.entries(counts).map(([name, count]) => `ℹ ${name} ${count}`),
    `ℹ duration_ms ${durationMs.toFixed(1)}`,
    ...(failures.length > 0 ? ["\n✖ failing tests:", ...failures] : []),
    "",
  ].join("\n");
}
