// The dialogs that belong to no one conversation.
import { lazy, type ReactNode } from "react";
import type { OpenPlayground } from "../playground";
import { LazyDialog } from "../ui/dialog";
import type { Citation, Section } from "../ui/memory/open-memory";
import type { Listed } from "./conversation-list";
import { DeleteDialog, RenameDialog } from "./list-dialogs";
import { Palette } from "./palette/palette";
import type { Waiting } from "./settings/model-dialog";
import { type SavedModel, type Settings, saveSettings } from "./settings/settings";

const ModelDialog = lazy(() => import("./settings/model-dialog"));
const AgentsDialog = lazy(() => import("./agents/agents-dialog"));
const MemoryPage = lazy(() => import("./memory/memory-page"));
const DocumentDialog = lazy(() => import("../ui/memory/document-dialog"));
const ConnectionsDialog = lazy(() => import("./connections/connections-dialog"));
const LinkDialog = lazy(() => import("./sharing/link-dialog"));
const EmbedPage = lazy(() => import("./embed/embed-page"));
const EvalsDialog = lazy(() => import("./evals/evals-dialog"));
const SaveCaseDialog = lazy(() => import("./evals/save-case-dialog"));
const StorageDialog = lazy(() => import("./storage/storage-dialog"));

/** An `owner` is a standing agent. */
export type Page =
  | { title: "Search and commands" | "Agents" | "Connections" | "Embed" }
  | { title: "Evals" | "Save as a case" }
  | { title: "Settings"; onFork?(model: SavedModel): void; waiting?: Waiting }
  | { title: "Rename this conversation" | "Delete this conversation?"; listed: Listed }
  | { title: "Open a shared conversation"; fragment: string }
  | { title: "Storage"; archive?: File }
  | { title: "Memory"; section: Section; owner?: string }
  | { title: "Document"; citation: Citation; owner?: string };

interface Props {
  page: Page;
  playground: OpenPlayground;
  conversations: Listed[];
  openId?: string;
  settings: Settings;
  idleProblem?: string;
  onSettings(settings: Settings): void;
  /** Over this one. */
  onOpen(page: Page): void;
  onProblem(message: string | undefined): void;
  onClose(): void;
}

export function AppDialog(props: Props): ReactNode {
  return (
    <LazyDialog title={props.page.title} onClose={props.onClose}>
      {contentOf(props)}
    </LazyDialog>
  );
}

function contentOf({ page, playground, conversations, openId, ...props }: Props): ReactNode {
  const { onSettings, onOpen, onClose } = props;
  function replaceWith(next: Page): void {
    onClose();
    onOpen(next);
  }

  switch (page.title) {
    case "Search and commands":
      return <Palette onClose={onClose} />;
    case "Rename this conversation":
      return <RenameDialog playground={playground} listed={page.listed} {...props} />;
    case "Delete this conversation?":
      return (
        <DeleteDialog
          playground={playground}
          listed={page.listed}
          conversations={conversations}
          isOpen={page.listed.id === openId}
          {...props}
        />
      );
    case "Settings":
      return (
        <ModelDialog
          playground={playground}
          openId={openId}
          onFork={page.onFork}
          waiting={page.waiting}
          onSettings={onSettings}
          onClose={onClose}
        />
      );
    case "Storage":
      return (
        <StorageDialog
          playground={playground}
          archive={page.archive}
          onSettings={onSettings}
          onClose={onClose}
        />
      );
    case "Agents":
      return (
        <AgentsDialog
          playground={playground}
          conversations={conversations}
          onMemory={(owner) => onOpen({ title: "Memory", section: "Facts", owner })}
          onClose={onClose}
        />
      );
    case "Memory":
      return (
        <MemoryPage
          title={page.owner ? `Memory of ${page.owner}` : "Memory"}
          memory={playground.scopeOf(page.owner).memory}
          section={page.section}
          conversations={conversations}
          settings={props.settings}
          idleProblem={props.idleProblem}
          onSettings={(change) => onSettings(saveSettings(change))}
          onShow={(citation) => onOpen({ title: "Document", citation, owner: page.owner })}
          onClose={onClose}
        />
      );
    case "Document":
      return (
        <DocumentDialog
          memory={playground.scopeOf(page.owner).memory.stores}
          citation={page.citation}
          onClose={onClose}
        />
      );
    case "Connections":
      return <ConnectionsDialog playground={playground} onClose={onClose} />;
    case "Open a shared conversation":
      return (
        <LinkDialog
          key={page.fragment}
          playground={playground}
          fragment={page.fragment}
          onClose={onClose}
        />
      );
    case "Embed":
      return <EmbedPage onClose={onClose} />;
    case "Evals":
      return (
        <EvalsDialog
          playground={playground}
          onSaveCase={openId ? () => replaceWith({ title: "Save as a case" }) : undefined}
          onClose={onClose}
        />
      );
    case "Save as a case":
      return (
        openId && (
          <SaveCaseDialog
            playground={playground}
            id={openId}
            title={conversations.find(({ id }) => id === openId)?.title}
            onSaved={() => replaceWith({ title: "Evals" })}
            onClose={onClose}
          />
        )
      );
  }
}
