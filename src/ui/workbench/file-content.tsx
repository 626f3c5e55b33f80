import { type ReactNode, useCallback } from "react";
import { MEGABYTE, toText } from "../../workspace/files";
import type { ReadObject } from "../../workspace/objects";
import type { ListedFile } from "../../workspace/snapshot";
import { Spinner } from "../controls";
import { Label } from "../labels";
import { useLoaded } from "../use-loaded";

const MAX_SHOWN_BYTES = 10 * MEGABYTE;

interface Props {
  file: ListedFile;
  readObject: ReadObject;
  /** How to show it if it is text. */
  children(text: string): ReactNode;
}

export function FileContent({ file: { hash, size }, readObject, children }: Props): ReactNode {
  const { value, error } = useLoaded(
    useCallback(async () => {
      const bytes = size > MAX_SHOWN_BYTES ? undefined : await readObject(hash);
      return { bytes, text: bytes && toText(bytes) };
    }, [readObject, hash, size]),
  );
  if (!value) return <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>;
  if (value.text !== undefined) return children(value.text);
  const reason = value.bytes ? "is not UTF-8 text" : `is over ${MAX_SHOWN_BYTES / MEGABYTE} MB`;
  return (
    <div className="empty">
      <p>
        <Label>This file {reason}, so it is not shown. Code can still read it.</Label>
      </p>
    </div>
  );
}
