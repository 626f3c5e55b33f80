import { lazy, type ReactNode, useCallback } from "react";
import type { Packages } from "../../packages/packages";
import { toText } from "../../workspace/files";
import type { ListedFile, Snapshot } from "../../workspace/snapshot";
import { Spinner } from "../controls";
import { Label } from "../labels";
import { useLoaded } from "../use-loaded";
import { Loading } from "../workbench/loading";
import { Picture } from "./image-view";
import { kindOf } from "./kinds";
import { MarkdownView } from "./markdown-view";
import type { DataPlace } from "./saved-data";

const AppView = lazy(() => import("./app-view"));
const ChartView = lazy(() => import("./chart-view"));
const DocumentView = lazy(() => import("./document-view"));
const TableView = lazy(() => import("./table-view"));

interface Props {
  /** The workspace, for the other files that it uses. */
  files: Snapshot;
  file: ListedFile;
  /** For a card in the chat. */
  compact?: boolean;
  /** What an app imports, and where it keeps what it stores. Only the workbench runs apps. */
  app?: { packages: Packages; dataPlace: DataPlace };
}

export default function Viewer(props: Props): ReactNode {
  const { files, file, compact, app } = props;
  const kind = kindOf(file.path);
  return (
    <Loading>
      {kind === "app" && app ? (
        <AppView files={files} path={file.path} {...app} />
      ) : kind === "chart" ? (
        <ChartView files={files} path={file.path} compact={compact} />
      ) : (
        <FromBytes {...props} />
      )}
    </Loading>
  );
}

function FromBytes({ files, file: { path, hash }, compact }: Props): ReactNode {
  const { readObject } = files;
  const { value: bytes, error } = useLoaded(
    useCallback(() => readObject(hash), [readObject, hash]),
  );
  if (!bytes) return <div className="empty">{error ? <Label>{error}</Label> : <Spinner />}</div>;
  const kind = kindOf(path);
  if (kind === "table")
    return <TableView files={files} path={path} bytes={bytes} compact={compact} />;
  if (kind === "document") return <DocumentView path={path} bytes={bytes} />;
  if (kind === "markdown") {
    const text = toText(bytes);
    if (text === undefined)
      return (
        <div className="empty">
          <Label>This file is not UTF-8 text.</Label>
        </div>
      );
    return <MarkdownView files={files} path={path} text={text} />;
  }
  return (
    <div className="picture">
      <Picture path={path} bytes={bytes} />
    </div>
  );
}
