// A PDF, a Word file or slides. A worker reads it, and the page gets only pixels and plain text.
import { type ReactNode, useEffect, useRef, useState } from "react";
import { identify } from "../../documents/identify";
import { openPdf, viewOffice } from "../../documents/read";
import { Spinner } from "../controls";
import { useStyles } from "../figures/use-styles";
import { Label } from "../labels";
import { problemOf } from "../problem";
import STYLES from "./document-view.css?inline";
import { OfficeParts } from "./office-parts";
import { PdfPages } from "./pdf-pages";

interface Props {
  path: string;
  bytes: Uint8Array;
}

async function open({ path, bytes }: Props, signal: AbortSignal): Promise<ReactNode> {
  return identify(path, bytes) === "pdf" ? (
    <PdfPages pdf={await openPdf(path, bytes, signal)} />
  ) : (
    <OfficeParts view={await viewOffice(path, bytes, signal)} />
  );
}

export default function DocumentView({ path, bytes }: Props): ReactNode {
  const [{ content, error }, setOpened] = useState<{ content?: ReactNode; error?: string }>({});
  const box = useRef<HTMLDivElement>(null);
  useStyles(box, STYLES);
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    setOpened({});
    open({ path, bytes }, signal).then(
      (content) => signal.aborted || setOpened({ content }),
      (error: unknown) => signal.aborted || setOpened({ error: problemOf(error) }),
    );
    return () => stop.abort();
  }, [path, bytes]);
  if (!content) return <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={box} className="document-view" role="document" aria-label={path} tabIndex={0}>
      {content}
    </div>
  );
}
