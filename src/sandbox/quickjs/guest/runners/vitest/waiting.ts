import { Clock } from "../clock";
import { clearTimeout, setTimeout } from "../outcome";

type Patience = number | { timeout?: number; interval?: number };

export const clock = new Clock(() => {
  throw new Error("A function to advance timers was called, but not vi.useFakeTimers().");
});

/** Calls `check` until it does not throw. The wait is real, and fake time passes with it. */
export function waitFor<Result>(check: () => Result, patience: Patience = {}): Promise<Result> {
  const { timeout = 1000, interval = 50 } =
    typeof patience === "number" ? { timeout: patience } : patience;
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  let lastError: unknown = new Error("Timed out in waitFor!");
  let isOver = false;
  const limit = setTimeout(() => reject(lastError), timeout);
  async function attempt(): Promise<void> {
    if (isOver) return;
    try {
      clock.fake?.tick(interval);
      resolve(await check());
    } catch (error) {
      lastError = error;
      setTimeout(attempt, interval);
    }
  }
  attempt();
  return promise.finally(() => {
    isOver = true;
    clearTimeout(limit);
  });
}

/** Calls `read` until it gives something truthy. An error ends the wait. */
export async function waitUntil(read: () => unknown, patience?: Patience): Promise<unknown> {
  const timedOut = new Error("Timed out in waitUntil!");
  const { outcome } = await waitFor(async () => {
    const outcome = (async () => read())();
    if (await outcome.catch(() => true)) return { outcome };
    throw timedOut;
  }, patience);
  return outcome;
}
