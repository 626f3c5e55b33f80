// A goal: turn after turn, each verified by something other than the worker.
import { Failure } from "../../base/failure";
import type { Turn } from "../../conversation/extension";
import { leaveGoal } from "../../conversation/state-changes";
import type { Goal, Outcome } from "../../log/events";
import type { GoalState } from "../../log/goal-state";
import type { Journal } from "../../loop/journal";
import { runTurn } from "../../loop/turn";
import { abandonInterrupted, endTurn, outcomeOf } from "../../loop/turn-end";

/** So many failed verdicts on the same files mean that the worker has nothing more to try. */
const MAX_STALLED_ROUNDS = 3;

export function setGoal(journal: Journal, goal: Goal): void {
  leaveGoal(journal, "ended");
  abandonInterrupted(journal);
  journal.appendQuietly("user", { type: "goal_set", goal });
  const message = { type: "user_message", text: goal.objective } as const;
  // Attempts do the work, so this conversation's own agent must not start on it.
  if (hasAttempts(goal)) journal.appendQuietly("user", message);
  else journal.append("user", message);
}

const hasAttempts = ({ attempts = 1 }: Goal): boolean => attempts > 1;

export async function runGoal(context: Turn): Promise<Outcome> {
  const { journal, budget, signal } = context;
  const goal = (): GoalState => journal.state.goal as GoalState;

  /** In one step with the decision, so that no message slips in between. */
  function end(ending: Outcome): Outcome {
    const outcome = { ...ending, usage: goal().spent.usage };
    const paused = outcome.status === "stopped" || outcome.status === "failed";
    if (journal.state.turn) {
      if (ending.status === "done") journal.appendQuietly("harness", { type: "turn_end", outcome });
      else
        endTurn(
          journal,
          new Failure(
            ending.error?.code ?? "stopped",
            ending.error?.message ?? "The user stopped the turn.",
          ),
        );
    }
    journal.appendQuietly("harness", { type: "goal_end", outcome, ...(paused && { paused }) });
    return outcome;
  }

  if (budget.root === journal) journal.clock = () => budget.readClock().ms;

  // Not before the first model call, which would have to wait while the files are read.
  const stopWarming = journal.onSaved.add(({ type }) => {
    if (type !== "model_start") return;
    stopWarming();
    if (goal().checkCommand) context.sandbox.warmUp(signal);
  });

  try {
    const { verify } = await import("./verify");
    if (hasAttempts(goal()) && goal().adopted === undefined) {
      const outcome = await (await import("./attempts")).runAttempts(context);
      // Otherwise what was adopted is verified here, and this conversation does what is left.
      if (outcome) return end(outcome);
    }
    for (;;) {
      if (journal.state.turn) {
        const outcome = await runTurn(context);
        if (outcome.status !== "done") return end(outcome);
        continue;
      }
      signal.throwIfAborted();
      const { round, stall } = goal();
      if (round && !round.verdict) await verify(context);
      else if (round?.verdict?.passed)
        return end({ ...(journal.state.lastTurn as Outcome), status: "done" });
      else {
        if (stall.rounds >= MAX_STALLED_ROUNDS)
          throw new Failure(
            "no_progress",
            `The same files failed ${stall.rounds} times in a row, so the goal is blocked.`,
          );
        budget.check();
        journal.append("harness", { type: "retry" });
      }
    }
  } catch (error) {
    await journal.save();
    return end({ ...outcomeOf(error, undefined), text: journal.state.lastTurn?.text ?? "" });
  } finally {
    journal.clock = undefined;
    stopWarming();
  }
}
