import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button, IconButton } from "./controls";

/** Modal for as long as it is rendered. */
export function Dialog({
  title,
  wide,
  onClose,
  children,
}: {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "dialog wide" : "dialog"}
      aria-labelledby={titleId}
      onClose={onClose}
    >
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

export function ConfirmDelete({
  title,
  children,
  onDone,
}: {
  title: string;
  children: ReactNode;
  onDone(confirmed: boolean): void;
}): ReactNode {
  return (
    <Dialog title={title} onClose={() => onDone(false)}>
      <p className="dialog-body">{children}</p>
      <footer>
        <Button data-first onClick={() => onDone(false)}>
          Cancel
        </Button>
        <Button kind="danger" onClick={() => onDone(true)}>
          Delete
        </Button>
      </footer>
    </Dialog>
  );
}
