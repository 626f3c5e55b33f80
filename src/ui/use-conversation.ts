import { useCallback, useSyncExternalStore } from "react";
import type { OpenConversation } from "../playground";

/** Follows one value of a conversation, at most once a frame however fast it streams. */
export function useConversation<Value>(
  conversation: OpenConversation | undefined,
  select: (conversation: OpenConversation) => Value,
): Value | undefined {
  const subscribe = useCallback(
    (notify: () => void) => {
      let frame = 0;
      const unsubscribe = conversation?.live.onChange.add(() => {
        frame ||= requestAnimationFrame(() => {
          frame = 0;
          notify();
        });
      });
      return () => {
        cancelAnimationFrame(frame);
        unsubscribe?.();
      };
    },
    [conversation],
  );
  return useSyncExternalStore(subscribe, () => conversation && select(conversation));
}
