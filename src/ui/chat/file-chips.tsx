import { type ReactNode, use } from "react";
import type { FileChange, Origin } from "../../log/events";
import { formatSize } from "../../workspace/files";
import { FileIcon } from "../file-icon";
import { plural } from "../format";
import { Label, useLabel } from "../labels";
import { OpenFile } from "../open-file";

const MAX_CHIPS = 6;
const MAX_REMOVABLE = 50;

export function describeOrigin({ restored, merged, filed }: Origin): string | undefined {
  if (filed) return "The message was too long for the model, so it is now a file";
  if (merged) return `Merged from “${merged.title || "Untitled"}”`;
  if (restored !== undefined)
    return `Restored from ${restored ? `“${restored}”` : "an earlier point"}`;
  return undefined;
}

export function FileChips({
  changes,
  origin,
  byUser = false,
  remover,
}: {
  changes: readonly FileChange[];
  origin?: string;
  byUser?: boolean;
  /** Gives the button that removes a file, if it has one. */
  remover?(path: string): ReactNode;
}): ReactNode {
  const openFile = use(OpenFile);
  const label = useLabel();
  const shown = changes.filter(
    ({ path }, at) => at < MAX_CHIPS || (at < MAX_REMOVABLE && remover?.(path)),
  );
  return (
    <div className={byUser ? "chips by-user" : "chips"}>
      {origin && <span className="note">{label(origin)}</span>}
      {shown.map(({ path, change, size = 0 }) => (
        <span key={path} className="chip-holder">
          <button
            type="button"
            className="chip"
            disabled={change === "removed"}
            onClick={() => openFile(path)}
          >
            <FileIcon path={path} />
            <span className="chip-name">{path}</span>
            <span className="chip-note">
              {change === "added" ? label(formatSize(size)) : label(change)}
            </span>
          </button>
          {remover?.(path)}
        </span>
      ))}
      {changes.length > shown.length && (
        <span className="note">
          <Label>and {plural(changes.length - shown.length, "more file")}</Label>
        </span>
      )}
    </div>
  );
}
