import { useEffect, useEffectEvent } from "react";
import type { OpenConversation } from "../harness/conversation";
import { isJsonObject } from "../log/events";

/** The page that the agent has just tried is what the user wants to see next. */
export function usePreviewed(
  conversation: OpenConversation | undefined,
  onPreviewed: (path: string) => void,
): void {
  const show = useEffectEvent(onPreviewed);
  useEffect(
    () =>
      conversation?.subscribe((event) => {
        if (event.type !== "tool_result" || event.failed) return;
        const request = conversation.journal.events[event.request - 1];
        if (request?.type !== "tool_request" || request.name !== "preview") return;
        // Not from under someone who is at work in the workbench.
        if (isJsonObject(request.input) && !document.activeElement?.closest(".workbench"))
          show(String(request.input.path));
      }),
    [conversation],
  );
}
