import { Download } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { OpenConversation } from "../../harness/conversation";
import { MEGABYTE } from "../../workspace/files";
import type { ListedFile } from "../../workspace/snapshot";
import { Button } from "../controls";
import { download } from "../download";
import type { SaveState } from "./autosave";
import { FileContent } from "./file-content";
import { Loading } from "./loading";

const Editor = lazy(() => import("./editor"));

/** Every save stores the whole file. */
const MAX_EDITED_BYTES = MEGABYTE;

const SAVE_STATES: Record<SaveState, string> = {
  saved: "Saved",
  unsaved: "Editing…",
  failed: "Not saved",
};

interface Props {
  conversation: OpenConversation;
  file: ListedFile;
  onEdit(): void;
  onProblem(message: string): void;
}

export function FileViewer({
  conversation: { files, journal },
  file,
  onEdit,
  onProblem,
}: Props): ReactNode {
  const { path, size } = file;
  const [saveState, setSaveState] = useState<SaveState>();
  const readOnly = size > MAX_EDITED_BYTES;

  function onState(state: SaveState): void {
    if (state === "unsaved" && !saveState) onEdit();
    if (state !== "saved" || saveState) setSaveState(state);
  }

  return (
    <section className="viewer" aria-label={path}>
      <header>
        <h2>{path}</h2>
        <span className="note">
          {readOnly
            ? `Read-only: over ${MAX_EDITED_BYTES / MEGABYTE} MB`
            : saveState && SAVE_STATES[saveState]}
        </span>
        <Button
          kind="quiet"
          icon={Download}
          onClick={async () =>
            download(path, await files.exclusively((latest) => latest.read(path)))
          }
        >
          Download
        </Button>
      </header>
      <FileContent file={file} readObject={journal.readObject}>
        {(text) => (
          <Loading>
            <Editor
              files={files}
              path={path}
              text={text}
              readOnly={readOnly}
              onState={onState}
              onProblem={onProblem}
            />
          </Loading>
        )}
      </FileContent>
    </section>
  );
}
