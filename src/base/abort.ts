/** Settles as `work` does, but rejects as soon as `signal` aborts, even if the work ignores it. */
export function untilAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Resolves after `ms`, or as soon as `signal` aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await untilAborted(elapsed, signal).catch(() => clearTimeout(timer));
}

/** The longest wait that `setTimeout` can hold. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Gives a function that cancels it. `ms` may be `Infinity`. */
export function after(ms: number, action: () => void): () => void {
  const timer = setTimeout(action, Math.min(ms, MAX_TIMEOUT_MS));
  return () => clearTimeout(timer);
}
