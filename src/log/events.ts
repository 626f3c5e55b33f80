/** A SHA-256, in hex, that names a stored object. */
export type Hash = string;

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** In dollars. Missing unless every call that it counts has a known price. */
  cost?: number;
}

export interface ErrorInfo {
  code: string;
  message: string;
}

export interface Outcome {
  status: "done" | "stopped" | "limit" | "blocked" | "failed";
  text: string;
  usage: Usage;
  error?: ErrorInfo;
}

export interface ToolCall {
  /** Unique in the conversation. */
  callId: string;
  name: string;
  /** An object, or the model's raw text if that was not a JSON object. */
  input: unknown;
}

/** The wire protocols. */
export const APIS = ["chat", "responses", "messages"] as const;
export type Api = (typeof APIS)[number];

export const EFFORTS = ["low", "medium", "high"] as const;
export type Effort = (typeof EFFORTS)[number];

/** Names a model without its key or its full address, which may hold one. */
export interface ModelId {
  name: string;
  host: string;
  api: Api;
}

/** A reserved name that no network resolves, for models whose words are written in advance. */
export const SCRIPTED_HOST = "scripted.invalid";

export const isScripted = ({ host }: { host: string }): boolean => host === SCRIPTED_HOST;

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: object;
}

/** The settings of a request, which each protocol writes in its own way. */
export interface Tuning {
  maxOutputTokens?: number;
  effort?: Effort;
  temperature?: number;
  /** Over Messages: the model decides how long it thinks, or `effort` sets a budget. */
  thinking?: "adaptive" | "budget";
  /** Asks for the prompt to be cached, which Claude does only on request. */
  cache?: boolean;
  /** Keeps a conversation's requests at the machine that has cached them. */
  cacheKey?: string;
}

/** What decides a request to the model, besides the log. An event has only what has changed. */
export interface Sent {
  /** A name stands for the tool as it was in the list before. */
  tools?: (ToolSpec | string)[];
  small?: boolean;
  socket?: boolean;
  /** A checksum of the system prompt, whose first part comes with the program. */
  system?: number;
  /** Images up to this event were left out, as the server had refused them. */
  withheld?: number;
  /** Optional fields that the server had refused. */
  omitted?: string[];
  tuning?: Tuning;
  /** A checksum of whatever can change a prompt before its end. */
  prefix?: number;
  /** Replies before this event go without their echoes, whose signatures no longer hold. */
  echoesFrom?: number;
  /** As the server told it, or 0. */
  window?: number;
}

export interface Reply {
  text: string;
  toolCalls: ToolCall[];
  reasoning?: string;
  /** The model ran out of room before it finished. */
  truncated?: boolean;
  /** The input includes what was read from the cache, and what was written to it. */
  usage: Usage & { cachedTokens?: number; cacheWriteTokens?: number; estimated?: boolean };
  /** Reasoning and signatures, untouched, to be sent back to the model that wrote them. */
  echo?: Echo;
}

type Fields = Record<string, unknown>;
export type Echo = { message: Fields; calls: Fields[] } | { items: Fields[] };

export interface FileChange {
  path: string;
  change: "added" | "modified" | "removed";
  size?: number;
}

/** Carried by every event that changes the workspace. */
export interface WorkspaceChange {
  snapshot: Hash;
  changes: FileChange[];
}

/** Where changed files came from, if they were not edited here. */
export interface Origin {
  imported?: true;
  /** The snapshot's name, or the empty text for a point that has none. */
  restored?: string;
  /** The other conversation's title, and the files that it had. */
  merged?: { title: string; snapshot?: Hash };
  /** The `seq` of a message that was too long for the model, and is now this file. */
  filed?: number;
  /** Set if they were attached to the next message. It lists the images, which go with that. */
  attached?: string[];
}

/** Instructions come from the application, the user, AGENTS.md, and the lists of what can be read. */
export const TOPICS = [
  "application",
  "standing",
  "project",
  "skills",
  "documents",
  "tables",
] as const;
export type Topic = (typeof TOPICS)[number];

/** From here on, the model is shown `summary` in place of the messages before `keepFrom`. */
export interface Compaction {
  summary: string;
  keepFrom: number;
  /** The current turn's messages from before `keepFrom` that stay word for word. */
  words: number[];
  files: { changed: string[]; read: string[] };
  /** The results that are kept are cut to this many characters. */
  clip?: number;
}

export type Decision = "once" | "turn" | "always" | "deny";

export interface Answer {
  decision: Decision;
  /** The call runs with this in place of its own. */
  input?: Record<string, unknown>;
}

export interface Review {
  decision: "allow" | "deny" | "ask";
  reason: string;
  usage?: Usage;
  /** What the question was made from. The log had `upTo` events, and the user's own `rootUpTo`. */
  basis?: {
    upTo: number;
    rootUpTo: number;
    importedUpTo: number;
    window: number;
    description: string;
    checksum: number;
    omitted?: string[];
    tuning?: Tuning;
  };
}

/** What a request for a summary was made from. The log had `upTo` events. */
export interface SummaryBasis {
  upTo: number;
  space: { request: number; room: number };
  thorough: boolean;
  checksum: number;
}

/** How a call ended that has no result of its own. With "unknown", it may have acted outside. */
export const CUT_OFFS = ["stopped", "interrupted", "unknown"] as const;
export type CutOff = (typeof CUT_OFFS)[number];

/** The jobs of the harness's own conversations. */
export type Role = "consolidation" | "review" | "subagent" | "verifier";

export const PLAN_STATUSES = ["pending", "in_progress", "completed"] as const;

export interface PlanStep {
  step: string;
  status: (typeof PLAN_STATUSES)[number];
}

/** A step is one model call. */
export interface Budget {
  steps?: number;
  tokens?: number;
  timeMs?: number;
}

export interface Goal {
  objective: string;
  /** A shell command that exits with 0 once the objective is met. */
  checkCommand?: string;
  /** What a verifier is to confirm. With neither, it judges the objective. */
  rubric?: string;
  /** Files and folders of the check that the agent may change. The rest count as the user has them. */
  editable?: string[];
  attempts?: number;
  /** Names, which the attempts take in turn. */
  models?: string[];
  limits?: Budget;
}

export const PLACEMENTS = ["outside", "inside"] as const;
export type Placement = (typeof PLACEMENTS)[number];

/** The agent's loop and prompt. What is left out is the built-in one. */
export interface AgentVersion {
  source?: string;
  prompt?: string;
}

/** One thing that was tried with a new version of the agent. */
export interface Finding {
  name: string;
  passed: boolean;
  detail?: string;
}

/** On what a module appended. `cause` is the event that it answered. The agent is not named. */
export interface Appended {
  processor?: string;
  cause?: number;
}

/** For whom a host call runs: the user, or a standing agent that has connections of its own. */
export interface Identity {
  actsAs: "user" | "itself";
  /** Missing in the user's own conversations. */
  standingAgent?: string;
}

export const TRIGGER_KINDS = ["schedule", "heartbeat", "event"] as const;

/** In each of these, `request` is the `seq` of the request that the event belongs to. */
export type EventBody =
  /** With a `role`, it is one of the harness's own conversations, and has that prompt. */
  | { type: "configured"; sandbox: string; allowedTools?: string[]; role?: Role; depth?: number }
  /** The topic is "application" if left out. `problems` name what could not be loaded. */
  | { type: "instructions"; text: string; topic?: Topic; problems?: string[] }
  /** `tools` are names with fingerprints. Without them, the source failed, and `notice` says how. */
  | { type: "tools_listed"; source: string; tools?: [string, string][]; notice?: string }
  /** With `withdrawn`, what memory gave before is hidden from the model too. */
  | { type: "memory_set"; on: boolean; withdrawn?: true }
  | { type: "recalled"; facts: { id: string; text: string; time: number }[] }
  | { type: "summary_start"; model: ModelId; basis?: SummaryBasis; sent?: Sent }
  | { type: "summary_error"; error: ErrorInfo; usage?: Reply["usage"]; sent?: Sent }
  | ({ type: "compacted"; usage?: Reply["usage"]; sent?: Sent } & Compaction)
  | ({ type: "files_changed" } & Origin & WorkspaceChange)
  /** With `unavailable`, it could not start. */
  | { type: "sandbox_notice"; text: string; unavailable?: true }
  /** `pictures` are paths in the workspace as it was then. */
  | { type: "user_message"; text: string; pictures?: string[] }
  /** Starts a turn with no new message, after one that did not finish. */
  | { type: "retry" }
  /** Starts an unattended turn. `prompt` is from whoever set the trigger up, and `data` from anyone. */
  | {
      type: "triggered";
      trigger: string;
      kind: (typeof TRIGGER_KINDS)[number];
      prompt: string;
      /** The slot, if it passed with no tab to run it. */
      missed?: number;
      data?: unknown;
    }
  /** An unattended turn stays open, with nothing running, until the user answers a call. */
  | {
      type: "turn_held";
      /** How long the turn has worked, without the time that its tab slept. */
      ms?: number;
    }
  /** An unattended turn goes on, after a hold or a crash. So does one that was cut off while it asked. */
  | { type: "turn_resumed" }
  | ({ type: "model_request"; instructions?: string } & Appended)
  /** One attempt. The model is shown the log up to here. `notice` tells the user of its limits. */
  | { type: "model_start"; request: number; model: ModelId; sent?: Sent; notice?: string }
  /**
   * `text` is what had streamed. With `retryInMs`, another attempt follows. With `usage`, a whole
   * reply came and was not accepted. `correction` is what the model is then told.
   */
  | {
      type: "model_error";
      request: number;
      error: ErrorInfo;
      text: string;
      reasoning?: string;
      retryInMs?: number;
      usage?: Reply["usage"];
      correction?: string;
      sent?: Sent;
    }
  | ({ type: "model_reply"; request: number; model: ModelId; sent?: Sent } & Reply)
  /** `callId` is set when it answers the model, `parent` when running code made the call. */
  | ({
      type: "tool_request";
      name: string;
      input: unknown;
      callId?: string;
      parent?: number;
    } & Appended)
  | { type: "review_start"; request: number; model?: ModelId }
  | ({ type: "review"; request: number } & Review)
  /** A held call has its tool's `fingerprint`. With a `problem`, it was approved and did not run. */
  | {
      type: "approval_request";
      request: number;
      fingerprint?: string;
      problem?: string;
      risk?: string;
    }
  | ({ type: "approval"; request: number } & Answer)
  /** With `outside`, it can have effects that no rewind undoes. A host call has `identity`. */
  | { type: "tool_start"; request: number; sandbox?: string; outside?: true; identity?: Identity }
  /** `fullOutput` holds the whole text when `output` was cut. `image` names the cached variables. */
  | ({
      type: "tool_result";
      request: number;
      output: string;
      failed: boolean;
      cutOff?: CutOff;
      /** An attempt made the call, which is carried out only if that attempt is adopted. */
      postponed?: true;
      fullOutput?: Hash;
      image?: string;
      /** Of the variables in `image`, if they are not JavaScript's. */
      language?: "python";
      pictures?: string[];
      /** An image that the tool drew, and that is no file. `pictures` then has its name alone. */
      drawn?: Hash;
      /** Deferred tools that the model is shown from here on. */
      loaded?: string[];
      plan?: PlanStep[];
    } & Partial<WorkspaceChange>)
  | ({ type: "turn_end"; outcome: Outcome } & Appended)
  /** `key` finds the child's conversation. An attempt or a trial is a fork, just after event `at`. */
  | {
      type: "child_start";
      key: string;
      role: "subagent" | "verifier" | "attempt" | "trial";
      title: string;
      request?: number;
      at?: number;
      model?: string;
    }
  /** A child that is resumed ends again, and `spent` is since the last time. */
  | {
      type: "child_end";
      key: string;
      status: Outcome["status"];
      spent: { steps: number; usage: Usage };
      error?: ErrorInfo;
      effects?: string[];
    }
  | { type: "goal_set"; goal: Goal }
  | { type: "goal_resumed" }
  | { type: "goal_end"; outcome: Outcome; paused?: true }
  | { type: "check_start" }
  /** With `restored`, it passed as it stood, and this is with the user's own version of those files. */
  | { type: "check_result"; exitCode: number; output: string; restored?: string[] }
  /**
   * `touched` are files that the check seems to depend on, and that the agent has changed.
   * An `outdated` one decides nothing: the user changed files while it was being reached.
   */
  | {
      type: "verdict";
      passed: boolean;
      findings: string;
      byRubric?: true;
      touched?: string[];
      /** The tests only import those files. */
      mayBeWork?: true;
      outdated?: true;
    }
  /** `theirs` are the attempt's files, and `text` its last words. With `mixed`, the user's edits joined them. */
  | ({
      type: "adopted";
      key: string;
      title: string;
      verified: boolean;
      mixed?: true;
      text: string;
      conflicts: string[];
      theirs?: Hash;
      touched?: string[];
    } & Partial<WorkspaceChange>)
  /** A fork's first event of its own. `effects` are what its parent did outside from here on. */
  | {
      type: "forked";
      effects?: string[];
      /** Why the server did not take the work, in a fork that was made to keep it. */
      cutOff?: string;
    }
  /** What follows goes on from event `to`. */
  | ({ type: "rewind"; to: number } & Partial<WorkspaceChange>)
  /** `onDisk` is where the folder then differed from the workspace. `branches` is a hash of git's. */
  | {
      type: "folder_synced";
      id: string;
      name: string;
      branches: Hash;
      /** The secrets in git's history that the user has let in. */
      agreed?: string[];
      onDisk: { path: string; file?: { hash: Hash; size: number } }[];
      /** After a write: how many files it changed, and those that it could not. */
      write?: { changed: number; failed: { path: string; reason: string }[] };
    }
  /** Without `at`, the name is removed. */
  | { type: "snapshot_named"; name: string; at?: number }
  /** Its `seq` names the version. An `inert` event came in an archive, and starts nothing. */
  | ({ type: "processor_installed"; name: string; inert?: true } & AgentVersion)
  /** Without `version`, none runs, or the built-in agent does. The harness gives its `reason`. */
  | { type: "processor_switched"; name: string; version?: number; reason?: string; inert?: true }
  | { type: "placed"; placement: Placement; reason?: string }
  /** `diff` is unified. `spent` is what the eval cases took. */
  | {
      type: "agent_tried";
      request: number;
      diff: string;
      findings: Finding[];
      spent: { steps: number; usage: Usage };
    }
  | ({ type: "custom"; name: string; data: unknown } & Appended);

/** "code" is generated code that calls a host tool, or a job or terminal that writes files. */
export type Author = "user" | "agent" | "processor" | "model" | "code" | "harness";

/** On what was done elsewhere. */
export interface Sender {
  /** The name that the person gave, in a shared conversation. */
  by?: string;
  /** @internal The key of a follower's request, so that it is logged once. */
  sentAs?: string;
}

export type ConversationEvent = EventBody &
  Sender & {
    seq: number;
    time: number;
    author: Author;
    /** @internal How much of its time limit the running goal has used. Any event may be the last before a crash. */
    usedMs?: number;
  };

export type EventOf<Type extends EventBody["type"]> = Extract<ConversationEvent, { type: Type }>;

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

/** With a `sign` of -1 it subtracts. */
export function addUsage(a: Usage, b: Usage, sign = 1): Usage {
  const costOf = ({ cost, inputTokens, outputTokens }: Usage): number =>
    cost ?? (inputTokens + outputTokens === 0 ? 0 : Number.NaN);
  const cost = costOf(a) + sign * costOf(b);
  return {
    inputTokens: a.inputTokens + sign * b.inputTokens,
    outputTokens: a.outputTokens + sign * b.outputTokens,
    ...((a.cost ?? b.cost) !== undefined && !Number.isNaN(cost) && { cost: Math.max(0, cost) }),
  };
}

export function isJsonObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
