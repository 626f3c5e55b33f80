// All of the first render. What needs a conversation loads with one.

import { CircleAlert, MessageCircle, SquarePen, X } from "lucide-react";
import { lazy, type ReactNode, useEffect, useRef, useState } from "react";
import type { OpenConversation } from "../playground";
import { Composer } from "../ui/chat/composer";
import { IconButton } from "../ui/controls";
import { Drafts } from "../ui/drafts/drafts";
import { DraftsContext } from "../ui/drafts/use-draft";
import { useMessageDraft } from "../ui/drafts/use-message-draft";
import { GivenLabels, useLabel } from "../ui/labels";
import { useOnce } from "../ui/once";
import { PaneSwitch, usePanes } from "../ui/panes";
import { InboxButton } from "../ui/standing/inbox-button";
import { PausedAgents } from "../ui/standing/paused-agents";
import { useHeld } from "../ui/standing/use-held";
import { StatusMark } from "../ui/status-mark";
import { DropZone } from "../ui/transfer/drop-zone";
import { fromFile } from "../ui/transfer/sources";
import { useTransfers } from "../ui/transfer/use-transfers";
import { useConversation } from "../ui/use-conversation";
import { Loading } from "../ui/workbench/loading";
import { Earlier } from "./earlier";
import type { Settings } from "./settings";
import type { Store } from "./store";
import { useLauncherPlace } from "./use-launcher-place";

const Chat = lazy(() => import("./chat"));
const Workbench = lazy(() => import("../ui/workbench/workbench"));

const NO_LABELS = {};

interface Props {
  element: HTMLElement;
  store: Store;
  settings: Settings;
  /** In the page's use of the widget. */
  mistakes: string[];
}

export function View(props: Props): ReactNode {
  const { labels = NO_LABELS, theme, launcher } = props.settings;
  const drafts = useDrafts(props);
  const { frame, gauge } = useLauncherPlace(props.element, props.settings);
  return (
    <GivenLabels value={labels}>
      {launcher && <div ref={gauge} className="window-gauge" />}
      <div ref={frame} className="fumehood widget" data-theme={theme} data-launcher={launcher}>
        <DraftsContext value={drafts}>
          <Panel {...props} />
        </DraftsContext>
      </div>
    </GivenLabels>
  );
}

/** Typing opens the storage, and what one user typed is never stored for the next. */
function useDrafts({ element, store }: Props): Drafts {
  const [drafts] = useState(() => {
    const { era } = store;
    return new Drafts(async (toWrite) => {
      if (era !== store.era || !element.isConnected) return;
      const playground = toWrite ? await store.open() : store.playground;
      return era === store.era ? playground?.storage : undefined;
    });
  });
  useEffect(() => drafts.reload(), [drafts, store.playground]);
  useEffect(() => () => drafts.release(), [drafts]);
  return drafts;
}

function Panel({ element, store, settings, mistakes }: Props): ReactNode {
  const { playground, conversation, problem, attempt, setProblem } = store;
  const { launcher, workbench, isVisible, starters = [] } = settings;
  const label = useLabel();
  const box = useRef<HTMLTextAreaElement>(null);
  const launcherButton = useRef<HTMLButtonElement>(null);
  const status = useConversation(conversation, ({ status }) => status);
  const isHeld = useConversation(conversation, ({ journal }) => journal.savedState.turn?.isHeld);
  const running = status === "running" || status === "waiting";
  const isAsked = useHeld(playground?.inbox).length > 0;
  const hasMessages = useConversation(conversation, ({ journal: { savedState } }) =>
    Boolean(savedState.turn ?? savedState.outcome),
  );
  const panes = usePanes(conversation, conversation?.id ?? "", problem);
  // What one user began must not end up with the next.
  const [era] = useState(store.era);
  const ready = async (): Promise<OpenConversation> => {
    const conversation = era === store.era && (await store.ready());
    if (!conversation || era !== store.era) throw new Error("The chat was cleared.");
    return conversation;
  };
  const transfers = useTransfers({
    existing: conversation?.files,
    getConversation: ready,
    onProblem: setProblem,
  });
  const draft = useMessageDraft("", false);

  const send = (text: string): Promise<boolean> =>
    attempt(async () => {
      await transfers.idle();
      await (await ready()).post(text);
    });
  const sendStarter = useOnce(send);

  const [focusOn, setFocusOn] = useState<{ open: boolean }>();
  useEffect(() => {
    if (focusOn?.open !== isVisible) return;
    (isVisible ? box : launcherButton).current?.focus();
    setFocusOn(undefined);
  }, [focusOn, isVisible]);
  function setOpen(open: boolean): void {
    if (open) element.setAttribute("open", "");
    else element.removeAttribute("open");
    setFocusOn({ open });
    store.announce("fumehood-open-change", { open });
  }

  const title = label("title", "Assistant");
  const problems = [...new Set([...mistakes, ...(problem?.split("\n") ?? [])])];
  return (
    <>
      <section
        className="panel"
        part="panel"
        aria-label={title}
        hidden={!isVisible}
        data-workbench={workbench && !store.isErased}
        onKeyDown={({ key, target, nativeEvent }) => {
          if (key !== "Escape" || !launcher || running || nativeEvent.isComposing) return;
          const isForOther =
            nativeEvent.defaultPrevented ||
            (target as Element).closest("dialog, .workbench") ||
            element.shadowRoot?.querySelector("[popover=auto]:popover-open");
          if (isForOther) return;
          // Or it would also close a dialog of the page's.
          nativeEvent.preventDefault();
          setOpen(false);
        }}
      >
        <DropZone className="panes" onDrop={transfers.add}>
          <div className="widget-header" part="header">
            <h2>{title}</h2>
            {workbench && conversation && (
              <PaneSwitch panes={panes} status={status} onLeaveChat={() => setProblem(undefined)} />
            )}
            <InboxButton
              inbox={playground?.inbox}
              offersAlways={false}
              onShow={(shown) => attempt(() => store.show(shown))}
            />
            {playground && <Earlier {...{ store, playground, isVisible }} />}
            {hasMessages && (
              <IconButton
                label="New conversation"
                icon={SquarePen}
                onClick={() => {
                  box.current?.focus();
                  void attempt(() => store.reset());
                }}
              />
            )}
            {launcher && <IconButton label="Close" icon={X} onClick={() => setOpen(false)} />}
          </div>
          <div className="chat" data-shown={!workbench || panes.pane === "chat"}>
            {!hasMessages && (
              <div className="greeting" part="greeting">
                <p>{label("greeting", "What can I help with?")}</p>
                {[...new Set(starters)].map((text) => (
                  <button
                    key={text}
                    type="button"
                    className="button"
                    part="starter"
                    onClick={() => {
                      box.current?.focus();
                      sendStarter(text);
                    }}
                  >
                    {text}
                  </button>
                ))}
              </div>
            )}
            {playground && conversation && (
              <Loading>
                <Chat
                  key={conversation.id}
                  element={element}
                  store={store}
                  playground={playground}
                  conversation={conversation}
                  settings={settings}
                  draft={draft}
                  onOpenFile={workbench ? panes.openFile : undefined}
                />
              </Loading>
            )}
            <div className="dock">
              {playground && <PausedAgents triggers={playground.triggers} />}
              {problems.length > 0 && (
                <div className="notice failed" part="notice" role="alert">
                  <CircleAlert />
                  <p className="verbatim">{problems.map((each) => label(each)).join("\n")}</p>
                  {problem && (
                    <IconButton label="Dismiss" icon={X} onClick={() => setProblem(undefined)} />
                  )}
                </div>
              )}
              <Composer
                box={box}
                draft={draft.text}
                running={running}
                isHeld={isHeld}
                onDraft={draft.set}
                onSend={() => draft.spend(send)}
                onStop={() => conversation?.stop()}
                onFiles={(files) => transfers.add(files.map(fromFile))}
              />
            </div>
          </div>
          {workbench && conversation && (
            <div className="bench" data-shown={panes.pane === "workbench"} data-wide={panes.wide}>
              <Loading>
                <Workbench
                  key={conversation.id}
                  conversation={conversation}
                  provider={conversation.provider}
                  view={panes}
                  transfers={transfers}
                  onView={panes.change}
                  onProblem={setProblem}
                />
              </Loading>
            </div>
          )}
          {transfers.view}
        </DropZone>
      </section>
      {launcher && (
        <button
          ref={launcherButton}
          type="button"
          className="launcher"
          part="launcher"
          aria-label={label("launcher", title)}
          aria-expanded={isVisible}
          onClick={() => setOpen(!isVisible)}
        >
          <MessageCircle />
          {!isVisible && <StatusMark status={isAsked ? "waiting" : status} />}
        </button>
      )}
    </>
  );
}
