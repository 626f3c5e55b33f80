import { Download, FilePlus, FolderSync, Maximize2, Minimize2, Upload } from "lucide-react";
import { lazy, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import type { OpenConversation } from "../../playground";
import type { SandboxProvider } from "../../sandbox/sandbox";
import { IconButton, Menu } from "../controls";
import { LazyDialog } from "../dialog";
import { Label, useLabel } from "../labels";
import { StatusMark } from "../status-mark";
import { pick } from "../transfer/pick";
import type { Transfers } from "../transfer/use-transfers";
import { useConversation } from "../use-conversation";
import { FilesPane } from "./files-pane";
import { Loading } from "./loading";
import { PreviewPane } from "./preview-pane";

const FolderDialog = lazy(() => import("../folder/folder-dialog"));
const Terminal = lazy(() => import("../terminal/terminal"));

export interface WorkbenchView {
  tab: "files" | "terminal" | "preview";
  file?: string;
  /** What was last open in a fork or its parent. It is shown if no file is chosen, and it exists. */
  relativesFile?: string;
  wide?: boolean;
}

interface Props {
  conversation: OpenConversation;
  provider: SandboxProvider;
  view: WorkbenchView;
  transfers: Transfers;
  onView(change: Partial<WorkbenchView>): void;
  /** Lets the user take files from another conversation. */
  onOtherFiles?(): void;
  onProblem(message: string | undefined): void;
}

export default function Workbench({
  conversation,
  provider,
  view: { tab: chosenTab, file, relativesFile, wide },
  transfers,
  onView,
  onOtherFiles,
  onProblem,
}: Props): ReactNode {
  const jobs = useConversation(conversation, ({ sandbox }) => sandbox.background?.jobs) ?? [];
  const ports = useConversation(conversation, ({ sandbox }) => sandbox.background?.ports) ?? [];
  const tab = chosenTab === "preview" && !provider.background ? "files" : chosenTab;
  const folder = useConversation(conversation, ({ folder }) => folder.name);
  const [syncing, setSyncing] = useState(false);
  const [creating, setCreating] = useState(false);
  // Once started, the terminal stays, so that its command and its output outlive a look at a file.
  const [terminalIn, setTerminalIn] = useState<SandboxProvider>();
  if (tab === "terminal" && terminalIn !== provider) setTerminalIn(provider);

  const newestPort = ports.at(-1)?.url;
  // Not from the terminal, where the user is likely to be typing.
  const showPreview = useEffectEvent(() => tab !== "terminal" && onView({ tab: "preview" }));
  useEffect(() => {
    if (newestPort) showPreview();
  }, [newestPort]);

  const label = useLabel();
  return (
    <section className="workbench" part="workbench" aria-label={label("Workbench")}>
      <header>
        <div className="tabs">
          <button
            type="button"
            aria-pressed={tab === "files"}
            onClick={() => onView({ tab: "files" })}
          >
            <Label>Files</Label>
          </button>
          <button
            type="button"
            aria-pressed={tab === "terminal"}
            onClick={() => onView({ tab: "terminal" })}
          >
            <Label>Terminal</Label>
          </button>
          {provider.background && (
            <button
              type="button"
              aria-pressed={tab === "preview"}
              onClick={() => onView({ tab: "preview" })}
            >
              <Label>Preview</Label>
              {ports.length > 0 && tab !== "preview" && <StatusMark status="running" />}
            </button>
          )}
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
        {folder !== undefined && (
          <IconButton
            label={`Sync with ${folder}`}
            icon={FolderSync}
            onClick={() => setSyncing(true)}
          />
        )}
        <Menu
          label="Import"
          icon={Upload}
          items={{
            "Files or a zip…": () => pick("files", transfers.add),
            "A folder…": () => pick("folder", transfers.add),
            "A folder to write back to…": transfers.openFolder,
            "From another conversation…": onOtherFiles,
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
      {syncing && (
        <LazyDialog title="Sync" onClose={() => setSyncing(false)}>
          <FolderDialog conversation={conversation} onClose={() => setSyncing(false)} />
        </LazyDialog>
      )}
      <section className="pane" aria-label={label("Files")} hidden={tab !== "files"}>
        <FilesPane
          conversation={conversation}
          selected={file}
          preferred={relativesFile}
          creating={creating}
          onCreated={() => setCreating(false)}
          onSelect={(file) => onView({ file })}
          onProblem={onProblem}
        />
      </section>
      {/* Hidden or not, its page is loaded, so that the page's errors are reported. */}
      {provider.background && (
        <section className="pane" aria-label={label("Preview")} hidden={tab !== "preview"}>
          <PreviewPane
            jobs={jobs}
            ports={ports}
            onStop={(name) => conversation.sandbox.background?.stopJob(name)}
          />
        </section>
      )}
      {terminalIn === provider && (
        <section className="pane" aria-label={label("Terminal")} hidden={tab !== "terminal"}>
          <Loading>
            <Terminal
              key={provider.name}
              conversation={conversation}
              interactive={provider.background === true}
              visible={tab === "terminal"}
            />
          </Loading>
        </section>
      )}
    </section>
  );
}
