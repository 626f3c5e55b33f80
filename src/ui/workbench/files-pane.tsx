import { FolderOpen } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { messageOf } from "../../base/failure";
import type { OpenConversation } from "../../harness/conversation";
import { creation, move, removal } from "../../workspace/file-operations";
import { filePath } from "../../workspace/paths";
import type { Changes, Snapshot } from "../../workspace/snapshot";
import { InlineInput } from "../controls";
import { ConfirmDelete } from "../dialog";
import { Label } from "../labels";
import { useConversation } from "../use-conversation";
import { useLoaded } from "../use-loaded";
import { FileTree } from "./file-tree";
import { FileViewer } from "./file-viewer";

interface Props {
  conversation: OpenConversation;
  selected?: string;
  preferred?: string;
  /** The user is naming a new file. */
  creating: boolean;
  onCreated(): void;
  onSelect(path?: string): void;
  onProblem(message: string): void;
}

export function FilesPane({
  conversation,
  selected,
  preferred,
  creating,
  onCreated,
  onSelect,
  onProblem,
}: Props): ReactNode {
  const snapshot = useConversation(conversation, ({ journal }) => journal.savedState.snapshot);
  const { value: { workspace, files } = {}, error } = useLoaded(
    useCallback(async () => {
      const workspace = conversation.files.at(snapshot);
      return { workspace, files: await workspace.list() };
    }, [conversation, snapshot]),
  );
  const [deleting, setDeleting] = useState<string>();

  const topLevel = files?.filter(({ path }) => !/^\.|\//.test(path));
  const path =
    selected ??
    (
      files?.find(({ path }) => path === preferred) ??
      topLevel?.find(({ path }) => /^readme/i.test(path)) ??
      topLevel?.[0]
    )?.path;
  const file = files?.find((each) => each.path === path);
  const holdsSelected = (changed: string): boolean => `${path}/`.startsWith(`${changed}/`);

  function change(changes: (files: Snapshot) => Promise<Changes>, then: () => void): void {
    conversation.files.change(changes).then(then, (error: unknown) => onProblem(messageOf(error)));
  }

  return (
    <>
      {(creating || Boolean(files?.length)) && (
        <div className="file-tree">
          {creating && (
            <div className="tree-row">
              <InlineInput
                label="Path of the new file"
                value=""
                placeholder="src/example.js"
                onDone={(typed) => {
                  onCreated();
                  if (typed)
                    change(
                      (files) => creation(files, typed),
                      () => onSelect(filePath(typed)),
                    );
                }}
              />
            </div>
          )}
          <FileTree
            files={files ?? []}
            selected={path}
            onSelect={onSelect}
            onDelete={setDeleting}
            onMove={(from, to) =>
              change(
                (files) => move(files, from, to),
                () => holdsSelected(from) && onSelect(filePath(to) + path?.slice(from.length)),
              )
            }
          />
        </div>
      )}
      {file && workspace ? (
        <FileViewer
          key={file.path}
          conversation={conversation}
          workspace={workspace}
          file={file}
          isChosen={selected !== undefined}
          onEdit={() => onSelect(file.path)}
          onProblem={onProblem}
        />
      ) : (
        <div className="empty">
          <FolderOpen />
          <p>
            <Label>{error ?? emptyText(files?.length, selected)}</Label>
          </p>
        </div>
      )}
      {deleting !== undefined && (
        <ConfirmDelete
          title={`Delete ${deleting}?`}
          onDone={(confirmed) => {
            setDeleting(undefined);
            if (confirmed)
              change(
                (files) => removal(files, deleting),
                () => holdsSelected(deleting) && onSelect(),
              );
          }}
        >
          It leaves the workspace, with anything that it holds. The agent is told.
        </ConfirmDelete>
      )}
    </>
  );
}

function emptyText(count: number | undefined, selected: string | undefined): string {
  if (count === 0)
    return "Drop files, a folder or a zip here. What the agent makes appears here too.";
  if (count === undefined) return "";
  return selected ? `${selected} is not in the workspace.` : "Choose a file to read or edit it.";
}
