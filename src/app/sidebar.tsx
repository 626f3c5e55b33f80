import { Brain, Ellipsis, Monitor, Moon, Search, SquarePen, Sun, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from "react";
import { messageOf } from "../base/failure";
import { writtenBlob } from "../base/streams";
import type { OpenPlayground } from "../playground";
import { Button, IconButton, Menu } from "../ui/controls";
import { download } from "../ui/download";
import { useRecords } from "../ui/memory/use-records";
import { JobProgress, useJobs } from "../ui/transfer/use-jobs";
import { ConversationList, type Listed } from "./conversation-list";
import type { Page } from "./page";
import { SHORTCUT } from "./palette/commands";
import { focusMessageBox, startNew } from "./route";
import type { Settings } from "./settings/settings";
import { askForPersistence, usePersistence } from "./storage/persistence";
import { UpdateOffer } from "./update-offer";

const THEMES = [
  { theme: "system", label: "System theme", icon: Monitor },
  { theme: "light", label: "Light theme", icon: Sun },
  { theme: "dark", label: "Dark theme", icon: Moon },
] as const;

interface Props {
  playground: OpenPlayground;
  conversations: Listed[];
  openId?: string;
  theme: Settings["theme"];
  onTheme(theme: Settings["theme"]): void;
  /** On a narrow screen, it covers the page until `onLeave`. */
  isDrawnOut: boolean;
  onLeave(): void;
  onOpen(page: Page): void;
  onProblem(message: string | undefined): void;
}

export function Sidebar({
  playground,
  conversations,
  openId,
  theme,
  onTheme,
  isDrawnOut,
  onLeave,
  onOpen,
  onProblem,
}: Props): ReactNode {
  const evals = useSyncExternalStore(playground.evals.onChange.add, () => playground.evals.state);
  const proposals = useRecords(playground.memory.stores, "proposal")?.length ?? 0;
  const persistent = usePersistence();
  const { start, progress } = useJobs(onProblem);
  const hasWork = conversations.length > 0;
  useEffect(() => {
    // Some browsers ask the user, so this waits until there is something to lose.
    if (hasWork) askForPersistence();
  }, [hasWork]);
  const report = (error: unknown): void => onProblem(messageOf(error));

  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isDrawnOut) return;
    const opener = document.activeElement;
    nav.current?.querySelector<HTMLElement>(".narrow-only")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, [isDrawnOut]);

  function open(page: Page): void {
    onLeave();
    onOpen(page);
  }

  function exportOne({ id, title }: Listed): void {
    const name = `${
      title
        .replace(/[^\p{L}\p{N}]+/gu, " ")
        .trim()
        .slice(0, 60) || "Conversation"
    }.fumehood.zip`;
    start(`Exporting ${title}`, async (task) => {
      const conversation = await playground.open(id);
      download(name.toWellFormed(), await writtenBlob((to) => conversation.exportTo(to, task)));
    });
  }

  return (
    <>
      <nav
        ref={nav}
        className="sidebar"
        aria-label="Conversations"
        onKeyDown={({ key, defaultPrevented, currentTarget }) => {
          if (key !== "Escape" || defaultPrevented) return;
          if (!currentTarget.querySelector(":popover-open")) onLeave();
        }}
      >
        <Button className="skip" onClick={focusMessageBox}>
          Skip to the message box
        </Button>
        <div className="brand">
          <img src="./icon.svg" alt="" />
          Fumehood
          <IconButton className="narrow-only" label="Close the list" icon={X} onClick={onLeave} />
        </div>
        <Button
          className="new"
          icon={SquarePen}
          onClick={() => {
            startNew();
            onLeave();
          }}
        >
          New conversation
        </Button>
        <Button
          kind="quiet"
          className="to-page search"
          icon={Search}
          aria-label="Search and commands"
          aria-haspopup="dialog"
          aria-keyshortcuts={SHORTCUT.keys}
          onClick={() => open({ title: "Search and commands" })}
        >
          Search
          <kbd aria-hidden>{SHORTCUT.label}</kbd>
        </Button>
        {conversations.length === 0 && <p className="note">Your conversations appear here.</p>}
        <ConversationList
          playground={playground}
          conversations={conversations}
          openId={openId}
          actions={{
            open: onLeave,
            export: exportOne,
            rename: ({ id, title }) => playground.rename(id, title).catch(report),
            delete: (listed) => onOpen({ title: "Delete this conversation?", listed }),
          }}
        />
        <UpdateOffer />
        <div className="pages">
          <Button
            kind="quiet"
            icon={Brain}
            aria-haspopup="dialog"
            onClick={() => open({ title: "Memory", section: proposals > 0 ? "Review" : "Facts" })}
          >
            Memory
            {proposals > 0 && <span className="count">{proposals} to review</span>}
          </Button>
          <Menu
            label="More pages"
            icon={Ellipsis}
            items={{
              Connections: () => open({ title: "Connections" }),
              Agents: () => open({ title: "Agents" }),
              Evals: () => open({ title: "Evals" }),
              Embed: () => open({ title: "Embed" }),
              "Isolation lab": () => location.assign("lab/"),
            }}
          >
            More
            {evals.running && <span className="count">evals running</span>}
          </Menu>
        </div>
        <footer>
          <button
            type="button"
            className="note"
            aria-haspopup="dialog"
            onClick={() => open({ title: "Storage" })}
          >
            Stored in this browser{persistent === false && ", which may clear it"}
            {persistent && ", persistently"}
          </button>
          {THEMES.map((each) => (
            <IconButton
              key={each.theme}
              label={each.label}
              icon={each.icon}
              aria-pressed={each.theme === theme}
              onClick={() => onTheme(each.theme)}
            />
          ))}
        </footer>
      </nav>
      <div className="scrim" aria-hidden onClick={onLeave} />
      {progress && <JobProgress {...progress} />}
    </>
  );
}
