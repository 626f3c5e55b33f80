import { EventEmitter } from "events/";
import { abortError } from "../errors";

type Source = EventEmitter | EventTarget;
type Options = { signal?: AbortSignal; close?: string[] };

/** Gives the function that stops listening. */
function listen(source: Source, name: string, listener: (...args: unknown[]) => void): () => void {
  if ("on" in source) {
    source.on(name, listener);
    return () => source.removeListener(name, listener);
  }
  source.addEventListener(name, listener);
  return () => source.removeEventListener(name, listener);
}

/** Listens for an event and for what ends the wait for it: an error, an abort or a closing event. */
function watch(
  source: Source,
  name: string,
  { signal, close = [] }: Options,
  handlers: { event(args: unknown[]): void; fail(error: unknown): void; close?(): void },
): () => void {
  if (signal?.aborted) throw abortError(signal);
  const stops = [listen(source, name, (...args) => handlers.event(args))];
  if (name !== "error" && "on" in source) stops.push(listen(source, "error", handlers.fail));
  if (signal) stops.push(listen(signal, "abort", () => handlers.fail(abortError(signal))));
  for (const closing of close) stops.push(listen(source, closing, () => handlers.close?.()));
  return () => {
    for (const stop of stops) stop();
  };
}

function once(source: Source, name: string, options: Options = {}): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const stop = watch(source, name, options, {
      event(args) {
        stop();
        resolve(args);
      },
      fail(error) {
        stop();
        reject(error);
      },
    });
  });
}

function on(source: Source, name: string, options: Options = {}): AsyncIterable<unknown[]> {
  const queue: unknown[][] = [];
  let ending: { error?: unknown } | undefined;
  let wake: (() => void) | undefined;

  function end(how: { error?: unknown }): void {
    ending = how;
    stop();
    wake?.();
  }
  // Outside the generator, which would miss the events before its first `next`.
  const stop = watch(source, name, options, {
    event(args) {
      queue.push(args);
      wake?.();
    },
    fail: (error) => end({ error }),
    close: () => end({}),
  });

  return (async function* () {
    try {
      while (queue.length > 0 || !ending) {
        if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        for (const args of queue.splice(0)) yield args;
      }
      if ("error" in ending) throw ending.error;
    } finally {
      stop();
    }
  })();
}

const errorMonitor = Symbol("events.errorMonitor");
const { emit } = EventEmitter.prototype;

EventEmitter.prototype.emit = function (name, ...args) {
  if (name === "error") emit.call(this, errorMonitor, ...args);
  return emit.call(this, name, ...args);
};

export default Object.assign(EventEmitter, {
  errorMonitor,
  once,
  on,
  addAbortListener(signal: AbortSignal, listener: () => void) {
    if (signal.aborted) queueMicrotask(listener);
    else signal.addEventListener("abort", listener, { once: true });
    return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
  },
  getMaxListeners: (source: Source) =>
    "on" in source ? source.getMaxListeners() : EventEmitter.defaultMaxListeners,
  getEventListeners: (emitter: EventEmitter, name: string) => emitter.listeners(name),
  setMaxListeners(count: number, ...sources: Source[]): void {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = count;
    for (const source of sources) if ("on" in source) source.setMaxListeners(count);
  },
});
