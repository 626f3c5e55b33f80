import { lazy, type ReactNode, useState } from "react";
import type { SandboxProvider } from "../sandbox/sandbox";
import { loadSettings, saveSettings } from "./settings/settings";

const SandboxPicker = lazy(() => import("../ui/sandbox/sandbox-picker"));

interface Props {
  providers: readonly SandboxProvider[];
  current: SandboxProvider;
  onChoose(name: string): void;
  onClose(): void;
}

/** On a plain static host the service worker adds the headers, but not to the load that installs it. */
const RELOAD_WOULD_ISOLATE = navigator.serviceWorker?.controller === null;

async function reload(): Promise<void> {
  const { serviceWorker } = navigator;
  if (await serviceWorker.getRegistration()) await serviceWorker.ready;
  location.reload();
}

/** The picker, with the user's consent kept in the app's settings. */
export function SandboxDialog({ onChoose, ...props }: Props): ReactNode {
  const [consented, setConsented] = useState(() => loadSettings().consented);

  function onConsent(name: string, given: boolean): void {
    const others = consented.filter((other) => other !== name);
    setConsented(saveSettings({ consented: given ? [...others, name] : others }).consented);
  }

  return (
    <SandboxPicker
      {...props}
      onReload={RELOAD_WOULD_ISOLATE ? reload : undefined}
      consented={consented}
      onConsent={onConsent}
      onChoose={(name) => {
        onChoose(name);
        props.onClose();
      }}
    />
  );
}
