import type { ConversationEvent, EventOf, Hash, Outcome, PlanStep, Role, Topic } from "./events";
import { type GoalState, reduceGoal } from "./goal-state";
import {
  isAgentOnPage,
  NO_PROCESSORS,
  type ProcessorsState,
  reduceProcessors,
  stillRunning,
} from "./processor-state";
import { addSpent, costOf, NOTHING_SPENT, type Spent } from "./spending";
import { NOTHING_SENT, reduceSent, type SentState } from "./trace-sent";
import {
  type Earlier,
  NOTHING_EARLIER,
  reduceEarlier,
  reduceTurn,
  type TurnState,
} from "./turn-state";
import { FROM_MEMORY } from "./withdrawn";

export interface ListedSource {
  /** As it last listed them. */
  tools?: [name: string, fingerprint: string][];
  isDown: boolean;
}

/** What the harness needs to know about a log. */
export interface ConversationState {
  /** This user's choice, or none for the default. Others in a shared conversation cannot change it. */
  sandbox?: string;
  /** Set if someone else configured the log last. The model was told of this one. */
  othersSandbox?: string;
  /** Others can only shorten it. */
  allowedTools?: string[];
  role?: Role;
  /** How many parents it has. */
  depth: number;
  instructions: Partial<Record<Topic, string>>;
  sources: ReadonlyMap<string, ListedSource>;
  /** By find_tools, oldest first. */
  loadedTools: readonly string[];
  usesMemory: boolean;
  /** The event that took back part of what the model had been told, until memory is on again. */
  withdrawnAt?: number;
  /** The model sees what came before this event only as a summary. */
  seesFrom: number;
  snapshot?: Hash;
  /** When the workspace last met a folder on disk. */
  folder?: EventOf<"folder_synced">;
  /** Names the sandbox's variables. */
  image?: string;
  pythonImage?: string;
  turn?: TurnState;
  earlier: Earlier;
  processors: ProcessorsState;
  /** Of the last turn or goal, and of the last turn. */
  outcome?: Outcome;
  lastTurn?: Outcome;
  goal?: GoalState;
  plan: readonly PlanStep[];
  /** Along the whole thread. */
  spent: Spent;
  /** With the latest request to a model. */
  sent: SentState;
}

export const initialState: ConversationState = {
  instructions: {},
  depth: 0,
  earlier: NOTHING_EARLIER,
  processors: NO_PROCESSORS,
  plan: [],
  spent: NOTHING_SPENT,
  sent: NOTHING_SENT,
  sources: new Map(),
  loadedTools: [],
  usesMemory: true,
  seesFrom: 0,
};

/** `state` is as of `previousOf(event)`. */
export function reduce(state: ConversationState, event: ConversationEvent): ConversationState {
  const cost = costOf(event);
  const turn = reduceTurn(state.turn, event);
  const next = {
    ...state,
    turn: turn && cost ? { ...turn, ...addSpent(turn, cost) } : turn,
    earlier: reduceEarlier(state.earlier, state.turn, event),
    processors: reduceProcessors(state.processors, event, turn !== undefined),
    goal: reduceGoal(state.goal, event, state.snapshot),
    spent: cost ? addSpent(state.spent, cost) : state.spent,
    sent: reduceSent(state.sent, event),
  };
  switch (event.type) {
    case "configured":
      return {
        ...next,
        ...(event.seq === 1 && { role: event.role, depth: event.depth ?? 0 }),
        sandbox: event.by ? state.sandbox : event.sandbox,
        othersSandbox: event.by ? event.sandbox : undefined,
        allowedTools: event.by
          ? inBoth(state.allowedTools, event.allowedTools)
          : event.allowedTools,
        image: undefined,
      };
    case "instructions":
      return {
        ...next,
        instructions: { ...state.instructions, [event.topic ?? "application"]: event.text },
      };
    case "tools_listed": {
      const { source, tools = state.sources.get(source)?.tools } = event;
      return {
        ...next,
        sources: new Map(state.sources).set(source, { tools, isDown: !event.tools }),
      };
    }
    case "compacted":
      return { ...next, seesFrom: event.keepFrom };
    case "folder_synced":
      return { ...next, folder: event };
    case "memory_set":
      return event.withdrawn
        ? { ...next, ...withdrawn(state), withdrawnAt: event.seq }
        : { ...next, usesMemory: event.on, ...(event.on && { withdrawnAt: undefined }) };
    case "files_changed":
    case "adopted":
    case "rewind":
      return { ...next, snapshot: event.snapshot ?? state.snapshot };
    case "tool_result":
      return {
        ...next,
        snapshot: event.snapshot ?? state.snapshot,
        ...(event.image && { [event.language ? "pythonImage" : "image"]: event.image }),
        plan: event.plan ?? state.plan,
        loadedTools: event.loaded ? withLoaded(state.loadedTools, event.loaded) : state.loadedTools,
      };
    case "turn_end":
      return { ...next, outcome: event.outcome, lastTurn: event.outcome };
    case "goal_end":
      return { ...next, outcome: event.outcome };
    default:
      return next;
  }
}

/** No list allows everything. */
export const inBoth = (a?: string[], b?: string[]): string[] | undefined =>
  a?.filter((name) => b?.includes(name) ?? true) ?? b;

/** Where someone else's rewind leads. It brings back nothing that this user has since taken away. */
export const rewoundByOther = (
  then: ConversationState,
  now: ConversationState,
): ConversationState => ({
  ...then,
  sandbox: now.sandbox,
  othersSandbox: then.othersSandbox ?? then.sandbox,
  allowedTools: inBoth(then.allowedTools, now.allowedTools),
  processors: stillRunning(then.processors, now.processors),
  turn: then.turn && { ...then.turn, granted: [] },
});

/** Without those topics, the next briefing tells again of the skills that are not from memory. */
const withdrawn = ({ instructions }: ConversationState): Partial<ConversationState> => ({
  usesMemory: false,
  instructions: { ...instructions, ...Object.fromEntries(FROM_MEMORY.map((topic) => [topic, ""])) },
});

/** The parts that can change which tools a conversation has. */
export const toolSettingsOf = (state: ConversationState): unknown[] => [
  state.sandbox,
  state.allowedTools,
  state.usesMemory,
  state.instructions,
  state.loadedTools,
  state.turn?.isUnattended,
];

/** Otherwise a module runs in its place, in a sandbox. */
export const hasBuiltInAgent = (state: ConversationState): boolean =>
  isAgentOnPage(state.processors);

const MAX_LOADED_TOOLS = 40;

/** The best match comes last, so that it is the last to leave. */
const withLoaded = (before: readonly string[], found: string[]): string[] =>
  [...before.filter((name) => !found.includes(name)), ...found.toReversed()].slice(
    -MAX_LOADED_TOOLS,
  );
