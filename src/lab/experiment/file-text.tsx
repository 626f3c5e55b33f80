import { type ReactNode, useCallback } from "react";
import type { OpenConversation } from "../../playground";
import { CodeBlock } from "../../ui/code";
import { Dialog } from "../../ui/dialog";
import { inWorkspace } from "../../ui/open-file";
import { useLoaded } from "../../ui/use-loaded";
import { FileContent } from "../../ui/workbench/file-content";

interface Props {
  conversation: OpenConversation;
  path: string;
  onClose(): void;
}

/** Only as text. The app's viewer would run a page that a student's code wrote, outside QuickJS. */
export function FileText({ conversation: { files, journal }, path, onClose }: Props): ReactNode {
  const { value: file, error } = useLoaded(
    useCallback(
      async () => ({ path, ...(await files.saved.require(inWorkspace(path))) }),
      [files, path],
    ),
  );
  return (
    <Dialog wide title={path} onClose={onClose}>
      <div className="dialog-body">
        {error && <p role="alert">{error}</p>}
        {file && (
          <FileContent file={file} readObject={journal.readObject}>
            {(text) => <CodeBlock code={text} language={path.split(".").at(-1)} />}
          </FileContent>
        )}
      </div>
    </Dialog>
  );
}
