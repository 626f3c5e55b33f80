import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { loadFailure } from "../base/failure";
import { focusedElement } from "../base/focus";
import { Button, IconButton } from "./controls";
import { Enhanced } from "./enhanced";
import { Label, labelled } from "./labels";
import { ignoreLaterPresses } from "./once";

/** Modal for as long as it is rendered. */
export function Dialog({
  title,
  isOwnTitle,
  wide,
  full,
  onClose,
  children,
}: {
  title: string;
  /** The title is the user's or the model's text, which no label replaces. */
  isOwnTitle?: boolean;
  wide?: boolean;
  /** It fills most of the window, and its content scrolls by itself. */
  full?: boolean;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = focusedElement();
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => {
      ignoreLaterPresses();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      className={full ? "dialog full" : wide ? "dialog wide" : "dialog"}
      part="dialog"
      aria-labelledby={titleId}
      // React passes on the event of a dialog inside this one.
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <header>
        <h2 id={titleId}>{isOwnTitle ? title : <Label>{title}</Label>}</h2>
        <IconButton label="Close" icon={X} onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

/** Wraps a dialog whose code loads on first use. */
export function LazyDialog({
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
      <p className="dialog-body">
        <Label>{loadFailure().message}</Label>
      </p>
    </Dialog>
  );
  return (
    <Enhanced plain={null} failed={failed}>
      {children}
    </Enhanced>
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
      <p className="dialog-body">{labelled(children)}</p>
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
