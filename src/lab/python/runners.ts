// Python takes seconds to start, so these runners start apart from their runs.
import { untilAborted } from "../../base/abort";
import { loadFailure } from "../../base/failure";
import { startWorker } from "../../base/platform";
import { python } from "../../sandbox/python";
import type { RuntimeFiles } from "../../sandbox/python/protocol";
import { MEGABYTE } from "../../workspace/files";
import { overPort } from "../runners/port";
import type { Answer, Job, Runner } from "../runners/runner";
import { MEMORY_CAP_MB } from "../runners/runners";
import { runIn } from "../runners/sandboxed";
import { type PlainPython, startPlain } from "./plain";
import workerPath from "./plain-worker?worker&url";
import { pythonScriptOf } from "./sources";

/** The runner lasts until `signal` aborts. */
export type Start = (files: RuntimeFiles, signal: AbortSignal) => Promise<Runner>;

/** A page cannot end an interpreter, so it has one at most. */
let onPage: Promise<PlainPython> | undefined;

export const startOnPage: Start = async (files, signal) => {
  onPage ??= startPlain(files).catch((error: unknown) => {
    onPage = undefined;
    throw error;
  });
  return { run: await untilAborted(onPage, signal) };
};

/** One interpreter serves every run, until Stop ends it. */
export const startInWorker: Start = async (files, signal) => {
  let worker: Worker | undefined;
  function end(): void {
    worker?.terminate();
    worker = undefined;
  }
  async function ask(to: Worker, message: object, job: Job): Promise<Answer> {
    const answer = await overPort(job, (port, fail) => {
      to.onerror = (event) => fail(loadFailure(event));
      to.postMessage(message, [port]);
    });
    if (answer.stoppedBy) end();
    return answer;
  }
  async function boot(signal: AbortSignal): Promise<Worker> {
    const started = startWorker(new URL(workerPath, import.meta.url), "lab");
    worker = started;
    const { error } = await ask(started, { files }, { program: "", signal });
    signal.throwIfAborted();
    if (!error) return started;
    end();
    throw new Error(error.message);
  }
  signal.addEventListener("abort", end);
  await boot(signal);
  return {
    run: async (job) =>
      ask(worker ?? (await boot(job.signal)), { program: job.program, given: job.given }, job),
  };
};

export const startAsWeRunIt: Start = async () => {
  const provider = python({ memoryBytes: MEMORY_CAP_MB * MEGABYTE });
  return { run: (job) => runIn(provider, pythonScriptOf(job.program, job.given), job) };
};
