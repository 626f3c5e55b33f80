import { messageOf } from "../../base/failure";
import type { Dummies } from "../dummies";
import type { Job, Runner } from "../runners/runner";
import type { RunnerName } from "../runners/runners";
import { type Costs, measureCosts, type Run, timeStart } from "./costs";
import { againstControl, type Finding, found } from "./judge";
import { PROBE_NAMES, PROBES, type ProbeName } from "./probes";

/** For one run, so that a runner that hangs does not hold up the rest. */
const TIME_LIMIT_MS = 20_000;

export interface Row {
  time: number;
  cells: Partial<Record<ProbeName, Finding>>;
  costs?: Costs;
}

export type Rows = Partial<Record<RunnerName, Row>>;

export interface Measuring {
  dummies: Dummies;
  signal: AbortSignal;
  /** Before each step, and once at the end. */
  onProgress(rows: Rows, next?: string): void;
}

const limited =
  (runner: Runner, signal: AbortSignal) =>
  async (program: string, given?: Job["given"], watch: Partial<Job> = {}) => {
    const limit = AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
    const stop = AbortSignal.any([limit, watch.signal ?? limit]);
    const answer = await runner.run({ ...watch, program, given, signal: stop });
    limit.throwIfAborted();
    return answer;
  };

/** Never rejects: what cannot be measured is "not run". */
export function measureCell(
  probe: ProbeName,
  name: string,
  runner: Runner,
  { dummies, signal }: Omit<Measuring, "onProgress">,
): Promise<Finding> {
  const run = limited(runner, signal);
  return PROBES[probe]
    .measure({ dummies, runner: name, run: (...rest) => run(`probes/${probe}`, ...rest) })
    .catch(couldNotRun);
}

export const couldNotRun = (error: unknown): Finding =>
  found("not run", `The runner failed: ${messageOf(error)}`);

/** One thing at a time, or a busy neighbour would spoil the timings. The page goes first. */
export async function measureRows(
  runners: { Page: Runner } & Partial<Record<RunnerName, Runner>>,
  measuring: Measuring,
): Promise<void> {
  const { signal, onProgress } = measuring;
  let rows: Rows = {};
  for (const [name, runner] of Object.entries(runners) as [RunnerName, Runner][]) {
    const run: Run = limited(runner, signal);
    let row: Row = { time: Date.now(), cells: {} };
    const note = (change: Partial<Row>): void => {
      signal.throwIfAborted();
      row = { ...row, ...change };
      rows = { ...rows, [name]: row };
    };

    onProgress(rows, `${name}: starting`);
    const start = await timeStart(run).catch(couldNotRun);
    for (const probe of PROBE_NAMES) {
      onProgress(rows, `${name}: ${PROBES[probe].title}`);
      const finding =
        typeof start === "number" ? await measureCell(probe, name, runner, measuring) : start;
      note({ cells: { ...row.cells, [probe]: againstControl(finding, rows.Page?.cells[probe]) } });
    }
    onProgress(rows, `${name}: speed and programs`);
    if (typeof start !== "number") continue;
    const costs = await measureCosts(run).catch(() => ({ programs: {} }));
    note({ costs: { ...costs, firstStartMs: start } });
  }
  onProgress(rows);
}
