import { type ReactNode, useCallback, useEffect, useState } from "react";
import { MEGABYTE, toText } from "../../workspace/files";
import type { ReadObject } from "../../workspace/objects";
import type { ListedFile } from "../../workspace/snapshot";
import { Spinner } from "../controls";
import { extensionOf } from "../format";
import { useLoaded } from "../use-loaded";

const MAX_SHOWN_BYTES = 10 * MEGABYTE;

/** Not SVG: its blob URL, opened in a tab, would run its scripts on this origin. */
const IMAGE = /^(png|jpe?g|gif|webp|avif)$/;

interface Props {
  file: ListedFile;
  readObject: ReadObject;
  /** How to show it if it is text. */
  children(text: string): ReactNode;
}

export function FileContent({
  file: { path, hash, size },
  readObject,
  children,
}: Props): ReactNode {
  const { value, error } = useLoaded(
    useCallback(async () => {
      const bytes = size > MAX_SHOWN_BYTES ? undefined : await readObject(hash);
      return { bytes, text: bytes && toText(bytes) };
    }, [readObject, hash, size]),
  );
  if (!value) return <div className="empty">{error ?? <Spinner />}</div>;
  if (value.bytes && IMAGE.test(extensionOf(path)))
    return <Picture path={path} bytes={value.bytes} />;
  if (value.text !== undefined) return children(value.text);
  const reason = value.bytes ? "is not UTF-8 text" : `is over ${MAX_SHOWN_BYTES / MEGABYTE} MB`;
  return (
    <div className="empty">
      <p>This file {reason}, so it is not shown. Code can still read it.</p>
    </div>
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
