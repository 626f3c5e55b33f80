import type { Journal } from "../loop/journal";

/** For a goal that nothing is working on, as after a crash, a fork or a rewind. */
export function leaveGoal(journal: Journal, how: "paused" | "ended"): void {
  const { goal } = journal.state;
  if (!goal || goal.status === "ended" || goal.status === how) return;
  journal.appendQuietly("harness", {
    type: "goal_end",
    outcome: { status: "stopped", text: "", usage: goal.spent.usage },
    ...(how === "paused" && { paused: true }),
  });
}
