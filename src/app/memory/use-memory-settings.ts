import { useEffect, useState } from "react";
import { codeOf } from "../../base/failure";
import type { OpenPlayground } from "../../playground";
import { problemOf } from "../../ui/problem";
import { chosenModel } from "../settings/models";
import { loadSettings, type Settings } from "../settings/settings";

const IDLE_MS = 120_000;

/** Does what the settings ask of memory. Gives the reason if an idle consolidation failed. */
export function useMemorySettings(
  playground: OpenPlayground,
  { searchByMeaning, consolidateWhenIdle }: Settings,
): string | undefined {
  const { memory } = playground;
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    if (!searchByMeaning) return;
    memory.searchByMeaning({});
    return () => memory.stores.meaning.stop();
  }, [memory, searchByMeaning]);

  useEffect(() => {
    if (!consolidateWhenIdle) return;
    const stopper = new AbortController();
    function consolidate(): void {
      const model = chosenModel();
      // A held turn may wait for days.
      const held = playground.inbox.held.flatMap(({ root, asker }) => [root.id, asker.id]);
      const isBusy = [...playground.statuses].some(
        ([id, status]) => status === "running" || (status === "waiting" && !held.includes(id)),
      );
      // Another tab may have turned it off.
      if (!model || isBusy || !loadSettings().consolidateWhenIdle) return;
      async function eachInTurn(): Promise<void> {
        for (const owner of [undefined, ...playground.setup.standingAgents.keys()])
          await playground.scopeOf(owner).memory.consolidate({ model, signal: stopper.signal });
      }
      eachInTurn().then(
        () => setProblem(undefined),
        (error: unknown) => {
          if (!stopper.signal.aborted && !["busy", "stopped"].includes(codeOf(error)))
            setProblem(problemOf(error));
        },
      );
    }
    // One attempt for each quiet spell, so that a failure does not spend tokens again and again.
    let timer = setTimeout(consolidate, IDLE_MS);
    const unsubscribe = playground.onStatusChange.add(() => {
      clearTimeout(timer);
      timer = setTimeout(consolidate, IDLE_MS);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
      stopper.abort();
    };
  }, [playground, consolidateWhenIdle]);

  return problem;
}
