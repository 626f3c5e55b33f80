import { Download } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { OpenConversation } from "../../playground";
import { MEGABYTE } from "../../workspace/files";
import type { ListedFile, Snapshot } from "../../workspace/snapshot";
import { Button } from "../controls";
import { download } from "../download";
import { Label, useLabel } from "../labels";
import { hasSource, kindOf } from "../viewers/kinds";
import type { SaveState } from "./autosave";
import { FileContent } from "./file-content";
import { Loading } from "./loading";

const Viewer = lazy(() => import("../viewers/viewer"));
const Editor = lazy(() => import("./editor"));

/** Every save hashes the whole file. */
const MAX_EDITED_BYTES = MEGABYTE;

const SAVE_STATES: Record<SaveState, string> = {
  saved: "Saved",
  unsaved: "Editing…",
  failed: "Not saved",
};

const MODES = ["View", "Source"] as const;
type Mode = (typeof MODES)[number];

interface Props {
  conversation: OpenConversation;
  workspace: Snapshot;
  /** The event that `workspace` is as of. */
  seq: number;
  file: ListedFile;
  /** It is shown because the user chose it, and not just as the first file. */
  isChosen: boolean;
  /** The user has just made it. */
  isNew?: boolean;
  onEdit(): void;
  onProblem(message: string | undefined): void;
}

export function FileViewer({
  conversation,
  workspace,
  seq,
  file,
  isChosen,
  isNew,
  onEdit,
  onProblem,
}: Props): ReactNode {
  const label = useLabel();
  const { files, journal, scope } = conversation;
  const { path, size } = file;
  const [saveState, setSaveState] = useState<SaveState>();
  const readOnly = size > MAX_EDITED_BYTES;

  const kind = kindOf(path);
  const [chosenMode, setMode] = useState<Mode | undefined>(size === 0 ? "Source" : undefined);
  // A page does not start unasked, and most components are not whole apps.
  const waits = kind === "app" && (!isChosen || !/\.html?$/i.test(path));
  const mode = !kind
    ? "Source"
    : hasSource(path)
      ? (chosenMode ?? (waits ? "Source" : "View"))
      : "View";
  // Once shown, the editor stays behind the view, so that it keeps its undo history.
  const [hasEditor, setHasEditor] = useState(false);
  if (mode === "Source" && !hasEditor) setHasEditor(true);

  function onState(state: SaveState): void {
    if (state === "unsaved" && !saveState) {
      setMode("Source");
      onEdit();
    }
    if (state !== "saved" || saveState) setSaveState(state);
  }

  return (
    <section className="viewer" aria-label={path}>
      <header>
        <h2>{path}</h2>
        <span className="note">
          {readOnly && mode === "Source"
            ? label(`Read-only: over ${MAX_EDITED_BYTES / MEGABYTE} MB`)
            : saveState && <Label>{SAVE_STATES[saveState]}</Label>}
        </span>
        {kind && hasSource(path) && (
          <div className="tabs">
            {MODES.map((each) => (
              <button
                key={each}
                type="button"
                aria-pressed={each === mode}
                onClick={() => setMode(each)}
              >
                <Label>{each}</Label>
              </button>
            ))}
          </div>
        )}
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
      {mode === "View" && (
        <Loading>
          <Viewer
            files={workspace}
            file={file}
            app={{
              packages: files.packages,
              dataPlace: { storage: scope.storage, conversation: journal.id },
            }}
          />
        </Loading>
      )}
      {hasEditor && (
        <div className="pane" hidden={mode !== "Source"}>
          <FileContent file={file} readObject={journal.readObject}>
            {(text) => (
              <Loading>
                <Editor
                  conversation={conversation}
                  path={path}
                  seq={seq}
                  text={text}
                  readOnly={readOnly}
                  takesFocus={isNew}
                  onState={onState}
                  onProblem={onProblem}
                />
              </Loading>
            )}
          </FileContent>
        </div>
      )}
    </section>
  );
}
