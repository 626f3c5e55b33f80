import { FolderOpen } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { OpenConversation } from "../../harness/conversation";
import { formatSize } from "../../workspace/files";
import { FileIcon } from "../file-icon";
import { plural } from "../format";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";
import { FileViewer } from "./file-viewer";

const MAX_LISTED = 500;

interface Props {
  conversation: OpenConversation | undefined;
  selected: string | undefined;
  onSelect(path: string): void;
}

export function Workbench({ conversation, selected, onSelect }: Props): ReactNode {
  const snapshot = useConversation(conversation, ({ journal }) => journal.savedState.snapshot);
  const { value: files, error } = useLoaded(
    useCallback(
      async () => conversation?.files.at(snapshot).list() ?? [],
      [conversation, snapshot],
    ),
  );
  if (!conversation || !files?.length) {
    return (
      <div className="empty">
        <FolderOpen />
        <p>
          {error ??
            "Files that you drop here, and files that the agent makes, appear in this workspace."}
        </p>
      </div>
    );
  }

  const path = selected ?? files[0]?.path;
  const file = files.find((each) => each.path === path);
  return (
    <>
      <ul className="file-list" aria-label="Workspace">
        {files.slice(0, MAX_LISTED).map((each) => (
          <li key={each.path}>
            <button type="button" aria-current={each === file} onClick={() => onSelect(each.path)}>
              <FileIcon path={each.path} />
              <span className="file-name">{each.path}</span>
              <span className="note">{formatSize(each.size)}</span>
            </button>
          </li>
        ))}
        {files.length > MAX_LISTED && (
          <li className="note">And {plural(files.length - MAX_LISTED, "more file")}.</li>
        )}
      </ul>
      {file ? (
        <FileViewer key={file.path} conversation={conversation} file={file} />
      ) : (
        <div className="empty">
          <p>{path} is not in the workspace.</p>
        </div>
      )}
    </>
  );
}
