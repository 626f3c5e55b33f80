// What of an event may leave this browser, and what may come in.
import { messageOf } from "../base/failure";
import { checkNextEvent } from "../log/event-schema";
import { type ConversationEvent, isJsonObject, type Origin } from "../log/events";
import { isDeeper, MAX_NESTING } from "../log/nesting";
import { isPrompt } from "../log/turn-state";
import { withoutMemory } from "../log/withdrawn";
import { migrateEvent } from "../storage/migrations";
import { damaged } from "./messages";

/** In place of the id of a heap snapshot or a folder. It names none. */
const ELSEWHERE = "elsewhere";

/** What has no name would pass for this user's own. */
export const UNNAMED = "Someone";

/** A hash is all that a log needs to lead to a file that is stored here. */
export const withoutMergedFiles = <Source extends Origin>(source: Source): Source =>
  source.merged ? { ...source, merged: { title: source.merged.title } } : source;

/** Without what belongs to one browser: variables, memory, folders and grants. */
function withoutOwn(event: ConversationEvent): ConversationEvent {
  switch (event.type) {
    case "tool_result":
      return event.image ? { ...event, image: ELSEWHERE } : event;
    case "memory_set":
      return { ...event, on: false };
    case "folder_synced":
      return { ...event, id: ELSEWHERE, agreed: undefined, onDisk: [] };
    case "files_changed":
      return withoutMergedFiles(event);
    case "approval":
      return event.decision === "deny" ? event : { ...event, decision: "once" };
    case "processor_installed":
    case "processor_switched":
      return { ...event, inert: true };
    default:
      return withoutMemory(event);
  }
}

/** These decide what runs, or can permit a call, whoever the log says made them. */
const DECIDING: ConversationEvent["type"][] = ["configured", "rewind", "triggered"];

/** Another's word or deed has their name. One's own has none. */
function signed(event: ConversationEvent, by: string): ConversationEvent {
  const isStop = event.type === "turn_end" && event.outcome.status === "stopped";
  const isSigned = event.author === "user" || isStop || DECIDING.includes(event.type);
  return isSigned ? { ...event, by: event.by || by } : event;
}

export const outgoing = (event: ConversationEvent, name: string): ConversationEvent =>
  signed(withoutOwn(event), name);

/** Checks the event that is to follow `log`. */
export function incoming(
  value: unknown,
  format: number,
  log: readonly ConversationEvent[],
): ConversationEvent {
  try {
    if (!isJsonObject(value) || isDeeper(value, MAX_NESTING)) throw new Error("it is no event");
    const event: unknown = migrateEvent(value, format);
    checkNextEvent(event, log);
    return outgoing(event, UNNAMED);
  } catch (error) {
    throw damaged(`event ${log.length + 1} cannot be read (${messageOf(error).slice(0, 200)})`);
  }
}

/** A hint for runners, which look for themselves. */
export function mayBeOpen(log: readonly ConversationEvent[]): boolean {
  const goal = log.findLast(({ type }) => type.startsWith("goal_"));
  const turn = log.findLast((event) => isPrompt(event) || event.type.startsWith("turn_"));
  const isOver = turn === undefined || turn.type === "turn_end" || turn.type === "turn_held";
  return !isOver || (goal !== undefined && goal.type !== "goal_end");
}
