import type { ReactNode } from "react";
import type { HeldCalls, OpenConversation } from "../../playground";
import { Dialog } from "../dialog";
import { Label } from "../labels";
import { HeldCards } from "./held-cards";
import { ONLY_WHILE_OPEN } from "./marks";
import { useHeld } from "./use-held";

interface Props {
  inbox: HeldCalls;
  offersAlways: boolean;
  onShow(conversation: OpenConversation): void;
  onClose(): void;
}

export default function InboxDialog({ inbox, offersAlways, onShow, onClose }: Props): ReactNode {
  const held = useHeld(inbox);
  return (
    <Dialog wide title="Inbox" onClose={onClose}>
      <div className="dialog-body">
        <p className="note" role="status">
          <Label>
            {held.length > 0
              ? "Agents that work unattended wait here for your approval."
              : "Nothing waits for your approval."}
          </Label>{" "}
          <Label>{ONLY_WHILE_OPEN}</Label>
        </p>
        <HeldCards
          {...{ inbox, held, offersAlways }}
          onShow={(conversation) => {
            onClose();
            onShow(conversation);
          }}
        />
      </div>
    </Dialog>
  );
}
