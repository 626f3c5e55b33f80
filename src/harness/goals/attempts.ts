// Several forks pursue one goal at once, and the files of one are taken.
import { Failure } from "../../base/failure";
import { NO_USAGE, type Outcome } from "../../log/events";
import type { GoalState } from "../../log/goal-state";
import { spentSince, tokensSpent } from "../../log/spending";
import { callRecords } from "../../log/tool-calls";
import { rebase } from "../../workspace/merge";
import { forkedJournal } from "../branching";
import { HELD_FOR_ADOPTION } from "../call-tool";
import { type ChildStart, runChild, startChild } from "../children";
import type { NewChild } from "../owner";
import { titleFrom } from "../titles";
import type { Child, TurnContext } from "../turn-context";
import { leaveGoal } from "./leave";

export async function runAttempts(context: TurnContext): Promise<Outcome> {
  const { journal, signal } = context;
  const goal = journal.state.goal as GoalState;
  context.family.verifier = context.model();
  if (!journal.state.turn) journal.appendQuietly("harness", { type: "retry" });
  const starts = Array.from({ length: goal.attempts ?? 1 }, (_, index) => {
    const model = goal.models?.[index % goal.models.length];
    const title = titleFrom(`Attempt ${index + 1}: ${goal.objective}`);
    return (
      goal.children[index] ??
      startChild(context, { role: "attempt", title, at: goal.seq - 1, ...(model && { model }) })
    );
  });

  const finished = await Promise.all(
    starts.map(async (start) => ({
      start,
      ...(await runChild(context, start, () => fork(context, start, goal))),
    })),
  );

  const rank = ({ journal }: Child): number => {
    const { goal: own, spent } = journal.state;
    const tokens = tokensSpent(spentSince(journal.stateAt(goal.seq - 1).spent, spent));
    return own?.verdict?.touched ? tokens + Number.MAX_SAFE_INTEGER / 2 : tokens;
  };
  const [best] = finished
    .flatMap(({ start, outcome, child }) =>
      outcome.status === "done" && child ? { start, outcome, child } : [],
    )
    .sort((a, b) => rank(a.child) - rank(b.child));
  // After Stop, the choice is the user's. When time runs out, what was verified still counts.
  if (signal.aborted && (!best || signal.reason?.code === "stopped")) throw signal.reason;
  if (best) {
    await adopt(context, best.start, best.child);
    return best.outcome;
  }

  const outcomes = finished.map(({ outcome }) => outcome);
  const worst = ["limit", "failed", "stopped"].flatMap(
    (status) => outcomes.find((each) => each.status === status) ?? [],
  );
  const reason = outcomes.every(({ status }) => status === "failed")
    ? worst[0]
    : worst.find(({ status }) => status === "limit");
  const error = {
    code: "no_attempt_passed",
    message: `None of the ${starts.length} attempts was verified.`,
  };
  return reason ? { ...reason, text: "" } : { status: "blocked", text: "", usage: NO_USAGE, error };
}

function fork(
  { journal: parent, storage }: TurnContext,
  { key, at = 1, title }: ChildStart,
  goal: GoalState,
): NewChild {
  const { objective, checkCommand, rubric } = goal;
  // What its siblings do meanwhile is none of its past.
  const journal = forkedJournal(parent, at, storage, { id: key, knownUpTo: at });
  leaveGoal(journal, "ended");
  journal.appendQuietly("harness", {
    type: "goal_set",
    goal: JSON.parse(JSON.stringify({ objective, checkCommand, rubric })),
  });
  journal.append("harness", { type: "user_message", text: objective });
  return { journal, listed: { title }, from: { parent: parent.id, at } };
}

/** Puts its files in place of the goal's first ones, or of an attempt adopted before. Later edits stay. */
export async function adopt(
  { journal, files, memory }: Pick<TurnContext, "journal" | "files" | "memory">,
  start: ChildStart,
  attempt: Child,
): Promise<void> {
  if (attempt.journal.id === journal.id)
    throw new Failure("bad_input", "An attempt cannot adopt itself.");
  const earlier = journal.events.findLast(
    (event) => event.type === "adopted" && event.seq > start.seq,
  );
  const base = earlier?.type === "adopted" ? files.at(earlier.theirs) : files.after(start.at ?? 1);
  const theirs = attempt.files.saved;
  const { state } = attempt.journal;

  await files.exclusively(async (latest) => {
    const merge = await rebase(await base.contentsTo(theirs), base, latest);
    const edit = await latest.edit(merge.files);
    const adopted = {
      type: "adopted",
      key: start.key,
      title: start.title,
      verified: state.goal?.verdict?.passed === true,
      text: state.lastTurn?.text ?? "",
      conflicts: merge.conflicts.map(({ path }) => path),
      ...(theirs.hash && { theirs: theirs.hash }),
      ...(state.goal?.verdict?.touched && { touched: state.goal.verdict.touched }),
      ...edit?.change,
    } as const;
    journal.appendQuietly("harness", adopted, edit?.objects);
  });
  await journal.save();

  for (const { request, result } of callRecords(attempt.journal.events.slice(start.at)).values()) {
    if (request.name !== "remember" || result?.output !== HELD_FOR_ADOPTION) continue;
    const { text, always, replaces: id } = Object(request.input);
    const replaces = (await memory.facts.list()).find((fact) => fact.id === id)?.id;
    const source = { at: { conversation: attempt.journal.id, seq: request.seq } };
    // A fact that memory refuses is no reason to fail the goal.
    await memory.facts.save(text, { always, source, replaces }).catch(() => {});
  }
}
