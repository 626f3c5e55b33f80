// The chat and the workbench. Where there is little room, one of them shows at a time.
import { type ReactNode, useCallback, useEffect, useEffectEvent, useState } from "react";
import { focusedElement } from "../base/focus";
import { isJsonObject } from "../log/events";
import type { OpenConversation, Status } from "../playground";
import { folderPath } from "../workspace/paths";
import { Label } from "./labels";
import { inWorkspace } from "./open-file";
import { StatusMark } from "./status-mark";
import type { WorkbenchView } from "./workbench/workbench";

type View = WorkbenchView & { pane: "chat" | "workbench" };

export interface Panes extends View {
  change(change: Partial<View>): void;
  openFile(path: string): void;
}

const FIRST_VIEW: View = { pane: "chat", tab: "files" };

/** Remembers a view for each `key`. A problem is shown in the chat, so it brings the chat back. */
export function usePanes(
  conversation: OpenConversation | undefined,
  key: string,
  problem: string | undefined,
): Panes {
  const [views, setViews] = useState<Record<string, View>>({});
  // Relatives share their first event.
  const family = `family ${conversation?.journal.events[0]?.time}`;
  const view = views[key] ?? FIRST_VIEW;
  const change = useCallback(
    (change: Partial<View>) =>
      setViews((all) => {
        const view = { ...(all[key] ?? FIRST_VIEW), ...change };
        return { ...all, [key]: view, ...(view.file && { [family]: view }) };
      }),
    [key, family],
  );
  const openFile = useCallback(
    (path: string) => change({ pane: "workbench", tab: "files", file: inWorkspace(path) }),
    [change],
  );

  // The page that the agent has just tried is what the user wants to see next.
  const show = useEffectEvent(async (given: string) => {
    const path = folderPath(given.replace(/^\/(?!workspace\b)/, ""));
    const files = conversation?.files.latest;
    const isFile = path !== "" && (await files?.stat(path));
    const file = isFile ? path : `${path && `${path}/`}index.html`;
    if (await files?.stat(file)) change({ tab: "files", file });
  });
  useEffect(
    () =>
      conversation?.subscribe((event) => {
        if (event.type !== "tool_result" || event.failed) return;
        const request = conversation.journal.events[event.request - 1];
        if (request?.type !== "tool_request" || request.name !== "preview") return;
        // Not from under someone who is at work in the workbench.
        if (isJsonObject(request.input) && !focusedElement()?.closest(".workbench"))
          void show(String(request.input.path));
      }),
    [conversation],
  );

  return {
    ...view,
    relativesFile: views[family]?.file,
    ...(problem && { pane: "chat" }),
    change,
    openFile,
  };
}

export function PaneSwitch({
  panes: { pane, change },
  status,
  onLeaveChat,
}: {
  panes: Panes;
  status: Status | undefined;
  onLeaveChat(): void;
}): ReactNode {
  return (
    <div className="tabs pane-switch">
      <button type="button" aria-pressed={pane === "chat"} onClick={() => change({ pane: "chat" })}>
        <Label>Chat</Label>
        {pane !== "chat" && <StatusMark status={status} />}
      </button>
      <button
        type="button"
        aria-pressed={pane === "workbench"}
        onClick={() => {
          onLeaveChat();
          change({ pane: "workbench" });
        }}
      >
        <Label>Workbench</Label>
      </button>
    </div>
  );
}
