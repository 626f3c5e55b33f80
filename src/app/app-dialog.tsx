// The dialogs that belong to no one conversation.
import { lazy, type ReactNode } from "react";
import { LazyDialog } from "../ui/dialog";
import { DeleteDialog, RenameDialog } from "./list-dialogs";
import type { PageProps } from "./page";
import { Palette } from "./palette/palette";

const ModelDialog = lazy(() => import("./settings/model-dialog"));
const PageDialog = lazy(() => import("./page-dialog"));

export function AppDialog(props: PageProps): ReactNode {
  return (
    <LazyDialog title={props.page.title} onClose={props.onClose}>
      {contentOf(props)}
    </LazyDialog>
  );
}

function contentOf(props: PageProps): ReactNode {
  const { page, playground, openId, onSettings, onClose } = props;

  switch (page.title) {
    case "Search and commands":
      return <Palette onClose={onClose} />;
    case "Rename this conversation":
      return <RenameDialog {...props} listed={page.listed} />;
    case "Delete this conversation?":
      return <DeleteDialog {...props} listed={page.listed} isOpen={page.listed.id === openId} />;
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
    default:
      return <PageDialog {...props} />;
  }
}
