// The Python rows. Nothing of Python loads until this module does.
import { untilAborted } from "../../base/abort";
import { loadRuntime } from "../../sandbox/python/runtime";
import { againstControl, type Finding } from "../matrix/judge";
import { couldNotRun, type Measuring, measureCell, type Rows } from "../matrix/measure";
import { PROBE_NAMES, PROBES, type ProbeName } from "../matrix/probes";
import type { Runner } from "../runners/runner";
import { PYTHON_NAMES, type PythonName } from "../runners/runners";
import { type Start, startAsWeRunIt, startInWorker, startOnPage } from "./runners";

const CONTROL = "Python on the page";

type Place = PythonName | typeof CONTROL;

const STARTS: Record<Place, Start> = {
  [CONTROL]: startOnPage,
  "Python in a plain worker": startInWorker,
  "Python as we run it": startAsWeRunIt,
};

/** Stop ends the interpreter, so it goes last. */
const ORDER: ProbeName[] = [...PROBE_NAMES.filter((probe) => probe !== "stop"), "stop"];

type Measure = (probe: ProbeName, name: PythonName) => Promise<Finding>;

/** Each runner starts when it is first needed, and ends with `work`. */
export async function withPython<T>(
  { dummies, signal }: Omit<Measuring, "onProgress">,
  say: (text: string) => void,
  work: (measure: Measure) => Promise<T>,
): Promise<T> {
  const done = new AbortController();
  const lifetime = AbortSignal.any([signal, done.signal]);
  const report = (text: string): void => void (lifetime.aborted || say(text));
  report("Loading Python.");
  const files = await untilAborted(loadRuntime(report), signal);
  const started: Partial<Record<Place, Promise<Runner>>> = {};
  const controls: Partial<Record<ProbeName, Finding>> = {};

  async function measureIn(place: Place, probe: ProbeName): Promise<Finding> {
    signal.throwIfAborted();
    if (!started[place]) report(`${place}: starting`);
    started[place] ??= STARTS[place](files, lifetime);
    const finding = await started[place].then((runner) => {
      report(`${place}: ${PROBES[probe].title}`);
      return measureCell(probe, place, runner, { dummies, signal });
    }, couldNotRun);
    signal.throwIfAborted();
    return finding;
  }

  return work(async (probe, name) => {
    const finding = await measureIn(name, probe);
    if (finding.verdict !== "blocked") return finding;
    controls[probe] ??= await measureIn(CONTROL, probe);
    return againstControl(finding, controls[probe]);
  }).finally(() => done.abort());
}

export function measurePythonRows(measuring: Measuring): Promise<void> {
  let rows: Rows = {};
  const say = (text?: string): void => measuring.onProgress(rows, text);
  return withPython(measuring, say, async (measure) => {
    for (const name of PYTHON_NAMES) {
      const time = Date.now();
      for (const probe of ORDER) {
        const cells = { ...rows[name]?.cells, [probe]: await measure(probe, name) };
        rows = { ...rows, [name]: { time, cells } };
      }
    }
    say();
  });
}
