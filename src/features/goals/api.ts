// The public part of goals.
import type { Goal, Outcome } from "../../log/events";

export interface GoalsApi {
  /** Works, turn after turn, until the goal is verified or blocked, or its budget is spent. `stop` pauses it. */
  pursue(goal: Goal): Promise<Outcome>;
  /** Takes the files of that attempt, from 1, at the latest goal. */
  adopt(attempt: number): Promise<void>;
}
