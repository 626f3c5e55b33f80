// When the user speaks, the model hears it before anything more that it asked for is begun.
import { Failure } from "../../base/failure";
import type { EventOf } from "../../log/events";
import type { TurnState } from "../../log/turn-state";
import type { TurnContext } from "../turn-context";

type Request = EventOf<"tool_request">;

/** Otherwise a module asked for it by itself, perhaps in answer to the message. */
function isModels(turn: TurnState, { callId, author, parent }: Request): boolean {
  const run = turn.open.find(({ seq }) => seq === parent);
  if (run?.type === "tool_request") return isModels(turn, run);
  return callId !== undefined || author === "code";
}

export function isOvertaken({ journal }: TurnContext, request: Request): boolean {
  const { turn } = journal.state;
  return turn?.hasUnread === true && isModels(turn, request);
}

export const overtaken = (): Failure =>
  new Failure(
    "overtaken",
    "The user sent a message first. The call did not run. Read the message, and call again only if that still fits.",
  );

/** Gives `wait` a signal that also aborts when the call is overtaken, which withdraws any question about it. */
export async function untilOvertaken(
  context: TurnContext,
  request: Request,
  wait: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const spoken = new AbortController();
  const look = (): void => void (isOvertaken(context, request) && spoken.abort(overtaken()));
  const stopListening = context.journal.onSaved.add(look);
  look();
  await wait(AbortSignal.any([context.signal, spoken.signal])).finally(stopListening);
}
