import { lazy, type ReactNode, useState } from "react";
import type { ChatView } from "../../log/chat";
import type { OpenConversation } from "../../playground";
import { History } from "../chat/history-actions";
import { useChatView } from "../chat/use-chat-view";
import { Button } from "../controls";
import { Dialog, LazyDialog } from "../dialog";
import { OpenFile } from "../open-file";
import { useConversation } from "../use-conversation";

const FileDialog = lazy(() => import("../workbench/file-dialog"));

interface Props {
  child: OpenConversation;
  title: string;
  onClose(): void;
  children(view: ChatView): ReactNode;
}

/** A child's chat, as it works. */
export function ChildDialog({ child, title, onClose, children }: Props): ReactNode {
  const view = useChatView(child);
  const status = useConversation(child, ({ status }) => status);
  const [file, setFile] = useState<string>();
  // An attempt's past is its parent's, which is on the page behind.
  const from = view.items.findLastIndex(({ type }) => type === "forked") + 1;
  const items = view.items.slice(from).filter(({ type }) => type !== "memory_set");
  return (
    <>
      <Dialog full title={title} isOwnTitle onClose={onClose}>
        <div className="chat child-chat">
          <History value={undefined}>
            <OpenFile value={setFile}>{children({ ...view, items })}</OpenFile>
          </History>
        </div>
        {(status === "running" || status === "waiting") && (
          <footer>
            <Button onClick={() => child.stop()}>Stop only this one</Button>
          </footer>
        )}
      </Dialog>
      {file !== undefined && (
        <LazyDialog title="File" onClose={() => setFile(undefined)}>
          <FileDialog conversation={child} path={file} onClose={() => setFile(undefined)} />
        </LazyDialog>
      )}
    </>
  );
}
