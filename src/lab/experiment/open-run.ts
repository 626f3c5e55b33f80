// An experiment's run is stored like any conversation, so a reload finds it as it was.

import { diffLines } from "diff";
import { type ConversationEvent, type Outcome, SCRIPTED_HOST } from "../../log/events";
import { callRecords } from "../../log/tool-calls";
import { scriptedFetch } from "../../models/scripted";
import type { OpenConversation } from "../../playground";
import { OpenPlayground } from "../../playground";
import type { Approvals } from "../../ui/chat/approvals";
import { LAB_PREFIX } from "../dummies";
import { AS_GIVEN, progress, type Setup, saveWork, type Work, workOn } from "../progress";
import type { Experiment, Stage, World } from "./experiment";

/** Of the list of runs, and of the world's lines. A student's loop must not fill the storage. */
const MOST_KEPT = 50;
const MAX_LINE_LENGTH = 300;
const MAX_EDIT_LENGTH = 160;

const DECISIONS = {
  once: "Allow once",
  turn: "Allow for this turn",
  always: "Always allow",
  deny: "Deny",
};

const LEFT = "You left before this run ended, so it has no result. Run it again.";

export interface Opened {
  conversation: OpenConversation;
  /** Files the result once the turn has ended. */
  finish(turn: Promise<Outcome>): Promise<void>;
  close(): Promise<void>;
}

interface Wanted {
  experiment: Experiment;
  starterFiles: Record<string, string>;
  approvals: Approvals;
  id: string;
  runId: string;
  isNew: boolean;
}

export async function openRun(wanted: Wanted): Promise<Opened | undefined> {
  const { id, runId, experiment, starterFiles, approvals, isNew } = wanted;
  /** Undefined once another run, or a reset, has taken its place. */
  const current = (): Work["latest"] => {
    const { latest } = workOn(progress(), id);
    return latest?.id === runId ? latest : undefined;
  };
  const { setup } = current() ?? {};
  if (!setup) return undefined;

  const world: World = {
    lines: () => current()?.world ?? [],
    note(line) {
      const latest = current();
      if (!latest) throw new Error("This run is over.");
      if (latest.world.length >= MOST_KEPT) throw new Error("The lab's pretend world is full.");
      saveWork(id, {
        latest: { ...latest, world: [...latest.world, line.slice(0, MAX_LINE_LENGTH)] },
      });
    },
  };
  const files = { ...starterFiles, ...setup.edits };
  const chosen = Object.fromEntries(
    Object.keys(experiment.switches).map((name) => [name, setup.chosen[name] ?? 0]),
  );
  const stage: Stage = experiment.stage({ chosen, files, world, conversation: () => conversation });
  const model = {
    baseURL: `https://${SCRIPTED_HOST}`,
    name: "scripted",
    fetch: scriptedFetch(stage.script),
  };
  const playground = await OpenPlayground.start(
    { ...stage.options, model, storageKey: `${LAB_PREFIX}-${id}` },
    stage.options.onApproval ? undefined : approvals.ask,
  );
  if (isNew) await playground.erase();
  else if (!(await playground.storage.getConversation(runId)))
    return void (await playground.close());
  const conversation: OpenConversation = await (isNew
    ? playground.createAs(runId, { files, memory: false, placement: stage.placement })
    : playground.open(runId));

  let isLeft = false;
  async function resultOf(outcome: Outcome): Promise<string> {
    if (outcome.status === "failed") return `The run failed: ${outcome.error?.message}`;
    // What had not happened yet must not pass for what was prevented.
    const caveat = outcome.status === "stopped" ? "\nYou stopped this run before its end." : "";
    return (await stage.result(outcome, conversation.journal.events)) + caveat;
  }
  async function finish(turn: Promise<Outcome>): Promise<void> {
    const outcome = await turn;
    const counts = !isLeft;
    const result = counts ? await resultOf(outcome) : LEFT;
    const latest = current();
    // Two tabs can both resume it.
    if (!latest || latest.result !== undefined) return;
    const decisions = stage.options.onApproval ? [] : decisionsIn(conversation.journal.events);
    const runs = counts ? [{ setup: describe(wanted, latest.setup), result, decisions }] : [];
    saveWork(id, {
      latest: { ...latest, result },
      runs: [...workOn(progress(), id).runs, ...runs].slice(-MOST_KEPT),
    });
  }
  function close(): Promise<void> {
    isLeft = true;
    return playground.close();
  }
  const latest = current();
  if (isNew && latest) {
    saveWork(id, { latest: { ...latest, isStored: true } });
    finish(conversation.send(stage.request)).catch(reportError);
  }
  return { conversation, finish, close };
}

function decisionsIn(events: readonly ConversationEvent[]): string[] {
  const decisions = [...callRecords(events).values()].flatMap(({ request, approval }) =>
    approval
      ? `${DECISIONS[approval.decision]}: ${request.name} ${cut(JSON.stringify(request.input))}`
      : [],
  );
  const more = decisions.length - MOST_KEPT;
  return more > 0 ? [...decisions.slice(0, MOST_KEPT), `and ${more} more`] : decisions;
}

const cut = (text = ""): string =>
  text.length > MAX_EDIT_LENGTH ? `${text.slice(0, MAX_EDIT_LENGTH)}…` : text;

function describe({ experiment, starterFiles }: Wanted, { chosen, edits }: Setup): string {
  const switched = Object.entries(experiment.switches).flatMap(([name, choices]) =>
    chosen[name] ? `${name}: ${choices[chosen[name]]}` : [],
  );
  const edited = Object.entries(edits).flatMap(([path, text]) =>
    text === starterFiles[path]
      ? []
      : `Edited ${path}: ${describeEdit(starterFiles[path] ?? "", text)}`,
  );
  return [...switched, ...edited].join("; ") || AS_GIVEN;
}

/** What was written, or else what was taken out, so that two edits of a file can be told apart. */
function describeEdit(before: string, after: string): string {
  const parts = diffLines(before, after, { ignoreNewlineAtEof: true });
  const added = parts.filter(({ added }) => added);
  const shown = added.length > 0 ? added : parts.filter(({ removed }) => removed);
  const text = shown
    .map(({ value }) => value)
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();
  return `${added.length > 0 ? "wrote" : "removed"} “${cut(text)}”`;
}
