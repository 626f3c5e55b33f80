import type { Page } from "../app-dialog";
import type { Listed } from "../conversation-list";
import { goTo } from "../route";
import type { Settings } from "../settings/settings";
import type { Command } from "./commands";

const PAGES: [page: Page, also: string][] = [
  [{ title: "Memory", section: "Facts" }, "facts documents skills instructions"],
  [{ title: "Agents" }, "standing triggers schedule"],
  [{ title: "Connections" }, "mcp servers web search fetch"],
  [{ title: "Evals" }, "cases compare models"],
  [{ title: "Embed" }, "widget snippet"],
  [{ title: "Storage" }, "backup restore import erase"],
];

export function appCommands(app: {
  conversations: Listed[];
  openId?: string;
  open(page: Page): void;
  setTheme(theme: Settings["theme"]): void;
}): (Command | false)[] {
  const { conversations, openId, open, setTheme } = app;
  return [
    { name: "New conversation", run: () => goTo() },
    {
      name: "Model settings",
      also: "connect key provider",
      run: () => open({ title: "Settings" }),
    },
    ...PAGES.map(([page, also]) => ({ name: page.title, also, run: () => open(page) })),
    openId !== undefined && {
      name: "Save as a case",
      also: "eval",
      run: () => open({ title: "Save as a case" }),
    },
    { name: "Isolation lab", also: "lessons teach", run: () => location.assign("lab/") },
    { name: "Light theme", run: () => setTheme("light") },
    { name: "Dark theme", run: () => setTheme("dark") },
    { name: "System theme", run: () => setTheme("system") },
    ...conversations.map(
      ({ id, title }): Command => ({ name: title, kind: "Conversation", run: () => goTo(id) }),
    ),
  ];
}
