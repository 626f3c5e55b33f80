import {
  addUsage,
  type ConversationEvent,
  type EventOf,
  type Hash,
  isScripted,
  type ModelId,
  NO_USAGE,
  type Usage,
} from "./events";
import { combineChanges } from "./file-changes";
import { costOf } from "./spending";
import { threadOf } from "./thread";
import { type CallRecord, callRecords } from "./tool-calls";
import type { Prices } from "./trace-prices";
import { costOfCall } from "./trace-prices";
import { isPrompt } from "./turn-state";

export type ChatItem =
  | EventOf<
      | "user_message"
      | "triggered"
      | "files_changed"
      | "model_reply"
      | "model_error"
      | "sandbox_notice"
      | "tools_listed"
      | "configured"
      | "goal_set"
      | "check_result"
      | "verdict"
      | "adopted"
      | "goal_end"
      | "child_start"
      | "forked"
      | "rewind"
      | "instructions"
      | "memory_set"
      | "recalled"
      | "compacted"
      | "summary_error"
      | "processor_installed"
      | "processor_switched"
      | "placed"
      | "folder_synced"
    >
  /** With the message that the turn answered, and the model that did. */
  | {
      type: "ending";
      seq: number;
      end: EventOf<"turn_end">;
      message?: EventOf<"user_message">;
      model?: string;
      cost?: Cost;
    }
  /** What the model cannot do. */
  | { type: "limits"; seq: number; text: string }
  | { type: "attempts"; seq: number; starts: EventOf<"child_start">[] }
  /** `before` is the workspace just before the call's changes landed. */
  | { type: "call"; seq: number; call: CallRecord; before?: Hash };

export interface Cost {
  dollars: number;
  /** Some calls have no price, and are not in it. */
  isPartial: boolean;
}

export interface ChatView {
  items: ChatItem[];
  /** Messages sent while the model writes. They follow its reply, which began before them. */
  queued: EventOf<"user_message">[];
  /** The new files that are attached to a message which is not sent yet. */
  attachments: Set<string>;
  usage: Usage;
  /** Some of the usage is an estimate, because a server reported none. */
  estimated: boolean;
  cost?: Cost;
}

/** The log as a person reads it. */
export function chatView(log: readonly ConversationEvent[], prices: Prices = {}): ChatView {
  const view: ChatView = {
    items: [],
    queued: [],
    attachments: new Set(),
    usage: NO_USAGE,
    estimated: false,
  };
  // A rewind gives no tokens back.
  const paid = new Map<number, number | undefined>();
  let model: ModelId | undefined;
  for (const event of log) {
    if (/^(model|summary|review)_start$/.test(event.type))
      model = (event as { model?: ModelId }).model;
    const usage = costOf(event)?.usage;
    const isChild = event.type === "child_end" || event.type === "agent_tried";
    if (!usage?.inputTokens && !usage?.outputTokens) continue;
    if (event.type === "model_reply" && isScripted(event.model)) continue;
    view.usage = addUsage(view.usage, usage);
    view.estimated ||= event.type === "model_reply" && event.usage.estimated === true;
    paid.set(event.seq, costOfCall({ usage, model: isChild ? undefined : model }, prices));
  }
  view.cost = totalOf([...paid.values()]);
  /** Since the last turn ended. */
  const unbilled: (number | undefined)[] = [];

  const events = threadOf(log);
  const calls = callRecords(events);
  const callItems = new Map<number, ChatItem & { type: "call" }>();
  let snapshot: Hash | undefined;
  let isWriting = false;
  let wasAgents = false;
  let answered: { message?: EventOf<"user_message">; model?: string } = {};
  /** The last attempt at a model call, if it failed. */
  let failed: EventOf<"model_error"> | undefined;

  for (const event of events) {
    if (paid.has(event.seq)) unbilled.push(paid.get(event.seq));
    wasAgents ||= isPrompt(event) || event.type === "model_reply";
    if (isPrompt(event) || event.type === "model_start") view.attachments.clear();
    switch (event.type) {
      case "tool_request": {
        const call = calls.get(event.seq);
        if (!call || event.parent) break;
        const item = { type: "call" as const, seq: event.seq, call };
        callItems.set(event.seq, item);
        view.items.push(item);
        break;
      }
      case "tool_result": {
        const item = callItems.get(event.request);
        if (item) item.before = snapshot;
        snapshot = event.snapshot ?? snapshot;
        break;
      }
      case "files_changed": {
        snapshot = event.snapshot;
        // A child begins with its parent's files.
        if (event.author === "harness" && event.changes.length === 0) break;
        if (noteAttachments(view, event)) break;
        const last = view.items.at(-1);
        if (
          last?.type !== "files_changed" ||
          last.author !== event.author ||
          last.by !== event.by ||
          [last, event].some(standsAlone)
        )
          view.items.push(event);
        else
          view.items.splice(-1, 1, {
            ...last,
            changes: combineChanges(last.changes, event.changes),
          });
        break;
      }
      case "model_reply":
        if (failed)
          view.items[view.items.lastIndexOf(failed)] = { ...failed, text: "", reasoning: "" };
        [isWriting, failed] = [false, undefined];
        view.items.push(event, ...view.queued.splice(0));
        break;
      case "user_message":
        (isWriting ? view.queued : view.items).push(event);
        answered = { message: event };
        break;
      case "triggered":
        view.items.push(event);
        answered = {};
        break;
      case "configured":
        if (event.seq > 1) view.items.push(event);
        break;
      case "child_start": {
        const last = view.items.at(-1);
        if (event.role === "verifier") view.items.push(event);
        else if (event.role !== "attempt") break;
        else if (last?.type === "attempts") last.starts.push(event);
        else view.items.push({ type: "attempts", seq: event.seq, starts: [event] });
        break;
      }
      case "adopted":
        snapshot = event.snapshot ?? snapshot;
        // The user's pick stops the goal and ends it, which needs no more words.
        for (
          let last = view.items.at(-1);
          last?.type === "goal_end" && !last.outcome.error && last.outcome.status === "stopped";
          last = view.items.at(-1)
        )
          view.items.pop();
        view.items.push(event);
        break;
      case "goal_end": {
        // The turn's own ending has said why, or else this replaces it.
        const last = view.items.at(-1);
        const turnEnd = last?.type === "ending" && last.seq === event.seq - 1 && last.end;
        if (turnEnd && turnEnd.outcome.status === "failed") break;
        if (turnEnd && turnEnd.author === "harness") view.items.pop();
        view.items.push(event);
        break;
      }
      case "goal_set":
      case "check_result":
      case "verdict":
        view.items.push(event);
        break;
      case "folder_synced":
        if (event.write) view.items.push(event);
        break;
      case "tools_listed":
        if (event.notice) view.items.push(event);
        break;
      case "instructions":
        if (event.problems) view.items.push(event);
        break;
      case "compacted":
        // A long past is summarized in several goes, and the last has it all.
        if (view.items.at(-1)?.type === "compacted") view.items.pop();
        view.items.push(event);
        break;
      case "summary_error":
        if (event.error.code !== "stopped") view.items.push(event);
        break;
      case "processor_installed":
      case "processor_switched":
      case "placed":
      case "memory_set":
      case "recalled":
      case "sandbox_notice":
      case "forked":
      case "rewind":
        view.items.push(event);
        break;
      case "model_start":
        isWriting = true;
        answered = { ...answered, model: event.model.name };
        view.items.push(...view.queued.splice(0));
        if (event.notice) view.items.push({ type: "limits", seq: event.seq, text: event.notice });
        break;
      case "model_error":
        // Attempts in a row show as one, with the last words that any of them got out.
        if (failed) view.items.splice(view.items.lastIndexOf(failed), 1);
        // A reply that was not accepted is no answer. The trace has it.
        failed = { ...event, text: event.usage ? "" : event.text || (failed?.text ?? "") };
        isWriting = false;
        view.items.push(failed, ...view.queued.splice(0));
        break;
      case "turn_end":
        [isWriting, failed] = [false, undefined];
        // A turn that only ran a processor's tools has nothing to close.
        if (!wasAgents && event.outcome.status === "done") break;
        wasAgents = false;
        view.items.push(...view.queued.splice(0), {
          type: "ending",
          seq: event.seq,
          end: event,
          ...answered,
          cost: totalOf(unbilled.splice(0)),
        });
        break;
    }
  }
  return view;
}

function totalOf(costs: (number | undefined)[]): Cost | undefined {
  const known = costs.filter((cost) => cost !== undefined);
  if (known.length === 0) return undefined;
  return { dollars: known.reduce((a, b) => a + b), isPartial: known.length < costs.length };
}

const standsAlone = ({ restored, merged, filed, attached }: EventOf<"files_changed">): boolean =>
  (restored ?? merged ?? filed ?? attached?.[0]) !== undefined;

/** True if the event took an attachment back, which leaves no trace in the chat. */
function noteAttachments(view: ChatView, { changes, attached }: EventOf<"files_changed">): boolean {
  const [{ path: first, change: what } = { path: "" }] = changes;
  const isTakenBack = changes.length === 1 && what === "removed" && view.attachments.has(first);
  for (const { path, change } of changes)
    if (attached && change === "added") view.attachments.add(path);
    else view.attachments.delete(path);
  if (!isTakenBack) return false;

  const at = view.items.findLastIndex(
    (item) => item.type === "files_changed" && item.changes.some(({ path }) => path === first),
  );
  const item = view.items[at] as EventOf<"files_changed">;
  const rest = item.changes.filter(({ path }) => path !== first);
  const pictures = item.attached?.filter((path) => path !== first);
  view.items.splice(
    at,
    1,
    ...(rest.length > 0 ? [{ ...item, changes: rest, attached: pictures }] : []),
  );
  return true;
}
