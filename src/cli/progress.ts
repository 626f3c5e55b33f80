import { type ConversationEvent, isJsonObject } from "../log/events";
import { oneLine } from "./terminal";

/** The first of these that a call has says what it is about. */
const SUBJECTS = ["purpose", "command", "pattern", "path", "sql", "query", "task", "code"];

/** One line for an event that a person would want to see. The answer is not among them. */
export function progressLine(event: ConversationEvent): string | undefined {
  switch (event.type) {
    case "model_reply":
      return event.toolCalls.length > 0 ? oneLine(event.text) : undefined;
    case "model_error":
      if (event.retryInMs === undefined) return undefined;
      return `${oneLine(event.error.message)} Trying again in ${Math.ceil(event.retryInMs / 1000)} s.`;
    case "tool_request": {
      const input = isJsonObject(event.input) ? event.input : {};
      const subject = SUBJECTS.map((name) => input[name]).find((each) => typeof each === "string");
      return `> ${oneLine(`${event.name} ${subject ?? ""}`)}`;
    }
    case "tool_result":
      return event.failed ? `  failed: ${oneLine(event.output)}` : undefined;
    case "sandbox_notice":
      return oneLine(event.text);
    case "summary_start":
      return "Summarizing the conversation so far.";
    default:
      return undefined;
  }
}
