import { Download, FilePlus, Maximize2, Minimize2, Upload } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import type { OpenConversation } from "../../harness/conversation";
import { IconButton, Menu } from "../controls";
import { pick } from "../transfer/pick";
import type { Transfers } from "../transfer/use-transfers";
import { FilesPane } from "./files-pane";
import { Loading } from "./loading";

const Terminal = lazy(() => import("../terminal/terminal"));

export interface WorkbenchView {
  tab: "files" | "terminal";
  file?: string;
  wide?: boolean;
}

interface Props {
  conversation: OpenConversation;
  view: WorkbenchView;
  transfers: Transfers;
  onView(change: Partial<WorkbenchView>): void;
  onProblem(message: string): void;
}

export function Workbench({
  conversation,
  view: { tab, file, wide },
  transfers,
  onView,
  onProblem,
}: Props): ReactNode {
  const [creating, setCreating] = useState(false);
  // Once started, the terminal stays, so that its command and its output outlive a look at a file.
  const [hasTerminal, setHasTerminal] = useState(false);
  if (tab === "terminal" && !hasTerminal) setHasTerminal(true);

  return (
    <section className="workbench" aria-label="Workbench">
      <header>
        <div className="tabs">
          <button
            type="button"
            aria-pressed={tab === "files"}
            onClick={() => onView({ tab: "files" })}
          >
            Files
          </button>
          <button
            type="button"
            aria-pressed={tab === "terminal"}
            onClick={() => onView({ tab: "terminal" })}
          >
            Terminal
          </button>
        </div>
        <span className="spacer" />
        <IconButton
          label="New file"
          icon={FilePlus}
          onClick={() => {
            onView({ tab: "files" });
            setCreating(true);
          }}
        />
        <Menu
          label="Import"
          icon={Upload}
          items={{
            "Files or a zip…": () => pick("files", transfers.add),
            "A folder…": () => pick("folder", transfers.add),
          }}
        />
        <Menu
          label="Export"
          icon={Download}
          items={{
            "The workspace, as a zip": () => transfers.downloadZip("workspace"),
            "The changes, as a git patch": () => transfers.downloadPatch("changes"),
          }}
        />
        <IconButton
          className="widen"
          label={wide ? "Narrow" : "Widen"}
          icon={wide ? Minimize2 : Maximize2}
          onClick={() => onView({ wide: !wide })}
        />
      </header>
      <section className="pane" aria-label="Files" hidden={tab !== "files"}>
        <FilesPane
          conversation={conversation}
          selected={file}
          creating={creating}
          onCreated={() => setCreating(false)}
          onSelect={(file) => onView({ file })}
          onProblem={onProblem}
        />
      </section>
      {hasTerminal && (
        <section className="pane" aria-label="Terminal" hidden={tab !== "terminal"}>
          <Loading>
            <Terminal shell={conversation.shell} visible={tab === "terminal"} />
          </Loading>
        </section>
      )}
    </section>
  );
}
