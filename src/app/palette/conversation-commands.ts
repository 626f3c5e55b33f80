import type { Panes } from "../../ui/panes";
import { pick } from "../../ui/transfer/pick";
import type { Shown } from "../conversation-dialog";
import type { Actions } from "../use-actions";
import type { Command } from "./commands";

interface Page {
  actions: Actions;
  panes: Panes;
  show(title: Shown["title"]): void;
  write(): void;
  compact(): void;
}

export async function conversationCommands(page: Page): Promise<Command[]> {
  const { actions, panes, show } = page;
  const { conversation, transfers } = actions;
  const usesMemory = conversation?.journal.savedState.usesMemory ?? true;
  const dialog = (title: Shown["title"], also: string): Command => ({
    name: title,
    also,
    run: () => show(title),
  });
  const always: Command[] = [
    { name: "Write a message", also: "chat", run: page.write },
    { name: "Add files or a zip", also: "open import", run: () => pick("files", transfers.add) },
    { name: "Add a folder", also: "open import", run: () => pick("folder", transfers.add) },
    dialog("Files from another conversation", "add import copy earlier"),
    dialog("Set a goal", "attempts verify"),
    dialog("Permissions", "approvals rules tools"),
    dialog("Where code runs", "sandbox quickjs webcontainer daytona"),
    {
      name: `Turn memory ${usesMemory ? "off" : "on"} here`,
      run: () => actions.setMemory(!usesMemory),
    },
  ];
  if (!conversation) return always;

  const { status, journal } = conversation;
  const isActive = status === "running" || status === "waiting";
  return [
    ...(isActive ? [{ name: "Stop", run: () => void conversation.stop() }] : []),
    ...(status === "interrupted" ? [{ name: "Resume", run: actions.resume }] : []),
    ...always,
    { name: "Fork this conversation", run: () => actions.fork(journal.events.length) },
    { ...dialog("Share", "server link"), ...(conversation.shared && { name: "Unshare" }) },
    dialog("Timeline", "history rewind merge snapshots forks"),
    dialog("Trace", "tokens cost requests"),
    dialog("Processors", "agent loop placement"),
    { name: "Files", run: () => panes.change({ pane: "workbench", tab: "files" }) },
    {
      name: "Terminal",
      also: "shell",
      run: () => panes.change({ pane: "workbench", tab: "terminal" }),
    },
    { name: "Compact the context", also: "summarize", run: page.compact },
    {
      name: "Export the workspace, as a zip",
      also: "download",
      run: () => transfers.downloadZip("workspace"),
    },
    {
      name: "Export the changes, as a git patch",
      also: "download diff",
      run: () => transfers.downloadPatch("changes"),
    },
    // The workbench says why files cannot be read.
    ...(await conversation.files.list().catch(() => [])).map(
      (path): Command => ({ name: path, kind: "File", run: () => panes.openFile(path) }),
    ),
  ];
}
