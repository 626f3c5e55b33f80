// Renaming and deleting a conversation, which the palette can ask for while the list is hidden.
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { messageOf } from "../base/failure";
import type { OpenPlayground } from "../playground";
import { Button, Form } from "../ui/controls";
import { ConfirmDelete, Dialog } from "../ui/dialog";
import { focusRow, type Listed } from "./conversation-list";
import { goTo } from "./route";

interface Props {
  playground: OpenPlayground;
  listed: Listed;
  onProblem(message: string): void;
  onClose(): void;
}

export function RenameDialog({ playground, listed, onProblem, onClose }: Props): ReactNode {
  const [title, setTitle] = useState(listed.title);
  function rename(): void {
    onClose();
    playground.rename(listed.id, title).catch((error: unknown) => onProblem(messageOf(error)));
  }
  return (
    <Dialog title="Rename this conversation" onClose={onClose}>
      <Form onSubmit={rename}>
        <div className="dialog-body field">
          <input
            data-first
            aria-label="Title"
            value={title}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => setTitle(target.value)}
          />
        </div>
        <footer>
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" type="submit" disabled={title.trim() === ""}>
            Rename
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}

export function DeleteDialog(
  props: Props & { conversations: Listed[]; isOpen: boolean },
): ReactNode {
  const { playground, listed, conversations, isOpen, onProblem, onClose } = props;
  const server = playground.storage.sharing()?.state;

  function remove(): void {
    // Closing gives the focus back to the row, which is about to go.
    flushSync(onClose);
    const at = conversations.findIndex(({ id }) => id === listed.id);
    focusRow(conversations[at + 1]?.id, conversations[at - 1]?.id);
    if (isOpen) goTo();
    playground.delete(listed.id).catch((error: unknown) => onProblem(messageOf(error)));
  }

  return (
    <ConfirmDelete
      title="Delete this conversation?"
      onDone={(confirmed) => (confirmed ? remove() : onClose())}
    >
      “{listed.title}” and its files will be erased from this browser, except for the part that its
      forks share. Facts that were remembered from it stay in memory. This cannot be undone.
      {listed.shared && (
        <strong>
          {!server || (server.kind === "connected" && !server.canWrite)
            ? " It is shared, and stays on its server."
            : " It is shared, so it is deleted for everyone."}
        </strong>
      )}
    </ConfirmDelete>
  );
}
