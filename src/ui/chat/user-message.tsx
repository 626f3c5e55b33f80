import { Ellipsis, Pencil } from "lucide-react";
import { memo, type ReactNode, use, useRef, useState } from "react";
import type { EventOf } from "../../log/events";
import { Button, Form, IconButton, Menu } from "../controls";
import { useDraft, useEditing } from "../drafts/use-draft";
import { Label, useLabel } from "../labels";
import { onEscape, submitOnEnter } from "./composer";
import { History } from "./history-actions";

export const UserMessage = memo(function UserMessage({
  conversation,
  message,
  isLinked,
}: {
  conversation: string;
  message: EventOf<"user_message">;
  isLinked: boolean;
}): ReactNode {
  const history = use(History);
  const label = useLabel();
  const name = `message ${message.seq}`;
  const [edited = message.text, setEdited] = useDraft(name, conversation);
  const [isEditing, setEditing] = useEditing(name, conversation);
  // One that comes back with its draft leaves the focus where it is.
  const [takesFocus, setTakesFocus] = useState(false);
  const editButton = useRef<HTMLButtonElement>(null);
  if (message.text === "") return null;

  function close(): void {
    setEditing(false);
    requestAnimationFrame(() => editButton.current?.focus());
  }

  function cancel(): void {
    setEdited(undefined);
    close();
  }

  if (history && isEditing) {
    return (
      <Form
        className="composer editing"
        onSubmit={async () => {
          if (edited.trim() === "" || !(await history.resend(message, edited))) return;
          setEdited(undefined);
          setEditing(false);
        }}
      >
        <textarea
          ref={takesFocus ? focusAtEnd : undefined}
          aria-label={label("New wording")}
          rows={Math.min(12, edited.split("\n").length + 1)}
          value={edited}
          onChange={({ target }) => setEdited(target.value)}
          onKeyDown={(event) => {
            onEscape(event, close);
            submitOnEnter(event);
          }}
        />
        <div className="composer-bar">
          <span className="note spacer">
            <Label>This conversation stays as it is.</Label>
          </span>
          <Button kind="quiet" onClick={cancel}>
            Cancel
          </Button>
          <Button type="submit" kind="primary" disabled={edited.trim() === ""}>
            Ask in a fork
          </Button>
        </div>
      </Form>
    );
  }

  return (
    <div className="user-row" data-linked={isLinked || undefined}>
      <p className="user-message verbatim" part="user-message" dir="auto">
        {message.text}
      </p>
      {history && (
        <div className="point-actions">
          <IconButton
            ref={editButton}
            label="Edit"
            icon={Pencil}
            onClick={() => {
              setEditing(true);
              setTakesFocus(true);
            }}
          />
          <Menu
            label="More"
            icon={Ellipsis}
            items={{
              "Fork from here": () => history.fork(message.seq),
              "Rewind to before this": () => history.takeBack(message),
              "Show in the timeline":
                history.showTimeline && (() => history.showTimeline?.(message.seq)),
            }}
          />
        </div>
      )}
    </div>
  );
});

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}
