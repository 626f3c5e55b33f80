// Nobody watches a turn that a trigger began, so it has limits of its own and a daily budget.
import { Failure } from "../../base/failure";
import type { BaseConversation } from "../../conversation/conversation";
import type { Extension } from "../../conversation/extension";
import { type Spent, tokensSpent } from "../../log/spending";
import { StandingSetup, UNATTENDED_LIMITS } from "./setup";
import type { Triggers } from "./triggers";

export const standing = ({ journal, turns }: BaseConversation, triggers: Triggers): Extension => ({
  allowance(usual) {
    if (!journal.state.turn?.isUnattended) return undefined;
    const agent = turns.setup instanceof StandingSetup ? turns.setup.standing : undefined;
    const {
      steps = UNATTENDED_LIMITS.steps,
      tokens = UNATTENDED_LIMITS.tokens,
      timeMs = UNATTENDED_LIMITS.timeMs,
    } = agent?.unattendedLimits ?? {};
    async function charge(spent: Spent): Promise<void> {
      if (agent && !(await triggers.charge(agent.name, journal.id, tokensSpent(spent))))
        throw new Failure("token_limit_reached", "The agent has spent its daily budget.");
    }
    return { ...usual, limits: { steps, tokens, timeMs }, charge };
  },
});
