import { messageOf } from "../../base/failure";
import { formatSize } from "../../workspace/files";
import type { Clock } from "../clock";
import { MAX_WRITTEN_BYTES } from "../limits";
import type { HostFunctions, Limits, RunOptions, RunResult } from "../sandbox";
import type { Done, Excess, FromWorker, HostReply, Printed } from "./protocol";
import { send } from "./start-worker";

type StopCause = Excess | "time" | "abort";

interface Supervision extends RunOptions {
  limits: Required<Limits>;
  host: HostFunctions;
  clock: Clock;
}

/** Without `done`, the worker was ended and the run's files went with it. */
type Ending = { result: RunResult; done?: Done };

/** Follows a run from the page. Every stop ends the worker: QuickJS cannot always be interrupted. */
export function supervise(worker: Worker, supervision: Supervision): Promise<Ending> {
  const { limits, host, clock, signal, onOutput } = supervision;
  const printed = { stdout: "", stderr: "" };
  let running = true;

  return new Promise((resolve) => {
    function end(result: RunResult, done?: Done): void {
      running = false;
      clock.stop();
      signal?.removeEventListener("abort", abort);
      worker.onmessage = worker.onerror = null;
      if (!done) worker.terminate();
      const gap = result.stderr && /[^\n]/.test(printed.stderr.slice(-1)) ? "\n" : "";
      const stderr = printed.stderr + gap + result.stderr;
      resolve({ result: { ...result, stdout: printed.stdout, stderr }, done });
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
      }
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(bareResult(1, `The sandbox crashed, and no file was changed: ${event.message}\n`));
    };
    signal?.addEventListener("abort", abort);
    clock.start(limits.timeMs, () => stop("time"));
  });
}

async function callHost(
  host: HostFunctions,
  { id, name, json }: { id: number; name: string; json?: string },
): Promise<HostReply> {
  try {
    const run = Object.hasOwn(host, name) ? host[name] : undefined;
    if (!run) {
      const names = Object.keys(host).join(", ") || "none";
      return { id, error: `host.${name} does not exist. Host functions: ${names}.` };
    }
    return { id, json: JSON.stringify(await run(json === undefined ? json : JSON.parse(json))) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}

export function stoppedResult(cause: StopCause, limits: Required<Limits>): RunResult {
  const stops = {
    abort: ["abort", "was cancelled"],
    time: ["time", `took more than ${limits.timeMs / 1000} s`],
    memory: ["memory", `needed more than ${formatSize(limits.memoryBytes)} of memory`],
    printed: ["output", `printed more than ${formatSize(limits.outputBytes)}`],
    piped: [
      "output",
      `sent more than ${formatSize(limits.memoryBytes)} through pipes and redirects`,
    ],
    written: ["output", `wrote more than ${formatSize(MAX_WRITTEN_BYTES)} to files`],
  } as const;
  const [stoppedBy, reason] = stops[cause];
  return { ...bareResult(137, `Stopped: the run ${reason}. No file was changed.\n`), stoppedBy };
}

function bareResult(exitCode: number, stderr: string): RunResult {
  return { exitCode, stdout: "", stderr, files: {} };
}
