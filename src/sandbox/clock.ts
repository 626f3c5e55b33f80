import { countDown } from "../base/countdown";

/** Counts down a run's time, except while someone holds a pause. */
export class Clock {
  #pauses = 0;
  #countdown?: { remainingMs: number; onExpiry: () => void };
  #halt?: () => void;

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

  #update(): void {
    this.#halt?.();
    this.#halt = undefined;
    const countdown = this.#countdown;
    if (!countdown || this.#pauses > 0) return;
    const cancel = countDown(countdown.remainingMs, countdown.onExpiry);
    this.#halt = () => {
      countdown.remainingMs = cancel();
    };
  }
}
