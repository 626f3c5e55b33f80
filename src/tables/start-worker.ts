import { loadFailure } from "../base/failure";
import { pacer } from "../base/pace";
import { startWorker } from "../base/platform";
import { calculatorUrl } from "./calc/engine-path";
import type { Reply, Request, TableCalls } from "./protocol";
import { sqliteUrl } from "./sqlite/wasm-path";
import { TableFailure } from "./table";
import workerPath from "./worker?worker&url";

const PIECE_BYTES = 1024 * 1024;

/** To transfer. A message would copy a large file in one pause. */
async function copyOf(bytes: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const [copy, pace] = [new Uint8Array(bytes.length), pacer()];
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    copy.set(bytes.subarray(at, at + PIECE_BYTES), at);
    await pace();
  }
  return copy;
}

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
    async (...args: unknown[]) => {
      const file = args[0] instanceof Uint8Array ? await copyOf(args[0]) : undefined;
      if (file) args[0] = file;
      if (ending) throw ending.reason;
      const reply = Promise.withResolvers<unknown>();
      waiting.set(++lastId, reply);
      const urls = { calculator: calculatorUrl(), sqlite: sqliteUrl() };
      const request: Request = { id: lastId, name, args, ...urls };
      worker.postMessage(request, file ? [file.buffer] : []);
      return reply.promise;
    };
  return { profile: call("profile"), open: call("open"), show: call("show") } as TableCalls;
}
