// What a step made, or the user attached, shown as it was at that point.
import { Maximize2, X } from "lucide-react";
import {
  lazy,
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import type { EventOf, FileChange, Hash } from "../../log/events";
import type { ConversationFiles } from "../../playground";
import { IconButton } from "../controls";
import { Enhanced } from "../enhanced";
import { FileIcon } from "../file-icon";
import { OpenFile } from "../open-file";
import { useLoaded } from "../use-loaded";
import { kindOf } from "../viewers/kinds";
import { describeOrigin, FileChips } from "./file-chips";
import { History } from "./history-actions";

const Viewer = lazy(() => import("../viewers/viewer"));

/** More than this is a project, and not a result. */
const MAX_CARDS = 4;

interface Props {
  files: ConversationFiles;
  snapshot: Hash;
}

/** A card for each figure that was drawn and each file that is worth seeing, and a chip for the rest. */
export function StepFiles({
  changes,
  figures = [],
  ...at
}: Props & { changes: readonly FileChange[]; figures?: readonly string[] }): ReactNode {
  const others = changes.filter(({ path }) => !figures.includes(path));
  const viewable = others.filter(({ path, change, size }) => {
    const kind = kindOf(path);
    if (!size || !kind || kind === "app" || /(^|\/)(\.|node_modules\/)/.test(path)) return false;
    return kind !== "markdown" || change === "added";
  });
  const cards = viewable.length > MAX_CARDS ? [] : viewable;
  const rest = others.filter((change) => !cards.includes(change));
  return (
    <>
      {rest.length > 0 && <FileChips changes={rest} />}
      {[...figures, ...cards.map(({ path }) => path)].map((path) => (
        <FileCard key={path} {...at} path={path} />
      ))}
    </>
  );
}

/** A card for each image that was attached, and a chip for the rest. */
export function ChangedFiles({
  files,
  event,
  removable,
}: {
  files: ConversationFiles;
  event: EventOf<"files_changed">;
  removable: ReadonlySet<string>;
}): ReactNode {
  const history = use(History);
  const remover = (path: string): ReactNode =>
    history &&
    removable.has(path) && (
      <IconButton label={`Remove ${path}`} icon={X} onClick={() => history.removeFile(path)} />
    );
  const { changes, attached: pictures = [], snapshot, author } = event;
  const rest = changes.filter(({ path }) => !pictures.includes(path));
  const origin = describeOrigin(event);
  return (
    <>
      {(rest.length > 0 || origin) && (
        <FileChips changes={rest} origin={origin} byUser={author === "user"} remover={remover} />
      )}
      {pictures.map((path) => (
        <FileCard key={path} files={files} snapshot={snapshot} path={path} byUser>
          {remover(path)}
        </FileCard>
      ))}
    </>
  );
}

function FileCard({
  files,
  snapshot,
  path,
  byUser,
  children,
}: Props & { path: string; byUser?: boolean; children?: ReactNode }): ReactNode {
  const openFile = use(OpenFile);
  const workspace = useMemo(() => files.at(snapshot), [files, snapshot]);
  const { value: file } = useLoaded(
    useCallback(async () => ({ path, ...(await workspace.require(path)) }), [workspace, path]),
  );
  const body = useRef<HTMLDivElement>(null);
  // Out of sight it holds no worker or data, and keeps its height so that the chat does not jump.
  const [hiddenHeight, setHiddenHeight] = useState<number | undefined>(0);
  useEffect(() => {
    const element = body.current;
    if (!element) return;
    const observer = new IntersectionObserver(
      (entries) =>
        setHiddenHeight(entries.at(-1)?.isIntersecting ? undefined : element.offsetHeight),
      { root: element.closest(".scroller > section"), rootMargin: "800px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const height = useRef(0);
  height.current = hiddenHeight ?? height.current;

  return (
    <figure className={byUser ? "file-card by-user" : "file-card"}>
      <figcaption>
        <FileIcon path={path} />
        <button type="button" onClick={() => openFile(path)}>
          {path}
        </button>
        <IconButton label="Open in the workbench" icon={Maximize2} onClick={() => openFile(path)} />
        {children}
      </figcaption>
      <div ref={body} className="card-body" style={{ minHeight: height.current }}>
        {file && hiddenHeight === undefined && (
          <Enhanced plain={null}>
            <Viewer files={workspace} file={file} compact />
          </Enhanced>
        )}
      </div>
    </figure>
  );
}
