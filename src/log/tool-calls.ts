import type { ConversationEvent, CutOff, EventOf } from "./events";

/** Everything that the log says about one tool request. */
export interface CallRecord {
  /** With the input as the user left it, if an approval edited that. */
  request: EventOf<"tool_request">;
  /** Set while it is under review, and afterwards. */
  reviewStart?: EventOf<"review_start">;
  review?: EventOf<"review">;
  /** The latest question about it, and the answer to that. */
  asked?: EventOf<"approval_request">;
  approval?: EventOf<"approval">;
  /** The subagent that it started. */
  child?: EventOf<"child_start">;
  tried?: EventOf<"agent_tried">;
  start?: EventOf<"tool_start">;
  result?: EventOf<"tool_result">;
  /** The calls that its code made. */
  hostCalls: CallRecord[];
}

/** Keyed by the request's `seq`. */
export function callRecords(events: readonly ConversationEvent[]): Map<number, CallRecord> {
  const records = new Map<number, CallRecord>();
  for (const event of events) {
    if (event.type === "tool_request") {
      const record = { request: event, hostCalls: [] };
      records.set(event.seq, record);
      if (event.parent) records.get(event.parent)?.hostCalls.push(record);
    }
    const record = "request" in event && event.request ? records.get(event.request) : undefined;
    if (!record) continue;
    if (event.type === "review_start") record.reviewStart = event;
    if (event.type === "review") record.review = event;
    if (event.type === "approval_request") {
      record.asked = event;
      if (event.problem) record.approval = record.start = undefined;
    }
    if (event.type === "approval") {
      record.approval = event;
      if (event.input) record.request = { ...record.request, input: event.input };
    }
    if (event.type === "child_start") record.child = event;
    if (event.type === "agent_tried") record.tried = event;
    if (event.type === "tool_start") record.start = event;
    if (event.type === "tool_result") record.result = event;
  }
  return records;
}

export function callRecord(
  log: readonly ConversationEvent[],
  request: EventOf<"tool_request">,
): CallRecord {
  const later = log.slice(log.findLastIndex(({ seq }) => seq <= request.seq) + 1);
  return callRecords([request, ...later]).get(request.seq) as CallRecord;
}

/** Undefined if it ran to its own end. Results from before format 3 say it only in words. */
export function cutOffOf({ cutOff, failed, output }: EventOf<"tool_result">): CutOff | undefined {
  if (cutOff || !failed) return cutOff;
  if (/^The run was stopped\. Its changes/m.test(output)) return "stopped";
  return /^.*, so: outcome unknown\.($|\n\[)/.test(output) ? "unknown" : undefined;
}

/** A call that code made has no id from the model. */
export const callIdOf = ({ callId, seq }: EventOf<"tool_request">): string =>
  callId ?? `event-${seq}`;
