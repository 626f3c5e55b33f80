/** How long a browser counts a click as recent, and a little more. */
const RECENT_MS = 5500;

const OWN_INPUT = ["pointerdown", "pointerup", "keydown"];

/**
 * Gives a function that says whether the user has just acted in a frame, and says so once for each
 * time. The frame's own word is worth nothing. The browser's counts input around the frame too.
 */
export function watchClicks(outer: HTMLIFrameElement, signal: AbortSignal): () => boolean {
  let doubtUntil = 0;
  const doubt = (): void => {
    doubtUntil = performance.now() + RECENT_MS;
  };
  for (const type of OWN_INPUT) addEventListener(type, doubt, { capture: true, signal });
  return () => {
    const isActive = outer.contentWindow?.navigator.userActivation.isActive;
    if (!isActive || !outer.contentDocument?.hasFocus() || performance.now() < doubtUntil)
      return false;
    doubt();
    return true;
  };
}
