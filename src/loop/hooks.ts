// Where the loop calls out. It asks each extension in the order of their list.

import type { RolePrompts } from "../agent/history";
import type { Budget, EventBody, EventOf, Topic } from "../log/events";
import type { Spent } from "../log/spending";
import type { Rule } from "../storage/storage";
import type { Offer, Tool } from "../tools/tool";
import type { FileChanges } from "../workspace/files";
import type { Snapshot } from "../workspace/snapshot";

export interface LoopHooks<Turn> {
  /** Its built-in tools. It is asked again only when the conversation's settings change. */
  tools?(offer: Offer): Tool[];
  /** Before the loop takes the next request. It may append events, or throw to end the turn. */
  beforeStep?(turn: Turn): void | Promise<void>;
  /** When a call has changed files. The model gets these notes with its result. */
  afterChange?(changes: FileChanges, before: Snapshot, signal: AbortSignal): Promise<string[]>;
  /** For a call that no rule allows, before the user is asked. The first verdict counts. */
  decide?(call: Undecided, turn: Turn): Promise<Verdict | undefined>;
  /** The system prompts of the roles that it gives to conversations. */
  prompts?: RolePrompts;
  /** As a turn begins. The model is told each topic whose text has changed. */
  instructions?(turn: Turn): Promise<Instructions>;
  /** Events to append as a turn begins, and again once a summary may have replaced them. */
  reminders?(turn: Turn): Promise<EventBody[]>;
  /** Where the user's conversation has other limits than `usual`, or more to count against them. */
  allowance?(usual: Allowance): Allowance | undefined;
}

interface Undecided {
  tool: Tool;
  request: EventOf<"tool_request">;
  rule: Rule;
}

export interface Verdict {
  decision: "allow" | "deny" | "ask";
  /** The model is told it after a denial, and the user with a question. */
  reason: string;
}

export interface Briefing {
  text: string;
  /** For the user. */
  problems?: string[];
}

export type Instructions = Partial<Record<Topic, Briefing>>;

export interface Allowance {
  /** What the user is told has reached a limit, such as "turn". */
  of: string;
  limits: Budget;
  spent: Spent;
  ms: number;
  /** Before each model call. It throws if there may be none. */
  charge?(spent: Spent): Promise<void>;
}
