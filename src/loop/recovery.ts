// Settles calls that were cut off. An outside effect is never repeated, and never guessed at.
import { describeEffect } from "../log/effects";
import type { ConversationEvent, CutOff, EventBody } from "../log/events";
import { type CallRecord, callRecord } from "../log/tool-calls";
import type { Journal } from "./journal";

export const INTERRUPTED = "The turn was interrupted, as by a reload.";

const MAX_LISTED_CALLS = 20;

/** Gives every open call a result. `thread` must hold all that happened to them. */
export function closeCalls(
  journal: Journal,
  reason: string,
  thread: readonly ConversationEvent[],
): void {
  for (const record of openCalls(journal, thread)) {
    journal.appendQuietly("harness", cutOff(record, reason));
  }
}

/** An outside call's outcome is unknown, since it may have gone on. Only a stopped run surely ended. */
export const fateOf = ({ start }: CallRecord, how: "stopped" | "interrupted"): CutOff =>
  start?.outside && !(start.sandbox && how === "stopped") ? "unknown" : how;

export function describeCutOff(record: CallRecord, reason: string): string {
  const fate = record.start
    ? "The call had started, so: outcome unknown."
    : "The call did not run.";
  return `${reason} ${fate}${describeHostCalls(record)}`;
}

/** After a run breaks off, the model has to know which effects have already happened. */
export function describeHostCalls({ hostCalls }: CallRecord): string {
  const started = hostCalls.filter(({ start }) => start);
  if (started.length === 0) return "";
  const lines = started
    .slice(-MAX_LISTED_CALLS)
    .map(({ request, result }) => describeEffect(request, result?.output));
  return `\n[host calls already made: ${started.length}${started.length > lines.length ? `; the last ${lines.length}` : ""}]\n${lines.join("\n")}`;
}

export function openCalls({ state }: Journal, events: readonly ConversationEvent[]): CallRecord[] {
  const open = state.turn?.open ?? [];
  const calls = open.filter((request) => request.type === "tool_request");
  // A run's result comes after those of the host calls that it made.
  const hostCallsFirst = calls.toSorted((a, b) => Number(!a.parent) - Number(!b.parent));
  return hostCallsFirst.map((request) => callRecord(events, request));
}

export function cutOff(record: CallRecord, reason: string): EventBody {
  return {
    type: "tool_result",
    request: record.request.seq,
    output: describeCutOff(record, reason),
    failed: true,
    cutOff: fateOf(record, "interrupted"),
  };
}
