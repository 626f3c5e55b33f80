// A double click acts once, and so does a key that is held or pressed again too soon.
import { useRef } from "react";

/**
 * Drops the second click of two, whatever is under the pointer by then, and the repeats of a held
 * Enter. A control that is meant to be pressed quickly, like a pager, has `data-repeats`.
 */
export function ignoreRepeats(root: Document | ShadowRoot, signal?: AbortSignal): void {
  function ignore(event: Event): void {
    const { target } = event;
    // What a page puts in the widget's slots is its own.
    if (!(target instanceof Element) || target.getRootNode() !== root) return;
    if (!isRepeat(event, target) || target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of ["click", "keydown"])
    root.addEventListener(type, ignore, { capture: true, signal });
}

const isRepeat = (event: Event, target: Element): boolean =>
  event instanceof KeyboardEvent
    ? event.repeat && event.key === "Enter" && target.matches("button, input, a")
    : event instanceof MouseEvent && event.detail > 1;

/** For what a click has just closed: the rest of a double click would select the text behind it. */
export function ignoreLaterPresses(): void {
  addEventListener("mousedown", ignorePress, true);
}

function ignorePress(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
  else removeEventListener("mousedown", ignorePress, true);
}

/**
 * Does nothing while the promise that `act` last gave is pending. A control whose `job` has changed
 * meanwhile, as from Resume to Pause, is free.
 */
export function useOnce<Args extends unknown[]>(
  act: ((...args: Args) => unknown) | undefined,
  job?: unknown,
): (...args: Args) => void {
  const pending = useRef(new Set<unknown>()).current;
  return (...args) => {
    if (pending.has(job)) return;
    const result = act?.(...args);
    if (!(result instanceof Promise)) return;
    pending.add(job);
    void result.finally(() => pending.delete(job));
  };
}
