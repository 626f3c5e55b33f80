import { Download } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { OpenConversation } from "../../harness/conversation";
import { formatSize, toText } from "../../workspace/files";
import type { ListedFile } from "../../workspace/snapshot";
import { Code } from "../code";
import { Button, Spinner } from "../controls";
import { download } from "../download";
import { extensionOf, plural } from "../format";
import { useLoaded } from "../use-loaded";

const MAX_LINES = 1000;
const MAX_LENGTH = 100_000;

/** Not SVG: its blob URL, opened in a tab, would run its scripts on this origin. */
const IMAGE = /^(png|jpe?g|gif|webp|avif)$/;

export function FileViewer({
  conversation,
  file,
}: {
  conversation: OpenConversation;
  file: ListedFile;
}): ReactNode {
  const { path, hash, size } = file;
  const { value, error } = useLoaded(
    useCallback(async () => {
      const bytes = await conversation.journal.readObject(hash);
      return { bytes, text: toText(bytes) };
    }, [conversation, hash]),
  );

  function content(): ReactNode {
    if (!value) return <div className="empty">{error ?? <Spinner />}</div>;
    if (IMAGE.test(extensionOf(path))) return <Picture path={path} bytes={value.bytes} />;
    if (!value.text) {
      const reason =
        size === 0
          ? "This file is empty."
          : "This file is not UTF-8 text, so it is not shown. The agent's code can read it.";
      return (
        <div className="empty">
          <p>{reason}</p>
        </div>
      );
    }
    const lines = value.text.slice(0, MAX_LENGTH).split(/(?<=\n|\r(?!\n))/, MAX_LINES);
    const shown = lines.join("");
    return (
      <>
        <Code code={shown} language={extensionOf(path)} numbered />
        {shown.length < value.text.length && (
          <p className="note">
            Showing the first {plural(lines.length, "line")} of {formatSize(size)}. Download the
            file for the rest.
          </p>
        )}
      </>
    );
  }

  return (
    <section className="viewer" aria-label={path}>
      <header>
        <h3>{path}</h3>
        <Button
          kind="quiet"
          icon={Download}
          disabled={!value}
          onClick={() => value && download(path, value.bytes)}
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
