import type { Listed } from "../conversation-list";
import type { Page } from "../page";
import { goTo, startNew } from "../route";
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
  const listed = conversations.find(({ id }) => id === openId);
  return [
    { name: "New conversation", run: startNew },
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
    listed !== undefined && {
      name: "Rename this conversation",
      also: "title",
      run: () => open({ title: "Rename this conversation", listed }),
    },
    listed !== undefined && {
      name: "Delete this conversation",
      also: "remove",
      run: () => open({ title: "Delete this conversation?", listed }),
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
