import { lazy, type ReactNode, useEffect, useState } from "react";
import { loadFailure, messageOf } from "../base/failure";
import { Dialog } from "../ui/dialog";
import { Enhanced } from "../ui/enhanced";
import { ConversationPage } from "./conversation-page";
import { useOpenId } from "./route";
import type { Services } from "./services";
import { loadSettings, saveSettings } from "./settings/settings";
import { type Listed, Sidebar } from "./sidebar";

const SettingsDialog = lazy(() => import("./settings/settings-dialog"));

export function App({ services }: { services: Services }): ReactNode {
  const { playground } = services;
  const id = useOpenId();
  const [conversations, setConversations] = useState<Listed[]>([]);
  const [settings, setSettings] = useState(loadSettings);
  const [editingSettings, setEditingSettings] = useState(false);
  const [menuOpen, setMenuOpen] = useState(false);
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    const refresh = (): void =>
      void playground
        .list()
        .then(setConversations, (error: unknown) => setProblem(messageOf(error)));
    refresh();
    return playground.onListChange.add(refresh);
  }, [playground]);

  const title = conversations.find((each) => each.id === id)?.title;
  useEffect(() => {
    document.title = title ? `${title} · Fumehood` : "Fumehood";
  }, [title]);

  return (
    <div className="fumehood app" data-theme={settings.theme} data-menu={menuOpen}>
      <Sidebar
        playground={playground}
        conversations={conversations}
        openId={id}
        theme={settings.theme}
        onTheme={(theme) => setSettings(saveSettings({ theme }))}
        onLeave={() => setMenuOpen(false)}
        onProblem={setProblem}
      />
      <ConversationPage
        services={services}
        id={id}
        title={title}
        modelName={settings.model?.name}
        problem={problem}
        onProblem={setProblem}
        onMenu={() => setMenuOpen(true)}
        onSettings={() => setEditingSettings(true)}
      />
      {editingSettings && (
        <Enhanced
          plain={null}
          failed={
            <Dialog title="Settings" onClose={() => setEditingSettings(false)}>
              <p className="dialog-body">{loadFailure().message}</p>
            </Dialog>
          }
        >
          <SettingsDialog
            storage={playground.storage}
            onClose={() => setEditingSettings(false)}
            onSaved={(saved) => {
              setSettings(saved);
              setEditingSettings(false);
            }}
          />
        </Enhanced>
      )}
    </div>
  );
}
