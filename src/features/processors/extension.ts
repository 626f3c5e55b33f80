import type { BaseConversation } from "../../conversation/conversation";
import type { Extension } from "../../conversation/extension";
import type { EvalsApi } from "../evals/api";
import type { NewProcessor } from "./api";
import { Processors } from "./processors";
import { readLog } from "./read-log";
import { RELAY } from "./relay";
import { changeAgent, readAgent } from "./tools";

interface Members {
  processors: Processors;
  installProcessor(processor: NewProcessor): Promise<void>;
}

export function processors(
  conversation: BaseConversation,
  evals: EvalsApi,
): Extension & { api: Members } {
  const { journal, turns } = conversation;
  const processors = new Processors(conversation);
  journal.onSaved.add(({ seq }) => {
    // Wake them only in the tab that wrote the event, and once for each batch that is saved.
    if (seq > journal.loadedUpTo && seq === journal.length) void processors.wake();
  });

  return {
    api: { processors, installProcessor: (processor) => processors.install(processor) },
    tools({ isSmall, state: { depth, turn } }) {
      if (isSmall) return [];
      // A change needs the user's approval.
      const canAsk = depth === 0 && turns.setup.ask !== undefined && !turn?.isUnattended;
      return canAsk ? [readLog, readAgent(turns), changeAgent(turns, evals)] : [readLog];
    },
    beforeStep: ({ signal }) => processors.beforeStep(signal),
    // A subagent's processors stop when the parent's turn ends, since they share its budget.
    afterTurn: (isChild) => (isChild ? processors.close() : processors.wake()),
    configure: async ({ placement }) => placement && processors.place(placement),
    hostNames: () => (journal.state.processors.agent.placement === "inside" ? [RELAY] : []),
    close: () => processors.close(),
  };
}
