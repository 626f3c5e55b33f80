// What was said and done in a conversation, as other conversations may learn of it.
import { type ConversationEvent, isJsonObject } from "./events";
import { threadOf } from "./thread";

export interface Remark {
  seq: number;
  time: number;
  by: "user" | "agent" | "call" | "result" | "event";
  text: string;
}

/** What these give came from memory, and must not outlive its deletion there. */
const READS_MEMORY = new Set([
  "recall",
  "remember",
  "forget",
  "search_conversations",
  "search_documents",
  "use_skill",
  "propose",
]);

/** None if its memory is off. Left out too is what was said while it was off, or was rewound. */
export function remarksOf(log: readonly ConversationEvent[]): Remark[] {
  const remarks: Remark[] = [];
  const calls = new Set<number>();
  let isOn = true;
  /** The work of a child, whose parent has what was taken from it, or work that a colleague asked for. */
  let isOthers = false;
  for (const event of threadOf(log)) {
    const add = (by: Remark["by"], text: string): void => {
      if (isOn && !isOthers && text.trim() !== "")
        remarks.push({ seq: event.seq, time: event.time, by, text });
    };
    if (event.type === "user_message") isOthers = event.author !== "user" || event.by !== undefined;
    if (event.type === "memory_set") isOn = event.on;
    else if (event.type === "user_message") add("user", event.text);
    else if (event.type === "triggered")
      add("event", `${event.trigger} ${JSON.stringify(event.data) ?? ""}`.trim());
    else if (event.type === "model_reply" || event.type === "adopted") add("agent", event.text);
    else if (event.type === "tool_result" && calls.has(event.request)) add("result", event.output);
    else if (event.type === "tool_request" && !event.parent && !READS_MEMORY.has(event.name)) {
      if (isOn) calls.add(event.seq);
      const values = isJsonObject(event.input) ? Object.values(event.input) : [event.input];
      const words = values.map((each) => (typeof each === "string" ? each : JSON.stringify(each)));
      add("call", [event.name, ...words].join(" "));
    }
  }
  return isOn ? remarks : [];
}
