// Time limits on work. While a tab is frozen or the computer sleeps, work stands still and a plain
// timer does not, so on waking it would end work that has hardly run.
import { MAX_TIMEOUT_MS } from "./abort";

/** A sleep costs at most one of these parts of the limit. */
const PARTS = 10;

/** A hidden tab runs its timers once a second. One that is later than this was asleep. */
const LATE_MS = 1500;

export interface Countdown {
  /** Cancels it, and gives what was left. */
  (): number;
  left(): number;
}

/** Counts only the time that the page is awake. */
export function countDown(ms: number, onExpiry: () => void): Countdown {
  const partMs = Math.min(ms, MAX_TIMEOUT_MS) / PARTS;
  let timers: ReturnType<typeof setTimeout>[] = [];
  let [partsLeft, partBegan] = [PARTS, 0];

  const left = (): number => partsLeft * partMs - Math.min(performance.now() - partBegan, partMs);

  function cancel(): number {
    for (const timer of timers) clearTimeout(timer);
    return left();
  }

  // The rest all at once, since a hidden tab runs a chain of timers only once a minute.
  function start(parts: number): void {
    partBegan = performance.now();
    timers = Array.from({ length: parts }, (_, n) => setTimeout(endPart, (n + 1) * partMs));
  }

  function endPart(): void {
    partBegan += partMs;
    if (--partsLeft === 0) onExpiry();
    else if (partsLeft === PARTS - 1 || performance.now() - partBegan > LATE_MS) {
      cancel();
      start(partsLeft);
    }
  }

  // Most are cancelled long before the first part ends.
  start(1);
  return Object.assign(cancel, { left });
}
