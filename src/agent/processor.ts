import type { ConversationEvent, Outcome } from "../log/events";

/** All that a processor may append. The harness checks each one and carries it out. */
export type Request =
  | { type: "model_request"; instructions?: string }
  | { type: "tool_request"; name: string; input: unknown; callId?: string }
  | { type: "turn_end"; outcome: Omit<Outcome, "usage"> }
  | { type: "custom"; name: string; data: unknown };

export interface Moment<State> {
  /** As it is after `event`. */
  state: State;
  event: ConversationEvent;
  append(request: Request): void;
}

/** Replay runs `reduce` alone, so it repeats no effect. */
export interface Processor<State> {
  initialState: State;
  reduce(state: State, event: ConversationEvent): State;
  afterAppend(moment: Moment<State>): void;
}
