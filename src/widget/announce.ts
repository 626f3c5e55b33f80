// A conversation's log, as the DOM events that the page hears.

import type { EventOf } from "../log/events";
import { callIdOf, callRecord } from "../log/tool-calls";
import type { OpenConversation } from "../playground";
import type { ToolCall, WidgetEvents } from "./api";

export type Announce = <Type extends keyof WidgetEvents>(
  type: Type,
  detail: WidgetEvents[Type]["detail"],
) => void;

export const publicCall = (request: EventOf<"tool_request">): ToolCall => ({
  callId: callIdOf(request),
  name: request.name,
  input: structuredClone(request.input),
});

/** Gives a function that stops it. Every end of a turn comes after a start. */
export function announceEvents(conversation: OpenConversation, announce: Announce): () => void {
  const { journal } = conversation;
  let started: number | undefined;
  return conversation.subscribe((event) => {
    const ends = event.type === "turn_end";
    const { turn } = journal.stateAt(ends ? event.seq - 1 : event.seq);
    // A turn that is resumed began before a reload, so its first event is not heard.
    const isUnderWay = ends || turn?.seq === event.seq || conversation.status !== "interrupted";
    if (turn && turn.seq !== started && isUnderWay) {
      started = turn.seq;
      announce("fumehood-turn-start", null);
    }
    if (event.type === "tool_request") announce("fumehood-tool-call", publicCall(event));
    if (event.type === "tool_result") {
      const made = journal.events[event.request - 1] as EventOf<"tool_request">;
      const { request } = callRecord(journal.events, made);
      const { output, failed } = event;
      announce("fumehood-tool-result", { ...publicCall(request), output, failed });
    }
    if ("changes" in event && event.changes?.length)
      announce("fumehood-files-change", { changes: event.changes });
    if (event.type === "sandbox_notice" && event.unavailable)
      announce("fumehood-error", { code: "sandbox_unavailable", message: event.text });
    if (ends) announce("fumehood-turn-end", event.outcome);
  });
}
