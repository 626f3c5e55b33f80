// What the model is told as a turn starts. A topic is logged, and told, only if it has changed.
import { type EventBody, TOPICS } from "../log/events";
import { traitsOf } from "../log/roles";
import type { Instructions } from "./hooks";
import type { TurnContext } from "./turn-context";

/** Gives the events to append. */
export async function briefing(context: TurnContext): Promise<EventBody[]> {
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

export async function reminders(context: TurnContext): Promise<EventBody[]> {
  const events: EventBody[] = [];
  for (const each of context.extensions) events.push(...((await each.reminders?.(context)) ?? []));
  return events;
}

/** How many tokens one topic may take: a share of the model's window, up to `most`. */
export const tokensFor = ({ models, model }: TurnContext, share: number, most: number): number =>
  Math.min(most, models.window(model()) * share);
