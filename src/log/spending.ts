import { addUsage, type ConversationEvent, NO_USAGE, type Usage } from "./events";

/** What counts against a budget. */
export interface Spent {
  steps: number;
  usage: Usage;
}

export const NOTHING_SPENT: Spent = { steps: 0, usage: NO_USAGE };

export const addSpent = (a: Spent, b: Spent): Spent => ({
  steps: a.steps + b.steps,
  usage: addUsage(a.usage, b.usage),
});

export const spentSince = (before: Spent, now: Spent): Spent => ({
  steps: now.steps - before.steps,
  usage: addUsage(now.usage, before.usage, -1),
});

export const tokensSpent = ({ usage }: Spent): number => usage.inputTokens + usage.outputTokens;

/** Undefined for most events. */
export function costOf(event: ConversationEvent): Spent | undefined {
  switch (event.type) {
    case "model_reply":
      return { steps: 1, usage: event.usage };
    case "model_error":
      return event.usage && { steps: 1, usage: event.usage };
    case "compacted":
    case "summary_error":
    case "review":
      return event.usage && { steps: 0, usage: event.usage };
    case "child_end":
    case "agent_tried":
      return event.spent;
  }
}
