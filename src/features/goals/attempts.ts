// Several forks pursue one goal at once, and the files of one are taken.

import { Failure } from "../../base/failure";
import { forkedJournal } from "../../conversation/branching";
import { type ChildStart, type Finished, runChild, startChild } from "../../conversation/children";
import type { Child, Turn } from "../../conversation/extension";
import type { NewChild } from "../../conversation/scope";
import { leaveGoal } from "../../conversation/state-changes";
import { titleFrom } from "../../conversation/titles";
import { type EventOf, NO_USAGE, type Outcome } from "../../log/events";
import type { GoalState } from "../../log/goal-state";
import { spentSince, tokensSpent } from "../../log/spending";
import { threadOf } from "../../log/thread";
import { callRecords } from "../../log/tool-calls";
import type { Journal } from "../../loop/journal";
import { rebase } from "../../workspace/merge";
import { judges } from "./verify";

type Attempt = Finished & { start: ChildStart };

/** Undefined if one was adopted, and its verdict is not about what the user now has or wants. */
export async function runAttempts(context: Turn): Promise<Outcome | undefined> {
  const { journal, files, signal } = context;
  const goal = journal.state.goal as GoalState;
  judges.set(context.budget, context.model());
  if (!journal.state.turn) journal.appendQuietly("harness", { type: "retry" });
  const starts = Array.from({ length: goal.attempts ?? 1 }, (_, index) => {
    const model = goal.models?.[index % goal.models.length];
    const title = titleFrom(`Attempt ${index + 1}: ${goal.objective}`);
    return (
      goal.children[index] ??
      startChild(context, { role: "attempt", title, at: goal.seq - 1, ...(model && { model }) })
    );
  });

  const run = async (start: ChildStart): Promise<Attempt> => ({
    start,
    ...(await runChild(context, start, {
      make: () => fork(context, start, goal),
      passOn: (text) => text,
      isTentative: true,
    })),
  });
  const missedBy = (child: Child): string[] => unheard(journal, goal, child.journal);
  const isBehind = ({ outcome: { status }, child }: Attempt): boolean =>
    (status === "done" || status === "blocked") &&
    child !== undefined &&
    missedBy(child).length > 0;
  async function catchUp(attempt: Attempt): Promise<Attempt> {
    const { child, start } = attempt;
    if (!child || !isBehind(attempt)) return attempt;
    await child.journal.write(() => {
      child.journal.appendQuietly("harness", { type: "goal_resumed" });
      for (const text of missedBy(child))
        child.journal.append("harness", { type: "user_message", text });
    });
    return run(start);
  }
  let finished = await Promise.all(starts.map(run));
  while (!signal.aborted && finished.some(isBehind))
    finished = await Promise.all(finished.map(catchUp));

  const rank = ({ journal }: Child): number => {
    const { goal: own, spent } = journal.state;
    const tokens = tokensSpent(spentSince(journal.stateAt(goal.seq - 1).spent, spent));
    const changedCheck = own?.verdict?.touched && !own.verdict.mayBeWork;
    return changedCheck ? tokens + Number.MAX_SAFE_INTEGER / 2 : tokens;
  };
  const [best] = finished
    .flatMap(({ start, outcome, child }) =>
      outcome.status === "done" && child && missedBy(child).length === 0
        ? { start, outcome, child }
        : [],
    )
    .sort((a, b) => rank(a.child) - rank(b.child));
  // After Stop, the choice is the user's. When time runs out, what was verified still counts.
  if (signal.aborted && (!best || signal.reason?.code === "stopped")) throw signal.reason;
  if (best) {
    const { start, outcome, child } = best;
    // In one step with the adoption, so that a crash leaves no turn with nothing to do.
    await adopt(context, start, child, () => {
      const usage = journal.state.turn?.usage ?? NO_USAGE;
      if (missedBy(child).length === 0)
        journal.appendQuietly("harness", { type: "turn_end", outcome: { ...outcome, usage } });
    });
    const verdict = child.journal.state.goal?.verdict;
    const isVerified =
      verdict?.passed && child.journal.stateAt(verdict.seq).snapshot === files.latest.hash;
    return isVerified && !journal.state.turn ? outcome : undefined;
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

/** What the user said to steer the goal, and the attempt has not been told. */
function unheard(parent: Journal, goal: GoalState, attempt: Journal): string[] {
  const said = (journal: Journal, since: number): EventOf<"user_message">[] =>
    threadOf(journal.all).flatMap((event) =>
      // The first is the objective.
      event.type === "user_message" && event.seq > since + 1 ? event : [],
    );
  const heard = said(attempt, attempt.state.goal?.seq ?? 0).map(({ text }) => text);
  return said(parent, goal.seq).flatMap(({ seq, text }) => {
    if (parent.stateAt(seq).goal?.status !== "active") return [];
    if (!heard.includes(text)) return text;
    heard.splice(heard.indexOf(text), 1);
    return [];
  });
}

function fork(
  { journal: parent, storage }: Turn,
  { key, at = 1, title }: ChildStart,
  goal: GoalState,
): NewChild {
  const { objective, checkCommand, rubric, editable } = goal;
  // What its siblings do meanwhile is none of its past.
  const journal = forkedJournal(parent, at, storage, { id: key, knownUpTo: at });
  leaveGoal(journal, "ended");
  journal.appendQuietly("harness", {
    type: "goal_set",
    goal: JSON.parse(JSON.stringify({ objective, checkCommand, rubric, editable })),
  });
  journal.append("harness", { type: "user_message", text: objective });
  return { journal, listed: { title }, from: { parent: parent.id, at } };
}

/** Puts its files in place of the goal's first ones, or of an attempt adopted before. Later edits stay. */
export async function adopt(
  { journal, files, extensions }: Turn,
  start: ChildStart,
  attempt: Child,
  onAdopted?: () => void,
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
      ...((edit?.change.snapshot ?? latest.hash) !== theirs.hash && { mixed: true as const }),
      text: state.lastTurn?.text ?? "",
      conflicts: merge.conflicts.map(({ path }) => path),
      ...(theirs.hash && { theirs: theirs.hash }),
      ...(state.goal?.verdict?.touched && { touched: state.goal.verdict.touched }),
      ...edit?.change,
    } as const;
    journal.appendQuietly("harness", adopted, edit?.objects);
    onAdopted?.();
  });
  await journal.save();

  for (const { request, result } of callRecords(attempt.journal.events.slice(start.at)).values()) {
    if (!result?.postponed) continue;
    for (const each of extensions)
      await each.runPostponed?.({ conversationId: attempt.journal.id, request });
  }
}
