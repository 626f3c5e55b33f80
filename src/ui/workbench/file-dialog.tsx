import { type ReactNode, useCallback, useState } from "react";
import type { OpenConversation } from "../../playground";
import { Dialog } from "../dialog";
import { Label } from "../labels";
import { inWorkspace } from "../open-file";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";
import { FileViewer } from "./file-viewer";

interface Props {
  conversation: OpenConversation;
  path: string;
  onClose(): void;
}

export default function FileDialog({ conversation, path, onClose }: Props): ReactNode {
  const snapshot = useConversation(conversation, ({ journal }) => journal.savedState.snapshot);
  const [problem, setProblem] = useState<string>();
  const { value, error } = useLoaded(
    useCallback(async () => {
      const seq = conversation.journal.events.length;
      const workspace = conversation.files.after(seq);
      const file = { path: inWorkspace(path), ...(await workspace.require(inWorkspace(path))) };
      return { workspace, seq, file };
    }, [conversation, snapshot, path]),
  );
  return (
    <Dialog title="File" full onClose={onClose}>
      {(problem ?? error) && (
        <p className="dialog-body" role="alert">
          <Label>{problem ?? error}</Label>
        </p>
      )}
      {value && (
        <FileViewer
          key={path}
          conversation={conversation}
          {...value}
          isChosen
          onEdit={() => setProblem(undefined)}
          onProblem={setProblem}
        />
      )}
    </Dialog>
  );
}
