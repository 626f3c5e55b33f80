// The part of the log that programs may rely on.
import type { Identity, ConversationEvent as Logged, Outcome, ToolCall } from "../log/events";

type Documented =
  | { type: "user_message"; text: string }
  | {
      type: "triggered";
      trigger: string;
      kind: "schedule" | "heartbeat" | "event";
      prompt: string;
      data?: unknown;
      missed?: number;
    }
  | { type: "model_request"; instructions?: string }
  | { type: "model_reply"; text: string; toolCalls: ToolCall[] }
  | { type: "tool_request"; name: string; input: unknown; callId?: string }
  | { type: "tool_start"; request: number; identity?: Identity }
  | { type: "tool_result"; request: number; output: string; failed: boolean }
  | { type: "turn_held" }
  | { type: "turn_resumed" }
  | { type: "turn_end"; outcome: Outcome }
  | { type: "custom"; name: string; data: unknown }
  | { type: "forked"; cutOff?: string }
  | { type: "rewind"; to: number };

interface Others {
  /** Stands for every other type, which a reader ignores. No event has this very name. */
  other: { type: "%other" };
  /** @internal It compiles only while the log's events are as documented. */
  logged:
    | Exclude<Logged, { type: Documented["type"] }>
    | Fitting<Extract<Logged, { type: Documented["type"] }>>;
}

type Fitting<Event extends Documented> = Event;

export type ConversationEvent = (Documented | Others[keyof Others]) & {
  seq: number;
  time: number;
  author: string;
  by?: string;
};
