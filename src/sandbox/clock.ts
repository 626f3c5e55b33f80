/** Counts down a run's time, except while someone holds a pause. */
export class Clock {
  #pauses = 0;
  #countdown?: { remainingMs: number; onExpiry: () => void };
  #ticking?: { since: number; timer: ReturnType<typeof setTimeout> };

  start(timeMs: number, onExpiry: () => void): void {
    this.#countdown = { remainingMs: timeMs, onExpiry };
    this.#update();
  }

  stop(): void {
    this.#countdown = undefined;
    this.#update();
  }

  /** Returns the function that ends this pause. Calling that again does nothing. */
  pause(): () => void {
    let held = true;
    this.#pauses++;
    this.#update();
    return () => {
      if (!held) return;
      held = false;
      this.#pauses--;
      this.#update();
    };
  }

  #update(): void {
    const now = performance.now();
    const countdown = this.#countdown;
    if (this.#ticking) {
      clearTimeout(this.#ticking.timer);
      if (countdown) countdown.remainingMs -= now - this.#ticking.since;
      this.#ticking = undefined;
    }
    if (!countdown || this.#pauses > 0) return;
    this.#ticking = { since: now, timer: setTimeout(countdown.onExpiry, countdown.remainingMs) };
  }
}
