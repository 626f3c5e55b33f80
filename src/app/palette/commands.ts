// Each part of the page offers its own commands, for as long as it is shown.
import { useEffect, useEffectEvent } from "react";

export interface Command {
  name: string;
  kind?: "Conversation" | "File";
  /** Other words that people look for it by. */
  also?: string;
  run(): void;
}

type Offer = () => (Command | false | undefined)[] | Promise<Command[]>;

const offers = new Set<Offer>();

/** `offer` is called only when the palette opens. */
export function useCommands(offer: Offer): void {
  const latest = useEffectEvent(offer);
  useEffect(() => {
    const current: Offer = () => latest();
    offers.add(current);
    return () => void offers.delete(current);
  }, []);
}

export async function offeredCommands(): Promise<Command[]> {
  const offered = await Promise.all([...offers].map((offer) => offer()));
  return offered.flat().flatMap((command) => command || []);
}

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

export const SHORTCUT = isApple
  ? { label: "⌘K", keys: "Meta+K" }
  : { label: "Ctrl K", keys: "Control+K" };

/** The terminal and the editor keep the keys that they use. */
export function isShortcut(event: KeyboardEvent): boolean {
  const isHeld = isApple ? event.metaKey : event.ctrlKey;
  const isPlain = !event.shiftKey && !event.altKey && !event.defaultPrevented;
  return isHeld && isPlain && event.key.toLowerCase() === "k";
}
