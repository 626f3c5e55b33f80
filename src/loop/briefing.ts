// What the model is told as a turn starts. A topic is logged, and told, only if it has changed.
import { untilAborted } from "../base/abort";
import { type EventBody, TOPICS } from "../log/events";
import { traitsOf } from "../log/roles";
import type { Instructions } from "./hooks";
import type { TurnContext } from "./turn-context";

export const brief = (context: TurnContext): Promise<void> => tell(context, briefing);
export const remind = (context: TurnContext): Promise<void> => tell(context, reminders);

/** What was gathered during a withdrawal may hold what that took back, so it is gathered again. */
async function tell(context: TurnContext, gather: typeof briefing): Promise<void> {
  const { journal, signal } = context;
  const { withdrawnAt } = journal.state;
  const events = await untilAborted(gather(context), signal);
  if (journal.state.withdrawnAt !== withdrawnAt) return tell(context, gather);
  for (const event of events) journal.append("harness", event);
}

async function briefing(context: TurnContext): Promise<EventBody[]> {
  const { journal, setup, toolbox, extensions, signal } = context;
  if (traitsOf(journal.state.role).isSealed) return [];
  const events = await toolbox.refresh(setup, journal.state, signal);
  const instructions: Instructions = { application: { text: await setup.instructions() } };
  for (const each of extensions) Object.assign(instructions, await each.instructions?.(context));
  for (const topic of TOPICS) {
    const briefing = instructions[topic] ?? { text: "" };
    if (briefing.text !== (journal.state.instructions[topic] ?? ""))
      events.push({ type: "instructions", ...briefing, ...(topic !== "application" && { topic }) });
  }
  return [...events, ...(await reminders(context))];
}

async function reminders(context: TurnContext): Promise<EventBody[]> {
  const events: EventBody[] = [];
  for (const each of context.extensions) events.push(...((await each.reminders?.(context)) ?? []));
  return events;
}

/** How many tokens one topic may take: a share of the model's window, up to `most`. */
export const tokensFor = ({ models, model }: TurnContext, share: number, most: number): number =>
  Math.min(most, models.window(model()) * share);
