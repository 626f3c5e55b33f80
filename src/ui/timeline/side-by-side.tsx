import type { StructuredPatchHunk } from "diff";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { ReadObject } from "../../workspace/objects";
import type { Difference } from "../../workspace/tree";
import { Disclosure, Spinner } from "../controls";
import { FileIcon } from "../file-icon";
import { Label, useLabel } from "../labels";
import { Paged } from "../paged";
import { textDiff } from "../text-diff";
import { useLoaded } from "../use-loaded";

const FILES_OPEN_AT_FIRST = 5;
const MAX_LINE_LENGTH = 2000;

type Line = { number: number; text: string; changed: boolean };
/** Lines that face each other. With neither, it is a gap. */
type Row = { left?: Line; right?: Line };

export function SideBySide({
  differences,
  readObject,
}: {
  differences: readonly Difference[];
  readObject: ReadObject;
}): ReactNode {
  const label = useLabel();
  const file = (difference: Difference, index: number): ReactNode => {
    const { path, before, after } = difference;
    return (
      <Disclosure
        key={path}
        className="step"
        openAtFirst={index < FILES_OPEN_AT_FIRST}
        summary={
          <>
            <FileIcon path={path} />
            <span className="step-title">{path}</span>
            <span className="step-facts">
              {!before ? label("added") : after ? label("modified") : label("removed")}
            </span>
            <ChevronRight className="chevron" />
          </>
        }
      >
        <Rows difference={difference} readObject={readObject} />
      </Disclosure>
    );
  };
  return (
    <Paged items={differences} perPage={100} label="Pages of files" turnOn={differences}>
      {(shown) => <div className="differences">{shown.map(file)}</div>}
    </Paged>
  );
}

function Rows({
  difference,
  readObject,
}: {
  difference: Difference;
  readObject: ReadObject;
}): ReactNode {
  const label = useLabel();
  const { value, error } = useLoaded(
    useCallback(async () => {
      const { summary, hunks } = await textDiff(readObject, difference);
      return { summary, rows: hunks.flatMap(rowsOf) };
    }, [readObject, difference]),
  );
  if (!value?.rows.length)
    return (
      <p className="note split-note">
        {value || error ? <Label>{value?.summary ?? error}</Label> : <Spinner />}
      </p>
    );

  const cells = (line: Line | undefined, Changed: "del" | "ins"): ReactNode => {
    const text = line?.text.slice(0, MAX_LINE_LENGTH);
    const className = !line ? "absent" : line.changed ? Changed : undefined;
    return (
      <>
        <td className={className}>{line?.number}</td>
        <td className={className}>{line?.changed ? <Changed>{text}</Changed> : text}</td>
      </>
    );
  };
  return (
    <Paged items={value.rows} perPage={400} label={`Pages of ${difference.path}`} turnOn={value}>
      {(shown) => (
        <table className="split" aria-label={`${difference.path}, ${label(value.summary)}`}>
          <tbody>
            {[...shown.entries()].map(([at, { left, right }]) => (
              <tr key={at}>
                {cells(left, "del")}
                {cells(right, "ins")}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Paged>
  );
}

function rowsOf({ oldStart, newStart, lines }: StructuredPatchHunk, index: number): Row[] {
  const rows: Row[] = index > 0 ? [{}] : [];
  let [left, right] = [oldStart, newStart];
  /** The first removed line that no added one faces yet. */
  let unfaced = rows.length;
  for (const line of lines) {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    const changed = sign !== " ";
    if (sign !== "+") rows.push({ left: { number: left++, text, changed } });
    if (!changed) unfaced = rows.length - 1;
    if (sign === "-") continue;
    rows[unfaced] = { ...rows[unfaced], right: { number: right++, text, changed } };
    unfaced++;
  }
  return rows;
}
