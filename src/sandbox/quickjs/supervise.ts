import { messageOf } from "../../base/failure";
import type { Installation, InstallRequest } from "../../packages/npm/install";
import type { Packages } from "../../packages/packages";
import type { Clock } from "../clock";
import { callHost } from "../host-calls";
import type { HostFunctions, Limits, RunOptions, RunResult } from "../sandbox";
import { bareResult, type StopCause, stoppedResult, withPrinted } from "../stops";
import type { Done, FromWorker, Printed } from "./protocol";
import { send } from "./start-worker";

interface Supervision extends RunOptions {
  limits: Required<Limits>;
  host: HostFunctions;
  clock: Clock;
  packages?: Packages;
}

/** Without `done`, the worker was ended and the run's files went with it. */
export type Outcome = { result: RunResult; done?: Done };

/** Follows a run from the page. Every stop ends the worker: QuickJS cannot always be interrupted. */
export function supervise(worker: Worker, supervision: Supervision): Promise<Outcome> {
  const { limits, host, clock, packages, signal, onOutput } = supervision;
  const printed = { stdout: "", stderr: "" };
  const ended = new AbortController();
  let running = true;

  /** The network's time is not the run's. Progress is shown, and is no part of the result. */
  async function install(request: InstallRequest): Promise<Installation | string> {
    if (!packages)
      return "Packages are installed by a conversation's shell, and not from within a run of code.";
    const onProgress = (text: string): void => void (running && onOutput?.(`${text}\n`, "stderr"));
    const resumeClock = clock.pause();
    ended.signal.addEventListener("abort", resumeClock);
    return packages
      .install(request, { signal: ended.signal, onProgress })
      .catch(messageOf)
      .finally(resumeClock);
  }

  return new Promise((resolve) => {
    function end(result: RunResult, done?: Done): void {
      running = false;
      clock.stop();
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
      } else if (data.type === "install") {
        const result = await install(data.request);
        if (running) send(worker, { type: "installed", id: data.id, result });
      } else if (data.type === "export_chart") {
        const result = await import("../../charts/export-chart")
          .then(({ exportChart }) => exportChart(data.request, ended.signal))
          .catch(messageOf);
        if (running) send(worker, { type: "exported", id: data.id, result });
      }
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(bareResult(1, `The sandbox crashed, and no file was changed: ${event.message}\n`));
    };
    signal?.addEventListener("abort", abort);
    clock.start(limits.timeMs, () => stop("time"));
    if (signal?.aborted) abort();
  });
}
