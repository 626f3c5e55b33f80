import type { ConversationEvent, EventOf, Goal, Hash, Outcome } from "./events";
import { addSpent, costOf, NOTHING_SPENT, type Spent } from "./spending";

export interface GoalState extends Goal {
  /** Of its `goal_set`. */
  seq: number;
  status: "active" | "paused" | "ended";
  outcome?: Outcome;
  spent: Spent;
  /** The time that it has been at work. */
  ms: number;
  /** Of the latest event, until one has `usedMs`. Without that, `ms` goes by the events' times. */
  time?: number;
  /** The verifying of the latest turn, so far. Undefined unless that turn was finished. */
  round?: {
    checkStarted?: true;
    check?: EventOf<"check_result">;
    verifier?: EventOf<"child_start">;
    verdict?: EventOf<"verdict">;
  };
  /** The latest, of any round. */
  verdict?: EventOf<"verdict">;
  /** How many verdicts in a row failed these same files. */
  stall: { snapshot?: Hash; rounds: number };
  children: readonly EventOf<"child_start">[];
  /** The key of the attempt whose files were taken. */
  adopted?: string;
}

/** `snapshot` is the workspace before the event. */
export function reduceGoal(
  goal: GoalState | undefined,
  event: ConversationEvent,
  snapshot: Hash | undefined,
): GoalState | undefined {
  const { time, usedMs } = event;
  if (event.type === "goal_set") {
    const begun = { seq: event.seq, status: "active", spent: NOTHING_SPENT, ms: 0, time } as const;
    return { ...event.goal, ...begun, stall: { rounds: 0 }, children: [] };
  }
  if (!goal) return goal;
  if (event.type === "adopted") return { ...goal, adopted: event.key };
  // The wait after a crash or a pause is not time spent.
  if (event.type === "goal_resumed") return { ...goal, status: "active", outcome: undefined, time };
  if (goal.status === "ended") return goal;
  if (event.type === "goal_end") {
    const { paused, outcome } = event;
    const status = paused ? "paused" : "ended";
    return { ...goal, status, outcome, ms: usedMs ?? goal.ms, round: goal.round && {} };
  }
  if (goal.status === "paused") return goal;

  const spent = addSpent(goal.spent, costOf(event) ?? NOTHING_SPENT);
  const next =
    usedMs !== undefined || goal.time === undefined
      ? { ...goal, spent, ms: usedMs ?? goal.ms, time: undefined }
      : { ...goal, spent, ms: goal.ms + Math.max(0, time - goal.time), time };
  switch (event.type) {
    case "user_message":
      return { ...next, stall: { rounds: 0 } };
    case "turn_end":
      return { ...next, round: event.outcome.status === "done" ? {} : undefined };
    case "files_changed":
      // What was found so far is about other files.
      if (event.author !== "user" || !goal.round) return next;
      return { ...next, round: { checkStarted: goal.round.checkStarted } };
    case "check_start":
      return { ...next, round: { checkStarted: true } };
    case "check_result":
      return { ...next, round: { check: event } };
    case "child_start":
      if (event.role === "verifier") return { ...next, round: { ...goal.round, verifier: event } };
      return event.role === "attempt" ? { ...next, children: [...goal.children, event] } : next;
    case "verdict": {
      if (event.outdated) return { ...next, round: {} };
      const rounds = goal.stall.snapshot === snapshot ? goal.stall.rounds + 1 : 1;
      return { ...next, round: { verdict: event }, verdict: event, stall: { snapshot, rounds } };
    }
    default:
      return next;
  }
}
