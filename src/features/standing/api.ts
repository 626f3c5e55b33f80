// The public interface of standing agents. Whatever is added here is supported for good.

import type { Budget, Identity } from "../../log/events";
import type { ModelOptions } from "../../models/model";
import type { Rule } from "../../storage/storage";
import type { Approval, HostTool, ToolSource } from "../../tools/api";

export interface StandingAgentOptions {
  /** Its memory, rules and conversations are stored under it. */
  name: string;
  /** As "user" it has the playground's `tools` beside its own. As "itself" it has only its own. */
  actsAs: Identity["actsAs"];
  /** In place of the playground's. */
  instructions?: string | (() => string | Promise<string>);
  tools?: (HostTool | ToolSource)[];
  /** By default the playground's, and its own host tools. */
  allowedTools?: string[];
  /** They cannot undo the playground's denials. */
  permissions?: Record<string, Rule>;
  model?: ModelOptions;
  triggers?: Trigger[];
  /** For each turn that a trigger begins. 20 steps, 200,000 tokens and 5 minutes by default. */
  unattendedLimits?: Budget;
  /** For all such turns of one day, in local time. 200,000 by default. */
  dailyTokens?: number;
}

/** Of a standing agent's triggered turns, today. */
export interface Spending {
  tokens: number;
  dailyTokens: number;
  /** Its firings wait for tomorrow, or for a higher `dailyTokens`. */
  paused: boolean;
}

/** A `prompt` or a `checklist` counts as the user's word, so put no stranger's text in it. */
export type Trigger =
  /** `cron` has five fields. The time zone is the browser's by default. */
  | { kind: "schedule"; name: string; cron: string; timeZone?: string; prompt: string }
  /** While its checklist is empty, it costs no model call. */
  | {
      kind: "heartbeat";
      name: string;
      everyMinutes: number;
      checklist: string | (() => string | Promise<string>);
    }
  /** It fires for each `emit` of that name. */
  | { kind: "event"; name: string; prompt: string };

export interface EmitOptions {
  /** Events with one name and id fire once, from however many tabs. */
  id?: string;
}

/** A call of an unattended turn that waits for approval. */
export interface HeldCall {
  id: string;
  /** The conversation that the trigger began. The call may be a subagent's. */
  conversationId: string;
  trigger: string;
  identity: Identity;
  callId: string;
  tool: string;
  input: unknown;
  /** Why a review left it to the user. */
  reason?: string;
  /** Why it is back, though it was approved. It has not run. */
  problem?: string;
}

export interface InboxApi {
  /** The oldest first. */
  list(): Promise<HeldCall[]>;
  /** The turn goes on in this tab. Of all the answers to one call, in any tab, only one resolves. */
  answer(id: string, approval: Approval): Promise<void>;
  /** Called with the whole list whenever it changes, in any tab. */
  subscribe(listener: (held: HeldCall[]) => void): () => void;
}
