import {
  addUsage,
  type ConversationEvent,
  type EventOf,
  type Hash,
  isScripted,
  NO_USAGE,
  type Usage,
} from "./events";
import { type CallRecord, callRecords } from "./tool-calls";

export type ChatItem =
  | EventOf<"user_message" | "files_changed" | "model_reply" | "model_error" | "turn_end">
  /** `before` is the workspace just before the call's changes landed. */
  | { type: "call"; seq: number; call: CallRecord; before?: Hash };

export interface ChatView {
  items: ChatItem[];
  usage: Usage;
  /** Some of the usage is an estimate, because a server reported none. */
  estimated: boolean;
}

/** The log as a person reads it. */
export function chatView(events: readonly ConversationEvent[]): ChatView {
  const view: ChatView = { items: [], usage: NO_USAGE, estimated: false };
  const calls = callRecords(events);
  const callItems = new Map<number, ChatItem & { type: "call" }>();
  let snapshot: Hash | undefined;

  for (const event of events) {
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
      case "files_changed":
        snapshot = event.snapshot;
        view.items.push(event);
        break;
      case "model_reply":
        view.items.push(event);
        if (isScripted(event.model)) break;
        view.usage = addUsage(view.usage, event.usage);
        view.estimated ||= event.usage.estimated === true;
        break;
      case "user_message":
      case "model_error":
      case "turn_end":
        view.items.push(event);
        break;
    }
  }
  return view;
}
