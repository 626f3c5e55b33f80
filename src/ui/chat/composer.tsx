import { ArrowUp, Paperclip, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useLayoutEffect } from "react";
import { IconButton } from "../controls";
import { useLabel } from "../labels";
import { useCaughtFocus } from "./use-caught-focus";

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  draft: string;
  running: boolean;
  /** Its turn waits in the inbox, and cannot be steered. */
  isHeld?: boolean;
  /** Sits beside the buttons. */
  children?: ReactNode;
  onDraft(text: string): void;
  onSend(): void;
  onStop(): void;
  onFiles(files: File[]): void;
}

export function Composer({
  box,
  draft,
  running,
  isHeld,
  children,
  onDraft,
  onSend,
  onStop,
  onFiles,
}: Props): ReactNode {
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (draft !== "") box.current.style.height = `${box.current.scrollHeight}px`;
  }, [box, draft]);
  useCaughtFocus(box);
  const label = useLabel();
  const empty = draft.trim() === "";

  return (
    <form
      className="composer"
      part="composer"
      onSubmit={(event) => {
        event.preventDefault();
        if (!empty) onSend();
        box.current?.focus();
      }}
    >
      <textarea
        ref={box}
        aria-label={label("Message")}
        rows={1}
        placeholder={
          running
            ? label(
                isHeld ? "A message cancels the waiting call" : "Steer the agent while it works…",
              )
            : label("placeholder", label("Ask a question, or describe a job…"))
        }
        value={draft}
        onChange={({ target }) => onDraft(target.value)}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Cells copied from a spreadsheet come with an image of themselves.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html")))
            return;
          event.preventDefault();
          onFiles([...files]);
        }}
        onKeyDown={(event) => {
          if (running) onEscape(event, onStop);
          submitOnEnter(event);
        }}
      />
      <div className="composer-bar">
        <label className="icon-button" part="add-files" title={label("Add files")}>
          <Paperclip />
          <input
            type="file"
            multiple
            aria-label={label("Add files")}
            className="visually-hidden"
            onChange={({ target }) => {
              onFiles([...(target.files ?? [])]);
              target.value = "";
            }}
          />
        </label>
        {children}
        <span className="spacer" />
        {running && (
          <IconButton
            label="Stop"
            icon={Square}
            className="stop"
            onClick={() => {
              onStop();
              box.current?.focus();
            }}
          />
        )}
        <IconButton
          type="submit"
          label="Send"
          icon={ArrowUp}
          className="send"
          part="send"
          disabled={empty}
        />
      </div>
    </form>
  );
}

/** Uses the key up, so that it does not also close a dialog around the chat. */
export function onEscape(event: KeyboardEvent, act: () => void): void {
  if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
  event.preventDefault();
  act();
}

export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  // Enter also confirms a word in an input method.
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
