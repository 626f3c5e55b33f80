import { Inbox } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { HeldCalls, OpenConversation } from "../../playground";
import { Button } from "../controls";
import { LazyDialog } from "../dialog";
import { useLabel } from "../labels";
import { useHeld } from "./use-held";

const InboxDialog = lazy(() => import("./inbox-dialog"));

interface Props {
  inbox?: HeldCalls;
  offersAlways: boolean;
  onShow(conversation: OpenConversation): void;
}

/** It is there only while the inbox holds something. */
export function InboxButton({ inbox, offersAlways, onShow }: Props): ReactNode {
  const { length } = useHeld(inbox);
  const [isOpen, setOpen] = useState(false);
  const title = useLabel()("Inbox");
  const close = (): void => setOpen(false);
  return (
    <>
      {length > 0 && (
        <Button
          kind="quiet"
          icon={Inbox}
          aria-label={`${title}: ${length}`}
          aria-haspopup="dialog"
          onClick={() => setOpen(true)}
        >
          <span>{title}</span>
          <b className="count">{length}</b>
        </Button>
      )}
      {isOpen && inbox && (
        <LazyDialog title="Inbox" onClose={close}>
          <InboxDialog {...{ inbox, offersAlways, onShow }} onClose={close} />
        </LazyDialog>
      )}
    </>
  );
}
