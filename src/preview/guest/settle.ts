const QUIET_MS = 120;
const MAX_MS = 2000;

/** A longer timer is more often the end of a notice than the start of the content. */
const SHORT_TIMER_MS = 1000;

const { setTimeout: startTimer, clearTimeout: stopTimer } = window;
const pending = new Set<unknown>();
let lastChange = 0;

function changed(): void {
  lastChange = performance.now();
}

export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => startTimer(resolve, ms));

/** The page has not settled until this has. */
export function awaited<Value>(work: Promise<Value>): Promise<Value> {
  pending.add(work);
  return work.finally(() => {
    pending.delete(work);
    changed();
  });
}

export function watchActivity(): void {
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(changed).observe(document, everything);
  const stop = (id: number): void => {
    pending.delete(id);
    stopTimer(id);
  };
  Object.assign(window, {
    setTimeout(handler: TimerHandler, ms = 0, ...values: unknown[]) {
      const id = startTimer(handler, ms, ...values);
      if (ms > SHORT_TIMER_MS) return id;
      pending.add(id);
      startTimer(() => pending.delete(id) && changed(), ms);
      return id;
    },
    clearTimeout: stop,
  });

  // A tab in the background gets no animation frames, and the agent works on there.
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  window.requestAnimationFrame = (draw) =>
    document.hidden ? -startTimer(() => draw(performance.now()), 16) : request(draw);
  window.cancelAnimationFrame = (id) => (id < 0 ? stopTimer(-id) : cancel(id));
}

const isFading = (): boolean =>
  document
    .getAnimations()
    .some(
      ({ playState, effect }) =>
        playState === "running" && Number(effect?.getComputedTiming().endTime) <= MAX_MS,
    );

/** Resolves when the page has loaded and stopped changing, or has gone on changing for too long. */
export async function settled(): Promise<void> {
  while (document.readyState !== "complete") await sleep(10);
  changed();
  const end = performance.now() + MAX_MS;
  do await sleep(QUIET_MS / 4);
  while (
    performance.now() < end &&
    (pending.size > 0 || performance.now() - lastChange < QUIET_MS || isFading())
  );
}
