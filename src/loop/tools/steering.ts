// A message from the user overtakes the model's calls that have not started: they do not run.
import { Failure } from "../../base/failure";
import type { EventOf } from "../../log/events";
import type { TurnState } from "../../log/turn-state";
import type { TurnContext } from "../turn-context";

type Request = EventOf<"tool_request">;

/** Whether the model or its code made the call. A module's own call may be answering the message. */
function isFromModel(turn: TurnState, { callId, author, parent }: Request): boolean {
  const run = turn.open.find(({ seq }) => seq === parent);
  if (run?.type === "tool_request") return isFromModel(turn, run);
  return callId !== undefined || author === "code";
}

export function isOvertaken({ journal }: TurnContext, request: Request): boolean {
  const { turn } = journal.state;
  return turn?.hasUnread === true && isFromModel(turn, request);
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
