import { Download } from "lucide-react";
import { lazy, type ReactNode, useCallback, useEffect, useState } from "react";
import type { OpenConversation } from "../../harness/conversation";
import { MEGABYTE, toText } from "../../workspace/files";
import type { ListedFile } from "../../workspace/snapshot";
import { Button, Spinner } from "../controls";
import { download } from "../download";
import { extensionOf } from "../format";
import { useLoaded } from "../use-loaded";
import type { SaveState } from "./autosave";
import { Loading } from "./loading";

const Editor = lazy(() => import("./editor"));

/** Every save stores the whole file. */
const MAX_EDITED_BYTES = MEGABYTE;
const MAX_SHOWN_BYTES = 10 * MEGABYTE;

const SAVE_STATES: Record<SaveState, string> = {
  saved: "Saved",
  unsaved: "Editing…",
  failed: "Not saved",
};

/** Not SVG: its blob URL, opened in a tab, would run its scripts on this origin. */
const IMAGE = /^(png|jpe?g|gif|webp|avif)$/;

interface Props {
  conversation: OpenConversation;
  file: ListedFile;
  onEdit(): void;
  onProblem(message: string): void;
}

export function FileViewer({
  conversation: { files, journal },
  file: { path, hash, size },
  onEdit,
  onProblem,
}: Props): ReactNode {
  const [saveState, setSaveState] = useState<SaveState>();
  const { value, error } = useLoaded(
    useCallback(async () => {
      const bytes = size > MAX_SHOWN_BYTES ? undefined : await journal.readObject(hash);
      return { bytes, text: bytes && toText(bytes) };
    }, [journal, hash, size]),
  );
  const readOnly = size > MAX_EDITED_BYTES;

  function onState(state: SaveState): void {
    if (state === "unsaved" && !saveState) onEdit();
    if (state !== "saved" || saveState) setSaveState(state);
  }

  function content(): ReactNode {
    if (!value) return <div className="empty">{error ?? <Spinner />}</div>;
    if (value.bytes && IMAGE.test(extensionOf(path)))
      return <Picture path={path} bytes={value.bytes} />;
    if (value.text === undefined) {
      const reason = value.bytes ? "is not UTF-8 text" : `is over ${MAX_SHOWN_BYTES / MEGABYTE} MB`;
      return (
        <div className="empty">
          <p>This file {reason}, so it is not shown. Code can still read it.</p>
        </div>
      );
    }
    return (
      <Loading>
        <Editor
          files={files}
          path={path}
          text={value.text}
          readOnly={readOnly}
          onState={onState}
          onProblem={onProblem}
        />
      </Loading>
    );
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
      {content()}
    </section>
  );
}

function Picture({ path, bytes }: { path: string; bytes: Uint8Array }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(
      new Blob([bytes as Uint8Array<ArrayBuffer>], { type: `image/${extensionOf(path)}` }),
    );
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [path, bytes]);
  return (
    <div className="picture">
      <img src={url} alt={path} />
    </div>
  );
}
