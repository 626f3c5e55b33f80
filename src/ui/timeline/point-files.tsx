import { Download, FolderOpen, History } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { type ListedFile, Snapshot } from "../../workspace/snapshot";
import { Code } from "../code";
import { Button } from "../controls";
import { download } from "../download";
import { extensionOf } from "../format";
import { Label, useLabel } from "../labels";
import { problemOf } from "../problem";
import { useLoaded } from "../use-loaded";
import { hasSource } from "../viewers/kinds";
import Viewer from "../viewers/viewer";
import { FileContent } from "../workbench/file-content";
import { FileTree } from "../workbench/file-tree";

const MAX_SHOWN_LENGTH = 200_000;

/** The workspace as it was. The chosen file stays chosen while the user scrubs. */
export function PointFiles({
  snapshot: { hash, readObject },
  onRestore,
}: {
  snapshot: Snapshot;
  onRestore?(path: string): void;
}): ReactNode {
  const label = useLabel();
  const { value: files, error } = useLoaded(
    useCallback(() => new Snapshot(readObject, hash).list(), [readObject, hash]),
  );
  const [chosen, setChosen] = useState<string>();
  const path = chosen ?? files?.[0]?.path;
  const file = files?.find((each) => each.path === path);
  const [failed, setFailed] = useState<{ file: ListedFile; message: string }>();

  const save = (file: ListedFile): Promise<void> =>
    readObject(file.hash).then(
      (bytes) => download(file.path, bytes),
      (error: unknown) => setFailed({ file, message: problemOf(error) }),
    );

  return (
    <div className="point-files">
      {Boolean(files?.length) && (
        <div className="file-tree">
          <FileTree files={files ?? []} selected={path} onSelect={setChosen} />
        </div>
      )}
      {file ? (
        <section className="viewer" aria-label={label(`${file.path} at this point`)}>
          <header>
            <h2>{file.path}</h2>
            {onRestore && (
              <Button kind="quiet" icon={History} onClick={() => onRestore(file.path)}>
                Restore this file
              </Button>
            )}
            <Button kind="quiet" icon={Download} onClick={() => save(file)}>
              Download
            </Button>
          </header>
          {failed?.file === file && (
            <p className="app-failure" role="alert">
              <Label>Nothing was downloaded.</Label> <Label>{failed.message}</Label>
            </p>
          )}
          {hasSource(file.path) ? (
            <FileContent file={file} readObject={readObject}>
              {(text) => (
                <>
                  <Code
                    code={text.slice(0, MAX_SHOWN_LENGTH)}
                    language={extensionOf(file.path)}
                    numbered
                  />
                  {text.length > MAX_SHOWN_LENGTH && (
                    <p className="note">
                      <Label>This is the beginning. Download it to see the rest.</Label>
                    </p>
                  )}
                </>
              )}
            </FileContent>
          ) : (
            <Viewer key={file.path} files={new Snapshot(readObject, hash)} file={file} />
          )}
        </section>
      ) : (
        <div className="empty">
          <FolderOpen />
          <p>
            <Label>
              {error ??
                (files &&
                  (path
                    ? `There was no ${path} at this point.`
                    : "There were no files at this point."))}
            </Label>
          </p>
        </div>
      )}
    </div>
  );
}
