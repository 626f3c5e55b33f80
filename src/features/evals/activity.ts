import { shortened } from "../../agent/tokens";
import { type ConversationEvent, isJsonObject } from "../../log/events";
import type { Trial } from "./api";

const MAX_TEXT_LENGTH = 1000;
const MAX_ENTRIES = 60;

/** What the agent did, short enough to keep for every trial. */
export function activityOf(events: readonly ConversationEvent[]): Trial["activity"] {
  const entries = events
    .flatMap((event) => entryOf(event) ?? [])
    .map(({ title, text }) => ({ title, text: shortened(text, MAX_TEXT_LENGTH) }));
  const extra = entries.length - MAX_ENTRIES;
  if (extra <= 0) return entries;
  return entries.toSpliced(MAX_ENTRIES / 2, extra, { title: `${extra} more, not kept`, text: "" });
}

function entryOf(event: ConversationEvent): Trial["activity"][number] | undefined {
  switch (event.type) {
    case "model_reply":
      return event.text.trim() ? { title: "Said", text: event.text } : undefined;
    case "tool_request":
      return { title: `Called ${event.name}`, text: describe(event.input) };
    case "tool_result":
      return { title: event.failed ? "The call failed" : "Result", text: event.output };
    case "turn_end": {
      const { error } = event.outcome;
      return error && { title: "The turn ended early", text: error.message };
    }
  }
}

const asText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

const describe = (input: unknown): string =>
  isJsonObject(input)
    ? Object.entries(input)
        .map(([name, value]) => `${name}: ${asText(value)}`)
        .join("\n")
    : asText(input);
