import type { ReactNode } from "react";
import { loadFailure } from "../base/failure";
import { Dialog } from "../ui/dialog";
import { Enhanced } from "../ui/enhanced";

/** Shows a dialog that loads on first use, or says that it did not load. */
export function OnDemand({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const failed = (
    <Dialog title={title} onClose={onClose}>
      <p className="dialog-body">{loadFailure().message}</p>
    </Dialog>
  );
  return (
    <Enhanced plain={null} failed={failed}>
      {children}
    </Enhanced>
  );
}
