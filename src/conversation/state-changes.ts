// Each appends one event, unless the conversation is in that state already.

import { type ConversationState, inBoth } from "../log/state";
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

export function withdrawMemory(journal: Journal): void {
  if (!journal.state.withdrawnAt)
    journal.appendQuietly("user", { type: "memory_set", on: false, withdrawn: true });
}

/** Going back must not bring memory back unnoticed. */
export function keepMemory(journal: Journal, before: ConversationState): void {
  if (before.withdrawnAt) withdrawMemory(journal);
  else setMemory(journal, before.usesMemory);
}

/**
 * Logs the sandbox that this user's work runs in, if the log names another's choice, or one that this
 * playground lacks. Then the default takes over. A child that another configured keeps to its `root`.
 */
export function takeOwnSettings(journal: Journal, setup: Setup, root: Journal = journal): void {
  const { sandbox = setup.sandbox().name, othersSandbox, allowedTools: listed } = journal.state;
  const own = (othersSandbox === undefined ? journal : root).state;
  const { name } = setup.sandboxes.find((each) => each.name === own.sandbox) ?? setup.sandbox();
  const allowedTools = inBoth(listed, own.allowedTools);
  const isSame = sandbox === name && (othersSandbox ?? name) === name;
  if (isSame && allowedTools?.length === listed?.length) return;
  journal.appendQuietly("harness", {
    type: "configured",
    sandbox: name,
    ...(allowedTools && { allowedTools }),
  });
}
