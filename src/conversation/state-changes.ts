// Each appends one event, unless the conversation is in that state already.

import type { Journal } from "../loop/journal";
import type { Setup } from "./setup";

/** Pauses or ends a goal that nothing is working on, as after a crash, a fork or a rewind. */
export function leaveGoal(journal: Journal, how: "paused" | "ended"): void {
  const { goal } = journal.state;
  if (!goal || goal.status === "ended" || goal.status === how) return;
  journal.appendQuietly("harness", {
    type: "goal_end",
    outcome: { status: "stopped", text: "", usage: goal.spent.usage },
    ...(how === "paused" && { paused: true }),
  });
}

export function setMemory(journal: Journal, on: boolean): void {
  if (journal.state.usesMemory !== on) journal.appendQuietly("user", { type: "memory_set", on });
}

/** An imported log may name a sandbox that this playground lacks. Then the default takes over. */
export function leaveMissingSandbox(journal: Journal, setup: Setup): void {
  const { sandbox, allowedTools } = journal.state;
  if (setup.sandboxes.some(({ name }) => name === sandbox)) return;
  journal.appendQuietly("harness", {
    type: "configured",
    sandbox: setup.sandbox().name,
    ...(allowedTools && { allowedTools }),
  });
}
