// How a turn ends when the agent does not end it.

import { codeOf, Failure, messageOf } from "../base/failure";
import { type ConversationEvent, NO_USAGE, type Outcome } from "../log/events";
import { statusOf } from "../log/outcomes";
import type { TurnState } from "../log/turn-state";
import type { Journal } from "./journal";
import { closeCalls, INTERRUPTED } from "./recovery";

/** `by` is the name of someone elsewhere. */
export const stopped = (by?: string): Failure =>
  Object.assign(new Failure("stopped", "The user stopped the turn."), by && { by });

/** Answers every open call first, so that the next request to the model is valid. */
export function endTurn(
  journal: Journal,
  cause: unknown,
  thread: readonly ConversationEvent[] = journal.events,
): void {
  closeCalls(journal, messageOf(cause), thread);
  journal.appendQuietly("harness", {
    type: "turn_end",
    outcome: outcomeOf(cause, journal.state.turn),
    ...(cause instanceof Failure && "by" in cause && { by: String(cause.by) }),
  });
}

export function abandonInterrupted(journal: Journal): void {
  const { turn } = journal.state;
  const why = turn?.isHeld ? "The user moved on without answering." : INTERRUPTED;
  if (turn) endTurn(journal, new Failure("interrupted", why));
}

/** A held turn waits for approval with nothing running, so no abort signal would end it. */
export async function stopHeld(journal: Journal): Promise<void> {
  if (!journal.savedState.turn?.isHeld) return;
  await journal.write(() => journal.state.turn?.isHeld && endTurn(journal, stopped()));
}

export function outcomeOf(cause: unknown, turn: TurnState | undefined): Outcome {
  const code = codeOf(cause);
  const sofar = { text: turn?.text ?? "", usage: turn?.usage ?? NO_USAGE };
  if (code === "stopped") return { status: "stopped", ...sofar };
  return { status: statusOf(code), ...sofar, error: { code, message: messageOf(cause) } };
}
