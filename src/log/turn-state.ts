// The turn that is open, and what the last one leaves to a processor's.
import { type ConversationEvent, type EventOf, NO_USAGE, type Usage } from "./events";
import { addSpent, NOTHING_SPENT, type Spent } from "./spending";

export type OpenRequest = EventOf<"model_request" | "tool_request">;

export interface TurnState {
  /** Of the event that began the turn. */
  seq: number;
  /** Since when it has been at work, and for how long it had been before that. */
  time: number;
  ms: number;
  /** A trigger began it, so nobody is there to ask. */
  isUnattended: boolean;
  /** A heartbeat began it, so an empty reply is an answer. */
  mayBeSilent: boolean;
  /** It waits for an answer from the inbox, and nothing is running. */
  isHeld: boolean;
  /** Otherwise it only carries out what processors asked for, and the harness ends it. */
  isAgents: boolean;
  /** The user has spoken since the model was last shown the log. */
  hasUnread: boolean;
  steps: number;
  usage: Usage;
  /** The model's latest words. */
  text: string;
  /** Requests with no result yet, oldest first. */
  open: readonly OpenRequest[];
  /** The request that waits for a person's decision. */
  asking?: number;
  /** The one that did so before the turn was resumed, until a person is asked again. */
  askedBefore?: number;
  /** Tools approved for the rest of the turn. */
  granted: readonly string[];
  /** How often each call has failed, since the files last changed or the user spoke. */
  failures: ReadonlyMap<string, number>;
  /** By review. */
  denials: { inARow: number; inAll: number };
  /** Since the last one that worked. */
  failedSummaries: number;
  /** Since the last reply that was accepted. */
  corrections: number;
}

/** A turn that a processor begins goes on with the budget of those before it. */
export interface Earlier extends Spent {
  ms: number;
  /** After Stop, a limit or a failure, only the user begins a turn. */
  isDone: boolean;
}

export const NOTHING_EARLIER: Earlier = { ...NOTHING_SPENT, ms: 0, isDone: true };

const msAt = (turn: TurnState, now: number): number =>
  turn.ms + (turn.isHeld ? 0 : now - turn.time);

/** `turn` is as it was before `event`. */
export function reduceEarlier(
  earlier: Earlier,
  turn: TurnState | undefined,
  event: ConversationEvent,
): Earlier {
  if (!turn) return event.author === "user" || isPrompt(event) ? NOTHING_EARLIER : earlier;
  if (event.type !== "turn_end") return earlier;
  const ms = earlier.ms + msAt(turn, event.time);
  return { ...addSpent(earlier, turn), ms, isDone: event.outcome.status === "done" };
}

/** It asks the agent to work. */
export const isPrompt = ({ type }: ConversationEvent): boolean =>
  type === "user_message" || type === "retry" || type === "triggered";

export const beginsTurn = (event: ConversationEvent): boolean =>
  isPrompt(event) || (event.author === "processor" && event.type !== "custom");

const NO_FAILURES: TurnState["failures"] = new Map();

export const signatureOfCall = ({ name, input }: EventOf<"tool_request">): string =>
  JSON.stringify([name, input]);

function failuresAfter(
  { open, failures }: TurnState,
  result: EventOf<"tool_result">,
): TurnState["failures"] {
  const request = open.find(({ seq }) => seq === result.request);
  if (result.snapshot) return NO_FAILURES;
  if (request?.type !== "tool_request" || request.author !== "agent") return failures;
  if (result.cutOff === "stopped" || (!result.failed && failures.size === 0)) return failures;
  const call = signatureOfCall(request);
  return new Map(failures).set(call, result.failed ? (failures.get(call) ?? 0) + 1 : 0);
}

const newTurn = (event: ConversationEvent): TurnState => ({
  seq: event.seq,
  time: event.time,
  ms: 0,
  isUnattended: event.type === "triggered",
  mayBeSilent: event.type === "triggered" && event.kind === "heartbeat",
  isHeld: false,
  isAgents: false,
  hasUnread: false,
  steps: 0,
  usage: NO_USAGE,
  text: "",
  open: [],
  granted: [],
  failures: NO_FAILURES,
  denials: { inARow: 0, inAll: 0 },
  failedSummaries: 0,
  corrections: 0,
});

export function reduceTurn(
  turn: TurnState | undefined,
  event: ConversationEvent,
): TurnState | undefined {
  if (!turn) return beginsTurn(event) ? reduceTurn(newTurn(event), event) : undefined;
  const without = (seq: number): OpenRequest[] => turn.open.filter((open) => open.seq !== seq);

  switch (event.type) {
    case "model_request":
    case "tool_request":
      return { ...turn, open: [...turn.open, event] };
    case "model_start":
      return { ...turn, hasUnread: false };
    case "model_error":
      return {
        ...turn,
        // Words that were not accepted are no answer.
        text: (!event.usage && event.text) || turn.text,
        corrections: turn.corrections + (event.correction ? 1 : 0),
      };
    case "model_reply":
      return {
        ...turn,
        isAgents: true,
        text: event.text,
        corrections: 0,
        // One reply answers everyone who asked for one.
        open: turn.open.filter(({ type }) => type !== "model_request"),
      };
    case "compacted":
    case "summary_error":
      return {
        ...turn,
        failedSummaries: event.type === "compacted" ? 0 : turn.failedSummaries + 1,
      };
    case "tools_listed":
      // A resumed turn may find other tools than those that were approved for it.
      return { ...turn, granted: [] };
    case "review": {
      const { inARow, inAll } = turn.denials;
      return {
        ...turn,
        denials:
          event.decision === "deny"
            ? { inARow: inARow + 1, inAll: inAll + 1 }
            : { inARow: 0, inAll },
      };
    }
    case "approval_request":
      return {
        ...turn,
        asking: event.request,
        askedBefore: undefined,
        granted: event.problem ? [] : turn.granted,
      };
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
        failures: failuresAfter(turn, event),
        asking: turn.asking === event.request ? undefined : turn.asking,
      };
    case "user_message":
      return { ...turn, isAgents: true, hasUnread: true, failures: NO_FAILURES };
    case "retry":
    case "triggered":
      return { ...turn, isAgents: true, failures: NO_FAILURES };
    case "turn_held":
      return {
        ...turn,
        ms: Math.min(msAt(turn, event.time), event.ms ?? Number.POSITIVE_INFINITY),
        isHeld: true,
      };
    case "turn_resumed":
      return {
        ...turn,
        time: event.time,
        isHeld: false,
        ...(!turn.isHeld && !turn.isUnattended && { asking: undefined, askedBefore: turn.asking }),
      };
    case "files_changed":
      return { ...turn, failures: NO_FAILURES };
    case "turn_end":
      return undefined;
    default:
      return turn;
  }
}
