import { ChevronRight, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useMemo, useState } from "react";
import { formatSize } from "../../workspace/files";
import { foldersAbove } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { Button, IconButton, InlineInput } from "../controls";
import { FileIcon } from "../file-icon";
import { baseName } from "../format";

/** In a larger workspace, folders start closed. */
const FEW_FILES = 20;
const PAGE = 200;
const NO_FILES: readonly ListedFile[] = [];

interface Entry {
  path: string;
  /** A folder has none. */
  size?: number;
}

interface Props {
  files: readonly ListedFile[];
  selected?: string;
  onSelect(path: string): void;
  /** Left out for files that cannot be changed. */
  onMove?(from: string, to: string): void;
  onDelete?(path: string): void;
}

export function FileTree({
  files: latest,
  selected,
  onSelect,
  onMove,
  onDelete,
}: Props): ReactNode {
  // React then draws the rows in slices, and the page answers meanwhile.
  const files = useDeferredValue(latest, NO_FILES);
  const children = useMemo(() => childrenByFolder(files), [files]);
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [pages, setPages] = useState<ReadonlyMap<string, number>>(new Map());
  const [renaming, setRenaming] = useState<string>();
  useEffect(() => {
    const above = foldersAbove(selected ?? "").map((folder) => [folder, true] as const);
    setOpened((before) => new Map([...before, ...above]));
  }, [selected]);

  function row({ path, size }: Entry): ReactNode {
    const open = size === undefined ? (opened.get(path) ?? files.length <= FEW_FILES) : undefined;
    return (
      <li key={path}>
        <div className="tree-row" data-selected={path === selected}>
          {renaming === path ? (
            <InlineInput
              label="New path"
              value={path}
              onDone={(to) => {
                setRenaming(undefined);
                if (to) onMove?.(path, to);
              }}
            />
          ) : (
            <>
              <button
                type="button"
                title={path}
                aria-expanded={open}
                aria-current={path === selected}
                onClick={() =>
                  open === undefined ? onSelect(path) : setOpened(new Map(opened).set(path, !open))
                }
                onKeyDown={({ key }) => {
                  if (key === "F2" && onMove) setRenaming(path);
                  if (key === "Delete") onDelete?.(path);
                }}
              >
                {open === undefined ? (
                  <FileIcon path={path} />
                ) : (
                  <ChevronRight className="chevron" />
                )}
                <span className="file-name">{baseName(path)}</span>
                {size !== undefined && <span className="note">{formatSize(size)}</span>}
              </button>
              {onMove && (
                <IconButton
                  label="Rename or move"
                  icon={Pencil}
                  aria-description={path}
                  onClick={() => setRenaming(path)}
                />
              )}
              {onDelete && (
                <IconButton
                  label="Remove"
                  icon={Trash2}
                  aria-description={path}
                  onClick={() => onDelete(path)}
                />
              )}
            </>
          )}
        </div>
        {open && list(path)}
      </li>
    );
  }

  function list(folder: string): ReactNode {
    const entries = children.get(folder) ?? [];
    const shown = PAGE * (pages.get(folder) ?? 1);
    return (
      <ul>
        {entries.filter(({ path }, index) => index < shown || path === selected).map(row)}
        {entries.length > shown && (
          <li>
            <Button
              kind="quiet"
              onClick={() => setPages(new Map(pages).set(folder, shown / PAGE + 1))}
            >
              Show more of {entries.length.toLocaleString("en")}
            </Button>
          </li>
        )}
      </ul>
    );
  }

  return list("");
}

/** Folders first. The root is "". */
function childrenByFolder(files: readonly ListedFile[]): Map<string, Entry[]> {
  const children = new Map<string, Entry[]>([["", []]]);
  function add(entry: Entry): void {
    const parent = entry.path.slice(0, Math.max(0, entry.path.lastIndexOf("/")));
    if (!children.has(parent)) {
      children.set(parent, []);
      add({ path: parent });
    }
    children.get(parent)?.push(entry);
  }
  files.forEach(add);
  for (const entries of children.values())
    entries.sort((a, b) => Number("size" in a) - Number("size" in b));
  return children;
}
