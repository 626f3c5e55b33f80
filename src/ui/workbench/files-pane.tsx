import { FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { OpenConversation } from "../../playground";
import { creation, move, removal } from "../../workspace/file-operations";
import { filePath } from "../../workspace/paths";
import type { Changes, ListedFile, Snapshot } from "../../workspace/snapshot";
import { InlineInput } from "../controls";
import { ConfirmDelete } from "../dialog";
import { Label } from "../labels";
import { problemOf } from "../problem";
import { FileTree } from "./file-tree";
import { FileViewer } from "./file-viewer";
import { useListing } from "./use-listing";

interface Props {
  conversation: OpenConversation;
  selected?: string;
  preferred?: string;
  /** The user is naming a new file. */
  creating: boolean;
  onCreated(): void;
  onSelect(path?: string): void;
  onProblem(message: string | undefined): void;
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
  const { listing, error, open } = useListing(
    conversation,
    selected,
    (files) => firstOf(files, preferred),
    onSelect,
  );
  const [files, path] = [listing?.files, open.path];
  const [deleting, setDeleting] = useState<string>();
  const [created, setCreated] = useState<string>();

  const file = files?.find((each) => each.path === path);
  const holdsSelected = (changed: string): boolean => `${path}/`.startsWith(`${changed}/`);

  function change(changes: (files: Snapshot) => Promise<Changes>, then?: () => void): void {
    onProblem(undefined);
    conversation.files.change(changes).then(then, (error: unknown) => onProblem(problemOf(error)));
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
                      () => {
                        setCreated(filePath(typed));
                        onSelect(filePath(typed));
                      },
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
            onMove={(from, to) => {
              // Only a file that was chosen is followed.
              if (holdsSelected(from)) onSelect(path);
              change((files) => move(files, from, to));
            }}
          />
        </div>
      )}
      {file && listing ? (
        <FileViewer
          key={open.key}
          conversation={conversation}
          workspace={listing.workspace}
          seq={listing.seq}
          file={file}
          isChosen={selected !== undefined}
          isNew={file.path === created && file.size === 0}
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

/** The file that is open until the user chooses one. */
function firstOf(files: ListedFile[], preferred: string | undefined): string | undefined {
  const topLevel = files.filter(({ path }) => !/^\.|\/|-lock\.json$/.test(path));
  return (
    files.find(({ path }) => path === preferred) ??
    topLevel.find(({ path }) => /^readme/i.test(path)) ??
    topLevel[0]
  )?.path;
}

function emptyText(count: number | undefined, selected: string | undefined): string {
  if (count === 0)
    return "Drop files, a folder or a zip here. What the agent makes appears here too.";
  if (count === undefined) return "";
  return selected ? `${selected} is not in the workspace.` : "Choose a file to read or edit it.";
}
