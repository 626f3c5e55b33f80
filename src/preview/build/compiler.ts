// A large or odd source can keep a parser busy for long, so it is compiled in a worker that can be ended.

import { after, untilAborted } from "../../base/abort";
import { countDown } from "../../base/countdown";
import { Failure, loadFailure } from "../../base/failure";
import { startWorker } from "../../base/platform";
import { Queue } from "../../base/queue";
import { onEndIdle } from "../../base/worker";
import workerPath from "./compiler-worker?worker&url";
import type { Script, Source } from "./script";
import { buildFailure } from "./sources";

const TIME_LIMIT_MS = 20_000;
const IDLE_MS = 60_000;

const queue = new Queue();
let worker: Worker | undefined;
let cancelTimer: (() => void) | undefined;

function endWorker(): void {
  worker?.terminate();
  worker = undefined;
}

onEndIdle.add(() => void queue.run(async () => endWorker()));

export function compile(source: Source, signal: AbortSignal): Promise<Script> {
  const compiling = queue.run(async () => {
    signal.throwIfAborted();
    cancelTimer?.();
    try {
      const reply = await untilAborted(ask(source), signal).catch((error: unknown) => {
        endWorker();
        throw error;
      });
      if ("error" in reply) throw new Failure("bad_app", reply.error);
      return reply;
    } finally {
      cancelTimer?.();
      cancelTimer = after(IDLE_MS, endWorker);
    }
  });
  return untilAborted(compiling, signal);
}

function ask(source: Source): Promise<Script | { error: string }> {
  return new Promise((resolve, reject) => {
    worker ??= startWorker(new URL(workerPath, import.meta.url), "preview");
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => reject(loadFailure(event));
    const tooSlow = `This script took over ${TIME_LIMIT_MS / 1000} s to compile. Make it smaller, or less deeply nested.`;
    cancelTimer = countDown(TIME_LIMIT_MS, () => reject(buildFailure(source.start, tooSlow)));
    worker.postMessage(source);
  });
}
