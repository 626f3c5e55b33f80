// The open conversation is named in the address's fragment, which works on any static host.
import { useSyncExternalStore } from "react";

export const linkTo = (id?: string, seq?: number): string =>
  id ? `#/c/${id}${seq ? `/${seq}` : ""}` : "#/";

/** How a link with read-only credentials begins. */
export const READING_LINK = "#/read/";

const route = (): string[] => /^#\/c\/([\w-]+)(?:\/(\d+))?$/.exec(location.hash) ?? [];

function subscribe(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export const openId = (): string | undefined => route()[1];

export const useOpenId = (): string | undefined => useSyncExternalStore(subscribe, openId);

/** The event that the address points to. */
export const useLinkedSeq = (): number | undefined =>
  useSyncExternalStore(subscribe, () => Number(route()[2]) || undefined);

export function goTo(id?: string): void {
  location.hash = linkTo(id);
  // The browser's own event comes later, and a key pressed meanwhile would go to the old page.
  dispatchEvent(new Event("hashchange"));
}

export const focusMessageBox = (): void =>
  document.querySelector<HTMLElement>(".composer textarea")?.focus();

/** Shows the first screen, ready for typing, even if it was shown already. */
export function startNew(): void {
  goTo();
  // On a phone, focus would raise the keyboard over the starters.
  if (matchMedia("(pointer: fine)").matches) focusMessageBox();
}
