// The open conversation is named in the address's fragment, which works on any static host.
import { useSyncExternalStore } from "react";

export const linkTo = (id?: string): string => (id ? `#/c/${id}` : "#/");

const openId = (): string | undefined => /^#\/c\/([\w-]+)$/.exec(location.hash)?.[1];

function subscribe(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export const useOpenId = (): string | undefined => useSyncExternalStore(subscribe, openId);

export function goTo(id?: string): void {
  location.hash = linkTo(id);
  // The browser's own event comes later, and a key pressed meanwhile would go to the old page.
  dispatchEvent(new Event("hashchange"));
}
