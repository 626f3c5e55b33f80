import { messageOf } from "../../base/failure";
import type { Packages } from "../../packages/packages";
import type { Clock } from "../clock";
import { callHost } from "../host-calls";
import type { RunProgram } from "../programs";
import type { HostFunctions, Limits, RunOptions, RunResult } from "../sandbox";
import { bareResult, type StopCause, stoppedResult, withPrinted } from "../stops";
import { type Errand, runErrand } from "./errands";
import type { Done, ErrandReply, FromWorker, Printed } from "./protocol";
import { send } from "./start-worker";

interface Supervision extends RunOptions {
  limits: Required<Limits>;
  host: HostFunctions;
  clock: Clock;
  packages?: Packages;
  runPython?: RunProgram;
}

/** Without `done`, the worker was ended and the run's files went with it. */
export type Outcome = { result: RunResult; done?: Done };

/** Follows a run from the page. Every stop ends the worker: QuickJS cannot always be interrupted. */
export function supervise(worker: Worker, supervision: Supervision): Promise<Outcome> {
  const { limits, host, clock, signal, onOutput } = supervision;
  const printed = { stdout: "", stderr: "" };
  const ended = new AbortController();
  const errands = new Map<number, AbortController>();
  let running = true;

  async function answer(
    id: number,
    errand: Errand,
    end: (result: RunResult) => void,
  ): Promise<void> {
    const givenUp = new AbortController();
    errands.set(id, givenUp);
    const signal = AbortSignal.any([ended.signal, givenUp.signal]);
    const reply = (message: ErrandReply): void => void (signal.aborted || send(worker, message));
    await runErrand(errand, {
      ...supervision,
      signal,
      endRun: (result) => void (signal.aborted || end(result)),
      onProgress: (text) => void (running && onOutput?.(`${text}\n`, "stderr")),
      tell: (news) => reply({ type: "errand_news", id, news }),
    }).then(
      (result) => reply({ type: "errand_done", id, result }),
      (error) => reply({ type: "errand_failed", id, message: messageOf(error) }),
    );
    errands.delete(id);
  }

  return new Promise((resolve) => {
    function end(result: RunResult, done?: Done): void {
      running = false;
      stopClock();
      ended.abort();
      signal?.removeEventListener("abort", abort);
      worker.onmessage = worker.onerror = null;
      if (!done) worker.terminate();
      resolve({ result: withPrinted(result, printed), done });
    }
    const stop = (cause: StopCause) => end(stoppedResult(cause, limits));
    const abort = () => stop("abort");

    function print(batch: Printed[]): void {
      for (const { stream, text } of batch) printed[stream] += text;
      for (const { stream, text } of batch) if (running) onOutput?.(text, stream);
    }

    worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
      if (data.type === "output") print(data.batch);
      else if (data.type === "exceeded") stop(data.limit);
      else if (data.type === "done") end(bareResult(data.exitCode, ""), data);
      else if (data.type === "host_call") {
        const reply = await callHost(host, data);
        if (running) send(worker, { type: "host_reply", reply });
      } else if (data.type === "errand") await answer(data.id, data.errand, end);
      else if (data.type === "give_up") errands.get(data.id)?.abort();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(bareResult(1, `The sandbox crashed, and no file was changed: ${event.message}\n`));
    };
    signal?.addEventListener("abort", abort);
    const stopClock = clock.start(limits.timeMs, () => stop("time"));
    if (signal?.aborted) abort();
  });
}
