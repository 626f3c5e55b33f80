import { useCallback, useEffect, useState } from "react";
import { messageOf } from "../../base/failure";
import { Queue } from "../../base/queue";
import type { OpenConversation } from "../../playground";
import { Approvals } from "../../ui/chat/approvals";
import { type Setup, saveWork, useProgress, type Work, workOn } from "../progress";
import type { Experiment } from "./experiment";
import { type Opened, openRun } from "./open-run";

const UNCHANGED: Setup = { chosen: {}, edits: {} };

/** A page closes its playground before the next opens one. */
const openings = new Queue();

export interface Run {
  experiment: Experiment;
  starterFiles: Record<string, string>;
  /** What the controls show. */
  setup: Setup;
  latest: Work["latest"];
  conversation?: OpenConversation;
  isOpening: boolean;
  approvals: Approvals;
  problem?: string;
  change(setup: Setup): void;
  start(how: "as given" | "as changed"): void;
  resume(): void;
}

export function useRun(
  id: string,
  experiment: Experiment,
  starterFiles: Record<string, string>,
): Run {
  const { setup = UNCHANGED, latest } = workOn(useProgress(), id);
  const [approvals] = useState(() => new Approvals());
  const [open, setOpen] = useState<Opened>();
  const [settled, setSettled] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const fail = useCallback((error: unknown) => setProblem(messageOf(error)), []);
  // Only the tab that began a run sends its request. Any other just shows it.
  const [begunHere] = useState(() => new Set<string>());
  const [ownRun, setOwnRun] = useState<string>();
  const runId = latest?.id;
  // Another tab's run can be looked at only once it is stored.
  const isReady = runId !== undefined && (ownRun === runId || latest?.isStored !== false);

  useEffect(() => {
    if (!(runId && isReady)) return;
    const opening = openings.run(() =>
      openRun({ id, runId, experiment, starterFiles, approvals, isNew: begunHere.delete(runId) }),
    );
    opening.then(setOpen, fail).finally(() => setSettled(runId));
    return () => void openings.run(async () => (await opening)?.close()).catch(() => {});
  }, [id, runId, isReady, experiment, starterFiles, approvals, begunHere, fail]);

  const shown = open?.conversation.id === runId ? open : undefined;
  return {
    experiment,
    starterFiles,
    setup,
    latest,
    approvals,
    problem,
    isOpening: isReady && runId !== settled,
    conversation: shown?.conversation,
    change: (setup) => saveWork(id, { setup }),
    start(how) {
      const run = {
        id: crypto.randomUUID(),
        setup: how === "as given" ? UNCHANGED : setup,
        world: [],
        isStored: false,
      };
      begunHere.add(run.id);
      setOwnRun(run.id);
      setProblem(undefined);
      saveWork(id, { latest: run });
    },
    resume: () => void shown?.finish(shown.conversation.resume()).catch(fail),
  };
}
