import { messageOf } from "../../base/failure";
import type { Wheels } from "../../packages/python/api";
import { type Change, packed } from "../file-tree";
import { callHost, type HostCall, MAX_HOST_CALLS_IN_FLIGHT } from "../host-calls";
import type { ProgramContext } from "../programs";
import type { Limits, RunResult } from "../sandbox";
import { bareResult, type StopCause, stoppedResult } from "../stops";
import { BROKE_RULES, type Interpreter } from "./interpreter";
import type { Done } from "./messages";
import type { Job } from "./protocol";

/** The clock waits for each, so code must not be able to ask for ever. */
const MAX_NEEDS = 3;

export interface Work extends Wheels {
  task: Job["task"];
  changes: Change[];
  limits: Required<Limits>;
}

/** Without `done`, the interpreter was ended, and `result` says why. */
export type Outcome = { done: Done; result?: undefined } | { done?: undefined; result: RunResult };

/** Follows a job from the page, and keeps every limit that the page can. Each stop ends the interpreter. */
export function supervise(
  interpreter: Interpreter,
  { task, changes, limits, ...given }: Work,
  { host, clock, packages, signal, onPrint, onProgress }: ProgramContext,
): Promise<Outcome> {
  const over = new AbortController();
  const left = { bytes: limits.outputBytes, calls: MAX_HOST_CALLS_IN_FLIGHT, needs: MAX_NEEDS };

  function hand({ wheels, problems }: Wheels): Pick<Job, "wheels" | "problems"> {
    const news = wheels.filter(({ name }) => !interpreter.wheels.has(name));
    for (const wheel of news) interpreter.wheels.set(wheel.name, wheel);
    return { wheels: news.map(({ pack }) => pack), problems };
  }

  async function answer(call: HostCall): Promise<void> {
    const reply = await callHost(host, call);
    left.calls++;
    if (!over.signal.aborted) interpreter.send({ type: "host_reply", reply });
  }

  async function provide(modules: string[]): Promise<void> {
    const task = { signal: over.signal, onProgress };
    const have = [...interpreter.wheels.values()];
    const found = await clock
      .without(over.signal, async () => (await packages?.python())?.forImports(modules, have, task))
      .catch((error: unknown) => ({ wheels: [], problems: [messageOf(error)] }));
    if (!over.signal.aborted)
      interpreter.send({ type: "wheels", ...hand(found ?? { wheels: [], problems: [] }) });
  }

  return new Promise((resolve) => {
    function end(outcome: Outcome): void {
      over.abort();
      stopClock();
      interpreter.listen(undefined);
      if (!outcome.done) interpreter.end();
      resolve(outcome);
    }
    const stop = (cause: StopCause): void => end({ result: stoppedResult(cause, limits) });
    const crash = (reason: string = interpreter.ended.reason): void =>
      end({
        result: bareResult(1, `Python crashed, so no file or variable was changed. ${reason}\n`),
      });

    const stopClock = clock.start(limits.timeMs, () => stop("time"));
    if (signal.aborted) return stop("abort");
    if (interpreter.ended.aborted) return crash();
    signal.addEventListener("abort", () => stop("abort"), { signal: over.signal });
    interpreter.ended.addEventListener("abort", () => crash(), { signal: over.signal });

    interpreter.listen((message) => {
      if (message.type === "output") {
        const shown = message.bytes.subarray(0, left.bytes);
        left.bytes -= message.bytes.length;
        onPrint(message.stream, shown);
        if (left.bytes < 0) stop("printed");
      } else if (message.type === "exceeded") stop(message.limit);
      else if (message.type === "done") end({ done: message });
      else if (message.type === "host_call" && left.calls-- > 0) void answer(message);
      else if (message.type === "need" && left.needs-- > 0) void provide(message.modules);
      else crash(BROKE_RULES);
    });
    const { buffers, ...files } = packed(changes);
    const job = { ...limits, ...files, ...hand(given), task, hostNames: Object.keys(host) };
    interpreter.send({ type: "job", job }, buffers);
  });
}
