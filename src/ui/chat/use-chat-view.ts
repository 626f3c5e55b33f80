import { useMemo } from "react";
import { type ChatView, chatView } from "../../log/chat";
import type { Prices } from "../../log/trace-prices";
import type { OpenConversation } from "../../playground";
import { useConversation } from "../use-conversation";

export function useChatView(conversation: OpenConversation | undefined, prices?: Prices): ChatView {
  const length = useConversation(conversation, ({ journal }) => journal.events.length);
  return useMemo(
    () => chatView(conversation?.journal.events.slice(0, length) ?? [], prices),
    [conversation, length, prices],
  );
}
