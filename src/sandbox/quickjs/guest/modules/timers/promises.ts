import { abortError } from "../../errors";

type Options = { signal?: AbortSignal; ref?: boolean };

function after<Value>(delayMs?: number, value?: Value, { signal, ref }: Options = {}) {
  return new Promise<Value | undefined>((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    }, delayMs);
    function abort(this: AbortSignal): void {
      clearTimeout(timer);
      reject(abortError(this));
    }
    signal?.addEventListener("abort", abort);
    if (ref === false) timer.unref();
  });
}

export default {
  setTimeout: after,
  setImmediate: (value?: unknown, options?: Options) => after(0, value, options),
  async *setInterval(delayMs?: number, value?: unknown, options?: Options) {
    while (true) yield after(delayMs, value, options);
  },
  scheduler: {
    wait: (delayMs: number, options?: Options) => after(delayMs, undefined, options),
    yield: () => after(0),
  },
};
