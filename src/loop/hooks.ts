// The hooks through which the loop calls extensions, always in the order of their list.

import type { RolePrompts } from "../agent/history";
import type { Budget, EventBody, EventOf, Topic } from "../log/events";
import type { Spent } from "../log/spending";
import type { Rule } from "../storage/storage";
import type { Offer, Tool } from "../tools/tool";
import type { FileChanges } from "../workspace/files";
import type { Snapshot } from "../workspace/snapshot";

export interface LoopHooks<Turn> {
  /** The tools that it adds. The answer is cached until the settings or `toolSettingsOf` change. */
  tools?(offer: Offer): Tool[];
  /** Before the loop takes the next request. It may append events, or throw to end the turn. */
  beforeStep?(turn: Turn): void | Promise<void>;
  /** When a call has changed files. The model gets these notes with its result. */
  afterChange?(changes: FileChanges, before: Snapshot, signal: AbortSignal): Promise<string[]>;
  /** For a call that its rule neither allows nor denies, before the user is asked. The first verdict counts. */
  decide?(call: Undecided, turn: Turn): Promise<Verdict | undefined>;
  /** System prompts, by role, for the conversations that it starts. */
  prompts?: RolePrompts;
  /** As a turn begins. The model is told each topic whose text has changed. */
  instructions?(turn: Turn): Promise<Instructions>;
  /** Events to append as a turn begins, and again once a summary may have replaced them. */
  reminders?(turn: Turn): Promise<EventBody[]>;
  /** Replaces the turn's limits, or what counts against them. Undefined keeps `usual`. */
  allowance?(usual: Allowance): Allowance | undefined;
}

interface Undecided {
  tool: Tool;
  request: EventOf<"tool_request">;
  rule: Rule;
}

export interface Verdict {
  decision: "allow" | "deny" | "ask";
  /** With "deny" it goes to the model, and with "ask" to the user. */
  reason: string;
}

export interface Briefing {
  text: string;
  /** Shown to the user, such as a file that could not be loaded. */
  problems?: string[];
}

export type Instructions = Partial<Record<Topic, Briefing>>;

export interface Allowance {
  /** The noun in "The turn reached its limit". */
  of: string;
  limits: Budget;
  spent: Spent;
  ms: number;
  /** Called before each model call. It throws to forbid the call. */
  charge?(spent: Spent): Promise<void>;
}
