// The pages that a first visit does not need at once.
import { lazy, type ReactNode } from "react";
import type { Page, PageProps } from "./page";
import { saveSettings } from "./settings/settings";

const AgentsDialog = lazy(() => import("./agents/agents-dialog"));
const MemoryPage = lazy(() => import("./memory/memory-page"));
const DocumentDialog = lazy(() => import("../ui/memory/document-dialog"));
const ConnectionsDialog = lazy(() => import("./connections/connections-dialog"));
const LinkDialog = lazy(() => import("./sharing/link-dialog"));
const EmbedPage = lazy(() => import("./embed/embed-page"));
const EvalsDialog = lazy(() => import("./evals/evals-dialog"));
const SaveCaseDialog = lazy(() => import("./evals/save-case-dialog"));
const StorageDialog = lazy(() => import("./storage/storage-dialog"));

export default function PageDialog({
  page,
  playground,
  conversations,
  openId,
  ...props
}: PageProps): ReactNode {
  const { onSettings, onOpen, onClose } = props;
  function replaceWith(next: Page): void {
    onClose();
    onOpen(next);
  }

  switch (page.title) {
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
