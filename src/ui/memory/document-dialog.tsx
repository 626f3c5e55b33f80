import { type ReactNode, useEffect, useRef } from "react";
import type { Memory } from "../../playground";
import { Dialog } from "../dialog";
import { Label } from "../labels";
import type { Citation } from "./open-memory";
import { useRecords } from "./use-records";

/** Of the text before the cited lines, and from them on. More would be slow to lay out. */
const MAX_AROUND_LENGTH = 50_000;

export default function DocumentDialog({
  memory,
  citation: { id, lines: [first, last] = [1, 0] },
  onClose,
}: {
  memory: Memory;
  citation: Citation;
  onClose(): void;
}): ReactNode {
  const documents = useRecords(memory, "document");
  const mark = useRef<HTMLElement>(null);
  useEffect(() => {
    if (documents)
      mark.current?.scrollIntoView({
        block: mark.current.offsetHeight > innerHeight / 2 ? "start" : "center",
      });
  }, [documents]);
  if (!documents) return null;
  const document = documents.find((each) => each.id === id);
  const lines = document?.text.split(/(?<=\n)/) ?? [];
  const before = lines.slice(0, first - 1).join("");
  const rest = document?.text.slice(before.length) ?? "";
  const shown = rest.slice(0, MAX_AROUND_LENGTH);
  const citedLength = lines.slice(first - 1, last).join("").length;
  return (
    <Dialog
      wide
      title={document?.name ?? "No such document"}
      isOwnTitle={document !== undefined}
      onClose={onClose}
    >
      {document ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <p className="document verbatim" tabIndex={0}>
          {before.length > MAX_AROUND_LENGTH && "…"}
          {before.slice(-MAX_AROUND_LENGTH)}
          {last >= first && <mark ref={mark}>{shown.slice(0, citedLength)}</mark>}
          {shown.slice(citedLength)}
          {rest.length > MAX_AROUND_LENGTH && "…"}
        </p>
      ) : (
        <p className="dialog-body">
          <Label>It was deleted from memory, or the model made the citation up.</Label>
        </p>
      )}
    </Dialog>
  );
}
