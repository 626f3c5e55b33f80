// An application's answer to a question about a call.
import { Failure } from "../../base/failure";
import { type Answer, isJsonObject } from "../../log/events";
import { isDeeper, MAX_VALUE_NESTING } from "../../log/nesting";

/** Anything but a clear yes is a no. */
export function readAnswer(given: unknown): Answer {
  const { allow, input } = isJsonObject(given) ? given : { allow: given, input: undefined };
  if (allow !== true) return { decision: "deny" };
  if (input === undefined) return { decision: "once" };
  if (!isJsonObject(input) || isDeeper(input, MAX_VALUE_NESTING))
    throw new Failure("bad_input", "The edited input must be an object of JSON values.");
  // Through JSON, so that the log holds exactly what the tool gets.
  return { decision: "once", input: JSON.parse(JSON.stringify(input)) };
}

/** A form gives its fields back whether or not they were edited. */
export const withoutSameInput = (answer: Answer, asked: unknown): Answer =>
  JSON.stringify(answer.input) === JSON.stringify(asked) ? { decision: answer.decision } : answer;
