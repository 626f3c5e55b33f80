import { Failure } from "../../base/failure";
import { check } from "../../conversation/checks";
import type { BaseConversation } from "../../conversation/conversation";
import type { Extension } from "../../conversation/extension";
import { leaveGoal } from "../../conversation/state-changes";
import type { Begun } from "../../conversation/turns";
import type { Goal } from "../../log/events";
import { goalSchema } from "../../log/goal-schema";
import type { GoalState } from "../../log/goal-state";
import type { Spent } from "../../log/spending";
import { abandonInterrupted } from "../../loop/turn-end";
import type { GoalsApi } from "./api";
import { runGoal, setGoal } from "./pursue";
import verifier from "./verifier.md?raw";

/** Besides `GoalsApi`, it has what Fumehood's own interface needs. */
interface Members extends GoalsApi {
  postGoal(goal: Goal): Promise<Begun>;
  dropGoal(): Promise<void>;
  /** What the goal has spent, including its running children. */
  goalSpent(): Spent | undefined;
}

export function goals(conversation: BaseConversation): Extension & { api: Members } {
  const { journal, turns } = conversation;
  const active = (): GoalState | undefined =>
    journal.state.goal?.status === "active" ? journal.state.goal : undefined;

  return {
    prompts: { verifier },
    drive: (turn) => active() && journal.write(() => runGoal(turn)),
    allowance(usual) {
      const goal = active();
      if (!goal) return undefined;
      const { limits = usual.limits, spent, ms } = goal;
      return {
        of: "goal",
        limits: { ...limits, steps: limits.steps ?? usual.limits.steps },
        spent,
        ms,
      };
    },
    api: {
      pursue: async (goal) => (await postGoal(conversation, goal)).outcome,
      postGoal: (goal) => postGoal(conversation, goal),
      adopt: (attempt) => adoptAttempt(conversation, attempt),
      dropGoal: () => turns.betweenTurns(async () => leaveGoal(journal, "ended")),
      goalSpent() {
        const budget = turns.running?.budget;
        return active() && budget?.root === journal ? budget.spent : journal.state.goal?.spent;
      },
    },
  };
}

async function postGoal({ turns, sandbox }: BaseConversation, given: Goal): Promise<Begun> {
  const goal = checkedGoal(given);
  const begun = await turns.enter({
    prepare: () => (turns.running ? Promise.resolve() : sandbox.sync()),
    steer() {
      throw new Failure(
        "busy",
        "A turn is running. Stop it, or wait for it to end, and then set the goal.",
      );
    },
    start: ({ journal }) => setGoal(journal, goal),
  });
  await turns.touch(goal.objective);
  return begun;
}

async function adoptAttempt(conversation: BaseConversation, attempt: number): Promise<void> {
  const { journal, turns } = conversation;
  const { children, adopted } = journal.savedState.goal ?? {};
  const start = children?.[attempt - 1];
  if (!start)
    throw new Failure("bad_input", `The latest goal has no attempt ${JSON.stringify(attempt)}.`);
  const [child, { adopt }] = await Promise.all([
    conversation.child(start.key),
    import("./attempts"),
    conversation.stop(),
    // Its files are to be taken out, and a shared attempt's come to this device only when it is opened.
    adopted && conversation.child(adopted).catch(() => {}),
  ]);
  await turns.betweenTurns(async (turn) => {
    leaveGoal(journal, "ended");
    abandonInterrupted(journal);
    await adopt(turn, start, child);
  });
}

/** Fields that are blank or endless are left out. */
function checkedGoal(goal: Goal): Goal {
  const isNone = (key: string, value: unknown): boolean =>
    value === Number.POSITIVE_INFINITY ||
    (key !== "objective" && typeof value === "string" && value.trim() === "");
  const given: unknown = JSON.parse(
    JSON.stringify(goal ?? null, (key, value) => (isNone(key, value) ? undefined : value)),
  );
  check(goalSchema, given, "The goal");
  return goalSchema.parse(given);
}
