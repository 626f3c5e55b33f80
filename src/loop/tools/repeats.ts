// An agent that makes the same failing call again and again is told so, and then stopped.
import { Failure } from "../../base/failure";
import type { EventOf } from "../../log/events";
import { signatureOfCall, type TurnState } from "../../log/turn-state";

const TOLD_AT = 3;
const STOPPED_AT = 5;

/** For a call that has just failed. */
export function warningFor(request: EventOf<"tool_request">, turn: TurnState | undefined): string {
  const count = (turn?.failures.get(signatureOfCall(request)) ?? 0) + 1;
  if (request.author !== "agent" || count < TOLD_AT) return "";
  return `\n[You have repeated this same call, and it has failed ${count} times. Try something else: at ${STOPPED_AT}, the turn ends.]`;
}

export function checkRepeats({ failures }: TurnState): void {
  if ([...failures.values()].some((count) => count >= STOPPED_AT))
    throw new Failure(
      "repeated_failure",
      `The agent made the same failing call ${STOPPED_AT} times, so the turn was ended.`,
    );
}
