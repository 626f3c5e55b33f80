import { codeOf } from "../../base/failure";
import type { Listeners } from "../../base/listeners";
import type { BaseConversation } from "../../conversation/conversation";
import { NO_USAGE } from "../../log/events";
import { tokensSpent } from "../../log/spending";
import type { Journal } from "../../loop/journal";
import type { ConversationRecord, Storage } from "../../storage/storage";
import type { FiringRecord } from "../../storage/trigger-records";
import type { Trigger } from "./api";
import { DAILY_TOKENS, type StandingSetup } from "./setup";

/** The playground, as triggers and the inbox use it. */
export interface AgentsPlayground {
  setup: { standingAgents: ReadonlyMap<string, StandingSetup> };
  storage: Storage;
  conversations: {
    onListChange: Listeners;
    onStatusChange: Listeners;
    open(id: string): Promise<BaseConversation>;
    draft(id: string, options: object, standingAgent: string): Promise<Journal>;
    add(
      journal: Journal,
      listed: Omit<ConversationRecord, "id" | "updatedAt">,
    ): Promise<BaseConversation>;
    reveal(id: string): Promise<void>;
  };
  /** Tells the application of a conversation that a trigger began. */
  announce(conversation: BaseConversation): void;
  delete(id: string): Promise<void>;
}

export const triggersOf = ({ setup }: AgentsPlayground, agent: string): Trigger[] =>
  setup.standingAgents.get(agent)?.standing.triggers ?? [];

export const dailyTokensOf = ({ setup }: AgentsPlayground, agent: string): number =>
  setup.standingAgents.get(agent)?.standing.dailyTokens ?? DAILY_TOKENS;

/** Of the turn that the trigger began, with its subagents. */
export function tokensOf({ journal }: BaseConversation): number {
  const end = journal.events.find((event) => event.type === "turn_end");
  return tokensSpent({
    steps: 0,
    usage: (end?.outcome ?? journal.savedState.turn)?.usage ?? NO_USAGE,
  });
}

/** Undefined if it is yet to be made, or was deleted. */
export async function conversationOf(
  { storage, conversations }: AgentsPlayground,
  { conversation: id }: FiringRecord,
): Promise<BaseConversation | undefined> {
  // One that another tab deleted may still be open in this one.
  if (!(await storage.getConversation(id))) return undefined;
  return conversations
    .open(id)
    .catch((error: unknown) => (codeOf(error) === "not_found" ? undefined : Promise.reject(error)));
}
