import {
  Brain,
  ChevronDown,
  CircleAlert,
  Ellipsis,
  GitBranch,
  Menu as MenuIcon,
  ShieldCheck,
  X,
} from "lucide-react";
import { lazy, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Prices } from "../log/trace-prices";
import { loadConversation } from "../playground";
import { attempting } from "../ui/attempt";
import { Composer } from "../ui/chat/composer";
import { History } from "../ui/chat/history-actions";
import { Button, IconButton, Menu } from "../ui/controls";
import { LazyDialog } from "../ui/dialog";
import { useMessageDraft } from "../ui/drafts/use-message-draft";
import { Enhanced } from "../ui/enhanced";
import { labelOf } from "../ui/format";
import { OpenFile } from "../ui/open-file";
import { PaneSwitch, usePanes } from "../ui/panes";
import { InboxButton } from "../ui/standing/inbox-button";
import { PausedAgents } from "../ui/standing/paused-agents";
import { DropZone } from "../ui/transfer/drop-zone";
import { pick } from "../ui/transfer/pick";
import { fromFile } from "../ui/transfer/sources";
import { useConversation } from "../ui/use-conversation";
import { Loading } from "../ui/workbench/loading";
import type { Shown } from "./conversation-dialog";
import type { Page } from "./page";
import { useCommands } from "./palette/commands";
import { conversationCommands } from "./palette/conversation-commands";
import { useLinkedSeq } from "./route";
import type { Services } from "./services";
import { chosenModel } from "./settings/models";
import type { SavedModel, Settings } from "./settings/settings";
import { useActions } from "./use-actions";
import { useHistory } from "./use-history";
import type { OnProblem } from "./use-problems";
import { Welcome } from "./welcome";

const loadChat = () => import("./conversation-chat");
const Chat = lazy(loadChat);
const ConversationDialog = lazy(() => import("./conversation-dialog"));
const ContextMeter = lazy(() => import("../ui/chat/context-meter"));
const Workbench = lazy(() => import("../ui/workbench/workbench"));

interface Props {
  services: Services;
  id?: string;
  title?: string;
  conversations: { id: string; title: string }[];
  settings: Settings;
  problem?: string;
  onProblem: OnProblem;
  onMenu(): void;
  onPrices(prices: Prices): void;
  /** With `onFork`, the model that is chosen is for a fork alone. */
  onSettings(onFork?: (model: SavedModel) => void): void;
  onOpen(page: Page): void;
}

export function ConversationPage({
  services,
  id,
  title,
  conversations,
  settings,
  problem,
  onProblem,
  onMenu,
  onPrices,
  onSettings,
  onOpen,
}: Props): ReactNode {
  const { playground, approvals } = services;
  const linked = useLinkedSeq();
  const box = useRef<HTMLTextAreaElement>(null);

  const actions = useActions({ playground, id, onProblem });
  const { conversation, key, transfers } = actions;
  const status = useConversation(conversation, ({ status }) => status);
  const isHeld = useConversation(conversation, ({ journal }) => journal.savedState.turn?.isHeld);
  const [tokensIn, setTokensIn] = useState<Element | null>(null);
  const lastUsed = useConversation(
    conversation,
    ({ journal }) => journal.savedState.sent.model?.name,
  );
  const model = useMemo(() => chosenModel(conversation), [conversation, lastUsed, settings]);
  const modelName = model?.name;
  const sandbox = useConversation(conversation, ({ journal }) => journal.savedState.sandbox);
  const usesMemory =
    useConversation(conversation, ({ journal }) => journal.savedState.usesMemory) ?? true;
  const provider = playground.setup.sandbox(sandbox);
  const [dialog, setDialog] = useState<Shown>();
  const draft = useMessageDraft(key, id !== undefined);
  const history = useHistory({
    actions,
    draft,
    onSettings,
    onRemoveFile: (path) => attempting(onProblem)(() => conversation?.files.remove(path)),
    onTimeline: (at) => setDialog({ title: "Timeline", at }),
    onTrace: (at) => setDialog({ title: "Trace", at }),
  });
  const panes = usePanes(conversation, key, problem);

  const hasBegun = id !== undefined || draft.text !== "";
  useEffect(() => {
    // While the log is read, or the first message is typed. If one fails to load, its place says so.
    if (hasBegun)
      void Promise.allSettled([loadConversation(), loadChat(), import("../ui/chat/markdown")]);
  }, [hasBegun]);

  useEffect(() => {
    // On a phone, focus would raise the keyboard over what the user came to read.
    if (matchMedia("(pointer: fine)").matches) box.current?.focus();
  }, [id]);

  /** Without a model, `act` waits through the set-up. `next` says so there. */
  function withModel(next: string, act: () => void): void {
    if (chosenModel()) act();
    else onOpen({ title: "Settings", waiting: { next, act } });
  }

  function send(): void {
    const spend = (): void => void draft.spend(actions.send);
    // Steering a turn that runs elsewhere needs no model here.
    if (conversation?.otherWriters.writing) spend();
    else withModel("Saving sends your message.", spend);
  }

  const compact = (): void => withModel("Saving compacts the context.", actions.compact);

  function show(title: Shown["title"]): void {
    if (title === "Set a goal") withModel("Next you set the goal.", () => setDialog({ title }));
    else setDialog({ title });
  }

  function write(): void {
    flushSync(() => panes.change({ pane: "chat" }));
    box.current?.focus();
  }

  useCommands(() => conversationCommands({ actions, panes, show, write, compact }));

  return (
    <DropZone className="page" onDrop={transfers.add}>
      <main data-pane={panes.pane} data-first-screen={!id} data-wide={panes.wide}>
        <header className="page-header">
          <IconButton
            className="narrow-only"
            label="Conversations"
            icon={MenuIcon}
            onClick={onMenu}
          />
          <h1>
            {conversation?.standingAgent && (
              <span className="owner">{conversation.standingAgent} </span>
            )}
            {id ? title : "New conversation"}
          </h1>
          <InboxButton inbox={playground.inbox} offersAlways onShow={actions.show} />
          <span ref={setTokensIn} className="slot" />
          {id && (
            <Button
              kind="quiet"
              aria-label="Timeline"
              aria-haspopup="dialog"
              icon={GitBranch}
              onClick={() => show("Timeline")}
            >
              <span>Timeline</span>
            </Button>
          )}
          <Menu
            label="Conversation menu"
            icon={Ellipsis}
            items={{
              "Set a goal": () => show("Set a goal"),
              "Where code runs": () => show("Where code runs"),
              "Turn memory off here": usesMemory && (() => actions.setMemory(false)),
              "Turn memory on here": !usesMemory && (() => actions.setMemory(true)),
              ...(id && {
                Share: () => show("Share"),
                Trace: () => show("Trace"),
                Processors: () => show("Processors"),
                "Save as a case": () => onOpen({ title: "Save as a case" }),
              }),
            }}
          />
          {id && (
            <PaneSwitch panes={panes} status={status} onLeaveChat={() => onProblem(undefined)} />
          )}
        </header>

        <div className="chat">
          {!id && (
            <Welcome
              hasModel={modelName !== undefined}
              onStarter={actions.start}
              onSettings={() => onSettings()}
              onPick={(kind) => pick(kind, transfers.add)}
              onOpenFolder={transfers.openFolder}
              onEmpty={actions.startEmpty}
            />
          )}
          {conversation && (
            <OpenFile value={panes.openFile}>
              <History value={history}>
                <Loading>
                  <Chat
                    key={conversation.id}
                    conversation={conversation}
                    prices={settings.prices}
                    tokensIn={tokensIn}
                    linked={linked}
                    onRetry={actions.retry}
                    onResume={actions.resume}
                    approvals={approvals}
                    onSettings={() => onSettings()}
                    onSandbox={() => show("Where code runs")}
                    onPermissions={() => show("Permissions")}
                  />
                </Loading>
              </History>
            </OpenFile>
          )}
          <div className="dock">
            <PausedAgents triggers={playground.triggers} />
            {problem && (
              <div className="notice failed" role="alert">
                <CircleAlert />
                <p className="verbatim">{problem}</p>
                <IconButton label="Dismiss" icon={X} onClick={() => onProblem(undefined)} />
              </div>
            )}
            <Composer
              box={box}
              draft={draft.text}
              running={status === "running" || status === "waiting"}
              isHeld={isHeld}
              onDraft={draft.set}
              onSend={send}
              onStop={() => conversation?.stop()}
              onFiles={(files) => transfers.add(files.map(fromFile))}
            >
              <Button
                kind="quiet"
                className="model"
                aria-label="Model settings"
                aria-description={modelName}
                onClick={() => onSettings()}
              >
                <span>{modelName ?? "Choose a model"}</span>
                <ChevronDown />
              </Button>
              {provider.name !== playground.setup.sandbox().name && (
                <Button
                  kind="quiet"
                  className="model"
                  aria-label="Sandbox"
                  aria-description={labelOf(provider)}
                  onClick={() => show("Where code runs")}
                >
                  <span>{labelOf(provider)}</span>
                  <ChevronDown />
                </Button>
              )}
              {!usesMemory && (
                <IconButton
                  className="memory-switch"
                  label="Use memory here"
                  title="Memory is off in this conversation"
                  icon={Brain}
                  aria-pressed={false}
                  onClick={() => actions.setMemory(true)}
                />
              )}
              <IconButton
                label="Permissions"
                icon={ShieldCheck}
                aria-haspopup="dialog"
                onClick={() => show("Permissions")}
              />
              {conversation && (
                <Enhanced plain={null}>
                  <ContextMeter conversation={conversation} model={model} onCompact={compact} />
                </Enhanced>
              )}
            </Composer>
          </div>
        </div>

        {conversation && (
          <Loading>
            <Workbench
              key={conversation.id}
              conversation={conversation}
              provider={provider}
              view={panes}
              transfers={transfers}
              onView={panes.change}
              onOtherFiles={() => show("Files from another conversation")}
              onProblem={actions.report}
            />
          </Loading>
        )}
        {transfers.view}
        {dialog && (
          <LazyDialog key={dialog.title} title={dialog.title} onClose={() => setDialog(undefined)}>
            <ConversationDialog
              {...dialog}
              playground={playground}
              conversation={conversation}
              conversations={conversations}
              model={model}
              provider={provider}
              actions={actions}
              draft={draft}
              onPrices={onPrices}
              onProblem={actions.report}
              onClose={() => setDialog(undefined)}
            />
          </LazyDialog>
        )}
      </main>
    </DropZone>
  );
}
