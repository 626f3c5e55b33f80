const TICK_MS = 30;
/** Counted, not timed: what a long task has queued, such as a render, must get its turn. */
const QUIET_TICKS = 4;
const MAX_MS = 2000;
/** For a page that is still loading files. */
const MAX_LOADING_MS = 10_000;

/** A longer timer is more often the end of a notice than the start of the content. */
const SHORT_TIMER_MS = 1000;

const { setTimeout: startTimer, clearTimeout: stopTimer } = window;
const timers = new Set<number>();
/** Each with the file's name. */
const loads = new Map<Promise<unknown>, string>();
const known = new Set<string>();
let lastLoad = { name: "", end: -Infinity };
let quietTicks = 0;

function changed(): void {
  quietTicks = 0;
}

export const sleep = (ms: number): Promise<void> =>
  new Promise((resolve) => startTimer(resolve, ms));

/** The page has not settled until this step in loading a file has. */
export function awaited<Value>(name: string, work: Promise<Value>): Promise<Value> {
  const start = performance.now();
  loads.set(work, name);
  return work.finally(() => {
    loads.delete(work);
    const [file = ""] = name.split("?");
    const end = performance.now();
    // A page that polls would never be done, so a quick step counts only for a new file.
    if (!known.has(file) || end - start > TICK_MS * QUIET_TICKS) lastLoad = { name, end };
    known.add(file);
    changed();
  });
}

export function watchActivity(): void {
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(changed).observe(document, everything);
  const stop = (id: number): void => {
    timers.delete(id);
    stopTimer(id);
  };
  Object.assign(window, {
    setTimeout(handler: TimerHandler, ms = 0, ...values: unknown[]) {
      const id = startTimer(handler, ms, ...values);
      if (ms > SHORT_TIMER_MS) return id;
      timers.add(id);
      startTimer(() => timers.delete(id) && changed(), ms);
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

/**
 * Resolves when the page has loaded and stopped changing, or has gone on changing for too long.
 * That time starts again with each file. Gives the names of those that it is still loading.
 */
export async function settled(): Promise<string[]> {
  while (document.readyState !== "complete") await sleep(10);
  changed();
  const start = performance.now();
  while (true) {
    await sleep(TICK_MS);
    const now = performance.now();
    const isQuiet = ++quietTicks > QUIET_TICKS;
    if (loads.size === 0) {
      if (isQuiet && timers.size === 0 && !isFading()) return [];
      if (now > Math.max(start, lastLoad.end) + MAX_MS) return [];
    }
    if (now > start + MAX_LOADING_MS)
      return loads.size > 0 ? [...new Set(loads.values())] : [lastLoad.name];
  }
}
