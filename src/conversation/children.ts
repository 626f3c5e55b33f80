// Subagents, verifiers and attempts are conversations, which their parent starts and waits for.

import { codeOf, messageOf } from "../base/failure";
import { effectsAfter } from "../log/effects";
import { type EventBody, type EventOf, NO_USAGE, type Outcome } from "../log/events";
import { addSpent, NOTHING_SPENT, type Spent, spentSince } from "../log/spending";
import { inBoth } from "../log/state";
import { threadOf } from "../log/thread";
import { Journal } from "../loop/journal";
import type { ModelOptions } from "../models/model";
import type { Child, Turn } from "./extension";
import type { NewChild } from "./scope";
import { setMemory } from "./state-changes";

export type ChildStart = EventOf<"child_start">;

export interface Finished {
  outcome: Outcome;
  /** Missing if it could not be made. */
  child?: Child;
  effects: string[];
}

/** The log names a child before it exists, so that after a crash the same one is found or made. */
export function startChild(
  { journal }: Turn,
  child: Omit<Extract<EventBody, { type: "child_start" }>, "type" | "key">,
): ChildStart {
  return journal.appendQuietly("harness", {
    type: "child_start",
    key: crypto.randomUUID(),
    ...child,
  });
}

/** A child that begins with its parent's files as they were at `start`, and one message. */
export function withFreshContext(
  { journal: parent, storage, setup }: Turn,
  start: ChildStart,
  message: string,
  tools?: string[],
): NewChild {
  const { sandbox, allowedTools, depth, snapshot, usesMemory } = parent.stateAt(start.seq);
  const narrowed = inBoth(tools, allowedTools);
  const role = start.role === "verifier" ? "verifier" : "subagent";
  const journal = new Journal(start.key, storage);
  journal.appendQuietly("harness", {
    type: "configured",
    sandbox: sandbox ?? setup.sandbox().name,
    role,
    depth: depth + 1,
    ...(narrowed && { allowedTools: narrowed }),
  });
  setMemory(journal, usesMemory && role === "subagent");
  if (snapshot) journal.appendQuietly("harness", { type: "files_changed", snapshot, changes: [] });
  journal.append("harness", { type: "user_message", text: message });
  return { journal, listed: { title: start.title, hidden: true } };
}

interface ChildOptions {
  /** Called only if the child does not exist yet. */
  make(): NewChild;
  /** Gives what to tell it when the user speaks meanwhile. Without this it hears nothing. */
  passOn?(text: string): string;
  /** This and `isTentative` are the parent's by default. */
  model?: ModelOptions;
  isTentative?: boolean;
}

/** Starts or resumes a child. Rejects only if the parent's log cannot be saved. */
export async function runChild(
  context: Turn,
  start: ChildStart,
  { make, passOn, model: given, isTentative = context.isTentative }: ChildOptions,
): Promise<Finished> {
  const { journal, budget, children, setup, live, signal } = context;
  await journal.save();
  const logged = threadOf(journal.events)
    .flatMap((event) => (event.type === "child_end" && event.key === start.key ? event.spent : []))
    .reduce(addSpent, NOTHING_SPENT);
  const sharesUpTo = start.at ?? 0;
  let child: Child | undefined;
  const unlogged = (): Spent =>
    child
      ? spentSince(
          addSpent(child.journal.stateAt(sharesUpTo).spent, logged),
          child.journal.state.spent,
        )
      : NOTHING_SPENT;

  budget.unlogged.add(unlogged);
  let outcome: Outcome;
  let stopFollowing: (() => void) | undefined;
  const stopForwarding = journal.onSaved.add((event) => {
    if (passOn && event.type === "user_message") child?.hear(passOn(event.text));
  });
  try {
    child = await context.openChild(start.key, make);
    children.set(start.key, child);
    stopFollowing = child.live.onChange.add(() => live.onChange.emit());
    const usual = given ?? context.model();
    const model = start.model === undefined ? usual : setup.modelNamed(start.model, usual);
    outcome = await child.workFor({ budget, setup, model, isTentative }, signal);
  } catch (error) {
    outcome = {
      status: "failed",
      text: "",
      usage: NO_USAGE,
      error: { code: codeOf(error), message: messageOf(error) },
    };
  }
  stopFollowing?.();
  stopForwarding();
  children.delete(start.key);
  budget.unlogged.delete(unlogged);

  const effects = child ? effectsAfter(child.journal.events, sharesUpTo + 1) : [];
  const { status, error } = outcome;
  journal.appendQuietly("harness", {
    type: "child_end",
    key: start.key,
    status,
    spent: unlogged(),
    ...(error && { error }),
    ...(effects.length > 0 && { effects }),
  });
  await journal.save();
  return { outcome, child, effects };
}
