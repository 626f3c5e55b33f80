import {
  addUsage,
  type ConversationEvent,
  type EventOf,
  type Hash,
  NO_USAGE,
  type Outcome,
  type Topic,
  type Usage,
} from "./events";

export type OpenRequest = EventOf<"model_request" | "tool_request">;

export interface TurnState {
  /** Of the event that began the turn. */
  seq: number;
  steps: number;
  usage: Usage;
  /** The model's latest words. */
  text: string;
  /** Requests with no result yet, oldest first. */
  open: readonly OpenRequest[];
  /** The request that waits for a person's decision. */
  asking?: number;
  /** Tools approved for the rest of the turn. */
  granted: readonly string[];
  /** Since the last one that worked. */
  failedSummaries: number;
}

/** What the harness needs to know about a log. */
export interface ConversationState {
  sandbox?: string;
  allowedTools?: string[];
  instructions: Partial<Record<Topic, string>>;
  usesMemory: boolean;
  /** The model sees what came before this event only as a summary. */
  seesFrom: number;
  snapshot?: Hash;
  /** Names the sandbox's variables. */
  image?: string;
  turn?: TurnState;
  outcome?: Outcome;
}

export const initialState: ConversationState = { instructions: {}, usesMemory: true, seesFrom: 0 };

/** `state` is as of `previousOf(event)`. */
export function reduce(state: ConversationState, event: ConversationEvent): ConversationState {
  const next = { ...state, turn: reduceTurn(state.turn, event) };
  switch (event.type) {
    case "configured":
      return {
        ...next,
        sandbox: event.sandbox,
        allowedTools: event.allowedTools,
        image: undefined,
      };
    case "instructions":
      return {
        ...next,
        instructions: { ...state.instructions, [event.topic ?? "application"]: event.text },
      };
    case "compacted":
      return { ...next, seesFrom: event.keepFrom };
    case "memory_set":
      return { ...next, usesMemory: event.on };
    case "files_changed":
    case "rewind":
      return { ...next, snapshot: event.snapshot ?? state.snapshot };
    case "tool_result":
      return {
        ...next,
        snapshot: event.snapshot ?? state.snapshot,
        image: event.image ?? state.image,
      };
    case "turn_end":
      return { ...next, outcome: event.outcome };
    default:
      return next;
  }
}

function reduceTurn(turn: TurnState | undefined, event: ConversationEvent): TurnState | undefined {
  if (!turn) {
    return event.type === "user_message" || event.type === "retry"
      ? {
          seq: event.seq,
          steps: 0,
          usage: NO_USAGE,
          text: "",
          open: [],
          granted: [],
          failedSummaries: 0,
        }
      : undefined;
  }
  const without = (seq: number): OpenRequest[] => turn.open.filter((open) => open.seq !== seq);

  switch (event.type) {
    case "model_request":
    case "tool_request":
      return { ...turn, open: [...turn.open, event] };
    case "model_error":
      return { ...turn, text: event.text || turn.text };
    case "model_reply":
      return {
        ...turn,
        steps: turn.steps + 1,
        usage: addUsage(turn.usage, event.usage),
        text: event.text,
        open: without(event.request),
      };
    case "compacted":
    case "summary_error":
      return {
        ...turn,
        usage: addUsage(turn.usage, event.usage ?? NO_USAGE),
        failedSummaries: event.type === "compacted" ? 0 : turn.failedSummaries + 1,
      };
    case "approval_request":
      return { ...turn, asking: event.request };
    case "approval": {
      const request = turn.open.find((open) => open.seq === event.request);
      const lasts = event.decision === "turn" && request?.type === "tool_request";
      return {
        ...turn,
        asking: undefined,
        granted: turn.granted.concat(lasts ? request.name : []),
      };
    }
    case "tool_result":
      return {
        ...turn,
        open: without(event.request),
        asking: turn.asking === event.request ? undefined : turn.asking,
      };
    case "turn_end":
      return undefined;
    default:
      return turn;
  }
}
