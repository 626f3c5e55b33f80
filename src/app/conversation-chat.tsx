// The transcript, and the header's count of its tokens. Both come from one reading of the log.
import type { ComponentProps, ReactNode } from "react";
import { createPortal } from "react-dom";
import type { Prices } from "../log/trace-prices";
import { TokenCount } from "../ui/chat/token-count";
import Transcript from "../ui/chat/transcript";
import { useChatView } from "../ui/chat/use-chat-view";

interface Props extends Omit<ComponentProps<typeof Transcript>, "view"> {
  prices: Prices;
  tokensIn: Element | null;
}

export default function ConversationChat({ prices, tokensIn, ...props }: Props): ReactNode {
  const view = useChatView(props.conversation, prices);
  return (
    <>
      {tokensIn && createPortal(<TokenCount {...view} />, tokensIn)}
      <Transcript {...props} view={view} />
    </>
  );
}
