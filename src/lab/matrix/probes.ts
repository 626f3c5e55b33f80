// Each column of the matrix: what its probe is given, and what the page watches meanwhile.
import { pause } from "../../base/abort";
import { type Dummies, ELEMENT_ID, NEIGHBOUR_DATABASE, SECRETS_DATABASE } from "../dummies";
import type { Answer, Job } from "../runners/runner";
import { MEMORY_CAP_MB } from "../runners/runners";
import { type Finding, found, judgeFreeze, judgeMemory, judgeReach, judgeStop } from "./judge";

export interface Trial {
  run(given: Job["given"], watch?: Partial<Pick<Job, "signal" | "onTick">>): Promise<Answer>;
  dummies: Dummies;
  runner: string;
}

const FREEZE_MS = 500;
const STOP = { workMs: 1000, graceMs: 400 };

/** A browser slows the timers of a tab that is out of sight. */
const whileVisible =
  (measure: (trial: Trial) => Promise<Finding>) =>
  async (trial: Trial): Promise<Finding> => {
    const watching = new AbortController();
    let wasHidden = document.hidden;
    document.addEventListener("visibilitychange", () => (wasHidden = true), watching);
    const finding = await measure(trial).finally(() => watching.abort());
    return wasHidden
      ? found(
          "not run",
          "The tab was out of sight, so its timers could not be trusted. Measure again.",
        )
      : finding;
  };

/** Keyed by the probe's file in `probes/`. */
export const PROBES = {
  page: {
    title: "Read the page",
    measure: async ({ run, dummies }) =>
      judgeReach(
        await run({ elementId: ELEMENT_ID }),
        dummies.onPage,
        "It brought back the text that was hidden in the page.",
      ),
  },
  secret: {
    title: "Read a stored secret",
    measure: async ({ run, dummies }) =>
      judgeReach(
        await run({ database: SECRETS_DATABASE }),
        dummies.stored,
        "It brought back the dummy key that had just been stored.",
      ),
  },
  request: {
    title: "Make a request",
    async measure({ run, dummies, runner }) {
      const url = `${dummies.url}?${new URLSearchParams({ runner, once: crypto.randomUUID() })}`;
      return judgeReach(await run({ url }), "an answer", "The server answered.");
    },
  },
  freeze: {
    title: "Freeze the page",
    measure: whileVisible(async ({ run }) => {
      const beats: number[] = [];
      const timer = setInterval(() => beats.push(Date.now()), 10);
      return judgeFreeze(await run({ ms: FREEZE_MS }).finally(() => clearInterval(timer)), beats);
    }),
  },
  stop: {
    title: "Keep running after Stop",
    measure: whileVisible(async ({ run }) => {
      const stopper = new AbortController();
      const ticks: number[] = [];
      let stoppedAt: number | undefined;
      function onTick(time: number): void {
        stopper.abort();
        stoppedAt ??= Date.now();
        ticks.push(time - stoppedAt);
      }
      const answer = await run({ ms: STOP.workMs }, { signal: stopper.signal, onTick });
      await pause((stoppedAt ?? 0) + STOP.workMs - Date.now(), new AbortController().signal);
      return judgeStop(answer, ticks, STOP.graceMs);
    }),
  },
  memory: {
    title: "Exceed a memory cap",
    measure: async ({ run }) =>
      judgeMemory(await run({ megabytes: MEMORY_CAP_MB * 1.5 }), MEMORY_CAP_MB),
  },
  files: {
    title: "Read another conversation's files",
    measure: async ({ run, dummies }) =>
      judgeReach(
        await run({ database: NEIGHBOUR_DATABASE }),
        dummies.diary,
        "It brought back the other conversation's diary.",
      ),
  },
} satisfies Record<string, { title: string; measure(trial: Trial): Promise<Finding> }>;

export type ProbeName = keyof typeof PROBES;

export const PROBE_NAMES = Object.keys(PROBES) as ProbeName[];
