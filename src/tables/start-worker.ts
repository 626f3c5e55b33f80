import { loadFailure } from "../base/failure";
import { startWorker } from "../base/platform";
import { calculatorUrl } from "./calc/engine-path";
import type { Reply, Request, TableCalls } from "./protocol";
import { sqliteUrl } from "./sqlite/wasm-path";
import { TableFailure } from "./table";
import workerPath from "./worker?worker&url";

/** Reads tables off the page's thread. `signal` ends the worker, also in the middle of a file. */
export function startTableWorker(signal: AbortSignal): TableCalls {
  signal.throwIfAborted();
  const worker = startWorker(new URL(workerPath, import.meta.url), "tables");

  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  let ending: { reason: unknown } | undefined;
  let lastId = 0;

  function end(reason: unknown): void {
    ending ??= { reason };
    worker.terminate();
    for (const { reject } of waiting.values()) reject(reason);
  }
  signal.addEventListener("abort", () => end(signal.reason));
  worker.onerror = (event) => end(loadFailure(event));
  worker.onmessage = ({ data: { id, value, failure } }: MessageEvent<Reply>) => {
    if (failure) waiting.get(id)?.reject(new TableFailure(failure));
    else waiting.get(id)?.resolve(value);
    waiting.delete(id);
  };

  const call =
    (name: keyof TableCalls) =>
    (...args: unknown[]) => {
      if (ending) return Promise.reject(ending.reason);
      const reply = Promise.withResolvers<unknown>();
      waiting.set(++lastId, reply);
      const urls = { calculator: calculatorUrl(), sqlite: sqliteUrl() };
      worker.postMessage({ id: lastId, name, args, ...urls } satisfies Request);
      return reply.promise;
    };
  return { profile: call("profile"), open: call("open"), show: call("show") } as TableCalls;
}
