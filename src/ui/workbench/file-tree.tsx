import { ChevronRight, Pencil, Trash2 } from "lucide-react";
import { memo, type ReactNode, useDeferredValue, useEffect, useMemo, useState } from "react";
import { formatSize } from "../../workspace/files";
import { foldersAbove } from "../../workspace/paths";
import type { ListedFile } from "../../workspace/snapshot";
import { IconButton, InlineInput } from "../controls";
import { FileIcon } from "../file-icon";
import { baseName } from "../format";
import { useLabel } from "../labels";
import { Paged } from "../paged";
import { useSteady } from "../use-steady";

/** In a larger workspace, folders start closed. That of the skills' own files always does. */
const FEW_FILES = 20;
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
  useEffect(() => {
    const above = foldersAbove(selected ?? "").map((folder) => [folder, true] as const);
    setOpened((before) => new Map([...before, ...above]));
  }, [selected]);

  const choose = useSteady((path: string, open?: boolean) =>
    open === undefined ? onSelect(path) : setOpened(new Map(opened).set(path, !open)),
  );
  const move = useSteady((from: string, to: string) => onMove?.(from, to));
  const remove = useSteady((path: string) => onDelete?.(path));

  function row({ path, size }: Entry): ReactNode {
    const startsOpen = files.length <= FEW_FILES && path !== ".skills";
    const open = size === undefined ? (opened.get(path) ?? startsOpen) : undefined;
    return (
      <Row
        key={path}
        path={path}
        size={size}
        open={open}
        isSelected={path === selected}
        onChoose={choose}
        onMove={onMove && move}
        onDelete={onDelete && remove}
      >
        {open && list(path)}
      </Row>
    );
  }

  function list(folder: string): ReactNode {
    const entries = children.get(folder) ?? [];
    return (
      <Paged
        items={entries}
        perPage={100}
        label={`Pages of ${folder || "files"}`}
        turnOn={selected}
        current={entries.findIndex(({ path }) => `${selected ?? ""}/`.startsWith(`${path}/`))}
      >
        {(shown) => <ul>{shown.map(row)}</ul>}
      </Paged>
    );
  }

  return list("");
}

interface RowProps extends Entry, Pick<Props, "onMove" | "onDelete"> {
  /** Left out for a file. */
  open?: boolean;
  isSelected: boolean;
  onChoose(path: string, open?: boolean): void;
  children: ReactNode;
}

const Row = memo(function Row(props: RowProps): ReactNode {
  const label = useLabel();
  const { path, size, open, isSelected, onChoose, onMove, onDelete, children } = props;
  const [isRenaming, setRenaming] = useState(false);
  return (
    <li>
      <div className="tree-row" data-selected={isSelected}>
        {isRenaming ? (
          <InlineInput
            label="New path"
            value={path}
            onDone={(to) => {
              setRenaming(false);
              if (to) onMove?.(path, to);
            }}
          />
        ) : (
          <>
            <button
              type="button"
              title={path}
              aria-expanded={open}
              aria-current={isSelected}
              onClick={() => onChoose(path, open)}
              onKeyDown={({ key }) => {
                if (key === "F2" && onMove) setRenaming(true);
                if (key === "Delete") onDelete?.(path);
              }}
            >
              {open === undefined ? <FileIcon path={path} /> : <ChevronRight className="chevron" />}
              <span className="file-name">{baseName(path)}</span>
              {size !== undefined && <span className="note">{label(formatSize(size))}</span>}
            </button>
            {onMove && (
              <IconButton
                label="Rename or move"
                icon={Pencil}
                aria-description={path}
                onClick={() => setRenaming(true)}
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
      {children}
    </li>
  );
});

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
