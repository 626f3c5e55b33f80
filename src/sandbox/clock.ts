import { countDown } from "../base/countdown";

interface Countdown {
  remainingMs: number;
  onExpiry(): void;
  cancel?(): number;
}

/** Counts down the time of a run and of its parts, except while someone holds a pause. */
export class Clock {
  #pauses = 0;
  readonly #countdowns = new Set<Countdown>();

  /** Returns the function that stops this countdown. */
  start(timeMs: number, onExpiry: () => void): () => void {
    const countdown: Countdown = { remainingMs: timeMs, onExpiry };
    this.#countdowns.add(countdown);
    this.#update();
    return () => {
      countdown.cancel?.();
      this.#countdowns.delete(countdown);
    };
  }

  /** Returns the function that ends this pause. Calling that again does nothing. */
  pause(): () => void {
    let isPaused = true;
    this.#pauses++;
    this.#update();
    return () => {
      if (!isPaused) return;
      isPaused = false;
      this.#pauses--;
      this.#update();
    };
  }

  /** Pauses until `work` ends, or `signal` aborts. */
  async without<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const resume = this.pause();
    signal.addEventListener("abort", resume);
    try {
      return await work();
    } finally {
      signal.removeEventListener("abort", resume);
      resume();
    }
  }

  #update(): void {
    for (const each of this.#countdowns) {
      if (this.#pauses === 0) each.cancel ??= countDown(each.remainingMs, each.onExpiry);
      else if (each.cancel) Object.assign(each, { remainingMs: each.cancel(), cancel: undefined });
    }
  }
}
