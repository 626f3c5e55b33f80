import { Box, Info, Plug, RotateCcw } from "lucide-react";
import { Fragment, type ReactNode, useCallback, useEffect, useState } from "react";
import type { ChatItem, ChatView } from "../../log/chat";
import type { EventOf } from "../../log/events";
import type { OpenConversation } from "../../playground";
import { Button, Spinner } from "../controls";
import { Attempts } from "../goals/attempts";
import { ChildDialog } from "../goals/child-dialog";
import { ChildRow, ShowChild } from "../goals/children";
import { GoalMark } from "../goals/marks";
import { Pinned } from "../goals/pinned";
import { Label, useLabel } from "../labels";
import { ProcessorMark } from "../processors/marks";
import { ServerNotices } from "../sharing/server-notices";
import { Signed } from "../sharing/signed";
import { useAccess } from "../sharing/use-access";
import { TriggerMark } from "../standing/marks";
import { useConversation } from "../use-conversation";
import { Activity, ModelReply } from "./activity";
import { Announcer } from "./announcer";
import type { Approvals } from "./approvals";
import { Ending, Interrupted } from "./ending";
import { ChangedFiles } from "./file-cards";
import { Forked, Rewound, Written } from "./markers";
import { MemoryMark } from "./memory-marks";
import { Questions } from "./questions";
import { loadMarkdown, Reply } from "./reply";
import { Scroller } from "./scroller";
import { describeCost } from "./token-count";
import { ToolCall } from "./tool-call";
import { TurnActions } from "./turn-actions";
import { UserMessage } from "./user-message";

interface Props {
  conversation: OpenConversation;
  view: ChatView;
  /** The event that a link led to. */
  linked?: number;
  onRetry?(): void;
  /** Left out for a child, which its parent resumes. */
  onResume?(): void;
  approvals: Approvals;
  onSettings?(): void;
  onSandbox?(): void;
  onPermissions?(): void;
}

export default function Transcript({
  conversation,
  view: { items, queued, attachments },
  linked,
  approvals,
  onSettings,
  onSandbox,
  onPermissions,
  ...props
}: Props): ReactNode {
  const access = useAccess(conversation);
  const isReadOnly = access?.kind === "read_only";
  const [onRetry, onResume] = isReadOnly ? [] : [props.onRetry, props.onResume];
  // Before the first reply needs it.
  useEffect(() => void loadMarkdown().catch(() => {}), []);
  const label = useLabel();
  const status = useConversation(conversation, ({ status }) => status);
  const { events, savedState } = conversation.journal;
  const { turn } = savedState;
  const active = status === "running" || status === "waiting";
  const isChecking = savedState.goal?.round?.checkStarted;
  const [shown, setShown] = useState<{ child: OpenConversation; title: string }>();
  const showChild = useCallback(
    (child: OpenConversation, title: string) => setShown({ child, title }),
    [],
  );
  const attempt = events.findLast(
    (event) => event.type === "model_start" || event.type === "model_error",
  );
  const lastEnd = items.findLast(({ type }) => type === "ending");
  const lastDeed = items.findLast(({ type }) =>
    ["user_message", "files_changed", "model_reply", "rewind"].includes(type),
  );

  const linkedMessage = linked
    ? items.findLast(({ type, seq }) => type === "user_message" && seq <= linked)
    : undefined;
  const latest = events.findLast(({ type }) => /^(summary_|compacted|model_start)/.test(type));
  const summarizing = active && latest?.type === "summary_start";
  const calling = active && !summarizing && attempt?.request === turn?.open[0]?.seq && attempt;
  const isStreaming = calling && calling.type === "model_start";

  function render(item: ChatItem | EventOf<"model_start">): ReactNode {
    const isBlank = item.type === "user_message" && item.text === "";
    if (!("by" in item) || !item.by || isBlank) return contentOf(item);
    return (
      <Signed key={item.seq} by={item.by} type={item.type}>
        {contentOf(item)}
      </Signed>
    );
  }

  function contentOf(item: ChatItem | EventOf<"model_start">): ReactNode {
    switch (item.type) {
      case "user_message":
        return (
          <UserMessage
            key={item.seq}
            conversation={conversation.id}
            message={item}
            isLinked={item === linkedMessage}
          />
        );
      case "triggered":
        return <TriggerMark key={item.seq} event={item} />;
      case "files_changed":
        return (
          <ChangedFiles
            key={item.seq}
            files={conversation.files}
            event={item}
            removable={attachments}
          />
        );
      case "folder_synced":
        return <Written key={item.seq} event={item} />;
      case "forked":
        return <Forked key={item.seq} event={item} />;
      case "rewind":
        return <Rewound key={item.seq} event={item} log={events} isLatest={item === lastDeed} />;
      case "instructions":
      case "memory_set":
      case "recalled":
      case "compacted":
      case "summary_error":
        return <MemoryMark key={item.seq} event={item} />;
      case "processor_installed":
      case "processor_switched":
      case "placed":
        return <ProcessorMark key={item.seq} event={item} />;
      case "configured":
        return (
          <p key={item.seq} className="retried">
            <Box />
            <Label>Code now runs in {label(conversation.sandboxLabel(item.sandbox))}.</Label>
          </p>
        );
      case "sandbox_notice":
        return (
          <div
            key={item.seq}
            className={item.unavailable ? "notice failed" : "notice"}
            part="notice"
          >
            <Box />
            <p className="verbatim">{label(item.text)}</p>
            {item.unavailable && onSandbox && (
              <Button onClick={onSandbox}>Choose another sandbox</Button>
            )}
          </div>
        );
      case "goal_set":
      case "check_result":
      case "verdict":
      case "adopted":
      case "goal_end":
        return <GoalMark key={item.seq} event={item} />;
      case "child_start":
        return <ChildRow key={item.seq} parent={conversation} start={item} />;
      case "attempts":
        return <Attempts key={item.seq} parent={conversation} starts={item.starts} />;
      case "tools_listed":
        return (
          <div key={item.seq} className={item.tools ? "notice" : "notice failed"} part="notice">
            <Plug />
            <p className="verbatim">
              <Label>{item.notice}</Label>
            </p>
          </div>
        );
      case "limits":
        return (
          <div key={`limits ${item.seq}`} className="notice" part="notice">
            <Info />
            <p className="verbatim">{label(item.text)}</p>
          </div>
        );
      case "model_start":
      case "model_reply":
        return <ModelReply key={`to ${item.request}`} conversation={conversation} event={item} />;
      case "model_error":
        return (
          <Fragment key={item.seq}>
            <Reply text={item.text} reasoning={item.reasoning} />
            {item.retryInMs !== undefined && (
              <p className="retried">
                <RotateCcw />
                {label(`error:${item.error.code}`, label(item.error.message))}
              </p>
            )}
          </Fragment>
        );
      case "call":
        return (
          <ToolCall
            key={item.seq}
            conversation={conversation}
            call={item.call}
            before={item.before}
            active={active}
          />
        );
      case "ending":
        return (
          <Fragment key={item.seq}>
            <Ending
              outcome={item.end.outcome}
              by={item.end.by}
              onRetry={item === lastEnd && status === "idle" ? onRetry : undefined}
              onSettings={onSettings}
            />
            <TurnActions
              end={item.end}
              message={item.message}
              model={item.model}
              cost={item.cost && label(describeCost(item.cost))}
              isLast={item === lastEnd}
            />
          </Fragment>
        );
    }
  }

  return (
    <ShowChild value={showChild}>
      <Scroller
        rows={isStreaming ? [...items, calling] : items}
        render={render}
        revealed={linkedMessage}
        jumpOn={queued.at(-1) ?? items.findLast(({ type }) => type === "user_message")}
      >
        {summarizing && (
          <p className="activity">
            <Spinner />
            <Label>Summarizing earlier steps to make room…</Label>
          </p>
        )}
        {calling && <Activity conversation={conversation} attempt={calling} />}
        {queued.map(render)}
        {active && isChecking && (
          <p className="activity">
            <Spinner />
            <Label>Running the check…</Label>
          </p>
        )}
        <Questions
          conversation={conversation}
          approvals={approvals}
          isReadOnly={isReadOnly}
          onPermissions={onPermissions}
        />
        {status === "interrupted" && onResume && <Interrupted onResume={onResume} />}
      </Scroller>
      <Announcer conversation={conversation} />
      <Pinned conversation={conversation} onResume={onResume} />
      {access && savedState.depth === 0 && (
        <ServerNotices conversation={conversation} access={access} />
      )}
      {shown && (
        <ChildDialog {...shown} onClose={() => setShown(undefined)}>
          {(view) => <Transcript conversation={shown.child} view={view} approvals={approvals} />}
        </ChildDialog>
      )}
    </ShowChild>
  );
}
