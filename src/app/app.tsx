import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { type Citation, OpenMemory, type Section } from "../ui/memory/open-memory";
import { problemOf } from "../ui/problem";
import { OpenInbox } from "../ui/standing/use-held";
import { OpenArchive } from "../ui/transfer/open-archive";
import { AppDialog } from "./app-dialog";
import { connectionChanges } from "./connections/changes";
import type { Listed } from "./conversation-list";
import { ConversationPage } from "./conversation-page";
import { useMemorySettings } from "./memory/use-memory-settings";
import type { Page } from "./page";
import { appCommands } from "./palette/app-commands";
import { isShortcut, useCommands } from "./palette/commands";
import { linkTo, READING_LINK, useOpenId } from "./route";
import type { Services } from "./services";
import { followErasure, loadSettings, type Settings, saveSettings } from "./settings/settings";
import { Sidebar } from "./sidebar";
import { LostStorage } from "./storage/lost-storage";
import { useProblems } from "./use-problems";

export function App({ services }: { services: Services }): ReactNode {
  const { playground } = services;
  const id = useOpenId();
  const [conversations, setConversations] = useState<Listed[]>([]);
  const [settings, setSettings] = useState(loadSettings);
  const setTheme = (theme: Settings["theme"]): void => setSettings(saveSettings({ theme }));
  /** Each over the one before. */
  const [pages, setPages] = useState<Page[]>([]);
  const open = useCallback(
    (page: Page) => setPages((pages) => [...without(pages, page), page]),
    [],
  );
  const { title, standingAgent: owner } = conversations.find((each) => each.id === id) ?? {};
  const intoMemory = useMemo(
    () => ({
      memory: playground.scopeOf(owner).memory.stores,
      open: (section: Section) => open({ title: "Memory", section, owner }),
      show: (citation: Citation) => open({ title: "Document", citation, owner }),
    }),
    [playground, owner, open],
  );
  const idleProblem = useMemorySettings(playground, settings);
  const [menuOpen, setMenuOpen] = useState(false);
  const [problem, setProblem] = useProblems(id);

  useEffect(() => {
    let hasFailed = false;
    const refresh = (): void =>
      void playground.conversations.dated().then(
        (listed) => {
          setConversations(listed);
          if (hasFailed) setProblem(undefined);
          hasFailed = false;
        },
        (error: unknown) => {
          hasFailed = true;
          setProblem(problemOf(error));
        },
      );
    refresh();
    return playground.onListChange.add(refresh);
  }, [playground, setProblem]);

  useEffect(() => followErasure(() => setSettings(loadSettings())), []);

  // The model decides whether triggers are on, and a backup may bring agents.
  useEffect(() => connectionChanges.emit(), [settings]);
  useEffect(() => {
    playground.triggers.onProblem = (error) => setProblem(problemOf(error));
  }, [playground, setProblem]);

  useEffect(() => {
    document.title = title ? `${title} · Fumehood` : "Fumehood";
  }, [title]);

  useEffect(() => {
    function takeLink(): void {
      const fragment = location.hash;
      if (!fragment.startsWith(READING_LINK)) return;
      history.replaceState(null, "", linkTo());
      open({ title: "Open a shared conversation", fragment });
    }
    takeLink();
    addEventListener("hashchange", takeLink);
    return () => removeEventListener("hashchange", takeLink);
  }, [open]);

  useCommands(() => appCommands({ conversations, openId: id, open, setTheme }));
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (!isShortcut(event) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      setMenuOpen(false);
      const palette: Page = { title: "Search and commands" };
      // One that Escape has only just closed would otherwise take this one with it.
      flushSync(() => setPages((pages) => without(pages, palette)));
      open(palette);
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [open]);

  return (
    <div className="fumehood app" data-theme={settings.theme} data-menu={menuOpen}>
      <Sidebar
        playground={playground}
        conversations={conversations}
        openId={id}
        theme={settings.theme}
        isDrawnOut={menuOpen}
        onTheme={setTheme}
        onLeave={() => setMenuOpen(false)}
        onOpen={open}
        onProblem={setProblem}
      />
      <OpenArchive value={(archive) => open({ title: "Storage", archive })}>
        <OpenMemory value={intoMemory}>
          <OpenInbox value={playground.inbox}>
            <ConversationPage
              services={services}
              id={id}
              title={title}
              conversations={conversations}
              settings={settings}
              onPrices={(prices) => setSettings(saveSettings({ prices }))}
              problem={problem}
              onProblem={setProblem}
              onMenu={() => setMenuOpen(true)}
              onSettings={(onFork) => open({ title: "Settings", onFork })}
              onOpen={open}
            />
          </OpenInbox>
        </OpenMemory>
      </OpenArchive>
      {pages.map((page) => (
        <AppDialog
          key={page.title}
          page={page}
          playground={playground}
          conversations={conversations}
          openId={id}
          settings={settings}
          idleProblem={idleProblem}
          onSettings={setSettings}
          onOpen={open}
          onProblem={setProblem}
          onClose={() => setPages((pages) => without(pages, page))}
        />
      ))}
      <LostStorage storage={playground.storage} />
    </div>
  );
}

const without = (pages: Page[], { title }: Page): Page[] =>
  pages.filter((page) => page.title !== title);
