// Keeps a launcher in the window's corner, whatever the page's styles.
import { type RefObject, useEffect, useRef } from "react";
import type { Settings } from "./settings";

interface Refs {
  frame: RefObject<HTMLDivElement | null>;
  gauge: RefObject<HTMLDivElement | null>;
}

/** `settings` is replaced whenever the element is moved, opened or closed. */
export function useLauncherPlace(host: HTMLElement, settings: Settings): Refs {
  const [frame, gauge] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  useEffect(() => {
    const [shown, measured] = [frame.current, gauge.current];
    if (!shown) return;
    if (!settings.launcher || !measured) {
      shown.removeAttribute("popover");
      return shown.removeAttribute("style");
    }
    const observer = new ResizeObserver(() => place(host, shown, measured));
    observer.observe(measured);
    return () => observer.disconnect();
  }, [host, settings, frame, gauge]);
  return { frame, gauge };
}

function place(host: HTMLElement, frame: HTMLElement, gauge: HTMLElement): void {
  if (!frame.isConnected) return;
  const given = getComputedStyle(host);
  // A reset such as `all: unset` takes these away.
  const or = (fallback: string, ...values: string[]): string =>
    values.every((value) => value === "auto") ? fallback : "";
  const staysInParent = given.position === "absolute";
  Object.assign(frame.style, {
    right: or("20px", given.left, given.right),
    bottom: or("20px", given.top, given.bottom),
    zIndex: or("1000", given.zIndex),
    position: staysInParent ? "absolute" : "",
  });
  // Only the top layer gets out of a transformed ancestor. It ignores z-index, so it is the last resort.
  frame.popover = staysInParent || fillsWindow(gauge) ? null : "manual";
  if (frame.popover && !frame.matches(":popover-open")) raise(frame);
}

/** WebKit goes on placing a box within its old ancestor, unless the box is made anew. */
function raise(frame: HTMLElement): void {
  frame.showPopover();
  frame.style.display = "none";
  frame.getBoundingClientRect();
  frame.style.display = "";
}

/** A scroll bar may take this much of the window. */
const SLACK_PX = 20;

function fillsWindow(gauge: HTMLElement): boolean {
  const { innerWidth, innerHeight } = gauge.ownerDocument.defaultView ?? window;
  const { left, top, right, bottom } = gauge.getBoundingClientRect();
  const gaps = [left, top, innerWidth - right, innerHeight - bottom];
  return gaps.every((gap) => Math.abs(gap) <= SLACK_PX);
}
