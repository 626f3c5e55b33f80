import { type RefObject, useEffect } from "react";

/** A button that goes once pressed, such as Allow or Retry, hands the keyboard to the message box. */
export function useCaughtFocus(box: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const chat = box.current?.closest<HTMLElement>(".chat");
    if (!chat) return;
    let pressed: Element | undefined;
    const observer = new MutationObserver(() => {
      if (pressed?.isConnected) return;
      observer.disconnect();
      if (document.activeElement === document.body) box.current?.focus();
    });
    const listening = new AbortController();
    const { signal } = listening;
    chat.addEventListener(
      "click",
      ({ detail, target }) => {
        // After a tap, focus would raise a phone's keyboard.
        if (detail > 0 || !(target instanceof Element)) return;
        pressed = target;
        observer.observe(chat, { childList: true, subtree: true });
      },
      { signal },
    );
    chat.addEventListener("pointerdown", () => observer.disconnect(), { signal });
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, [box]);
}
