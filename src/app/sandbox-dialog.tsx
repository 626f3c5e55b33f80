import { lazy, type ReactNode, Suspense, useState } from "react";
import type { SandboxProvider } from "../sandbox/sandbox";
import { RELOAD_WOULD_ISOLATE } from "./first-load";
import { type Key, loadKey, loadSettings, saveKey, saveSettings } from "./settings/settings";

const SandboxPicker = lazy(() => import("../ui/sandbox/sandbox-picker"));
const SandboxKey = lazy(() => import("./settings/sandbox-key"));

interface Props {
  providers: readonly SandboxProvider[];
  current: SandboxProvider;
  onChoose(name: string): void;
  onClose(): void;
}

async function reload(): Promise<void> {
  const { serviceWorker } = navigator;
  if (await serviceWorker.getRegistration()) await serviceWorker.ready;
  location.reload();
}

/** The picker, with the user's consent and keys kept in the app's settings. */
export function SandboxDialog({ onChoose, ...props }: Props): ReactNode {
  const [consented, setConsented] = useState(() => loadSettings().consented);

  const [typed, setTyped] = useState<Record<string, Key>>({});
  const keyFor = (address: string): Key => typed[address] ?? loadKey(address);

  function keyField({ key: about }: SandboxProvider): ReactNode {
    if (!about) return null;
    const onChange = (key: Key): void => {
      saveKey(about.address, key);
      setTyped({ ...typed, [about.address]: key });
    };
    return (
      <Suspense>
        <SandboxKey about={about} current={keyFor(about.address)} onChange={onChange} />
      </Suspense>
    );
  }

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
      keyField={keyField}
      lacksKey={({ key }) => key?.required === true && keyFor(key.address).value === ""}
      onChoose={(name) => {
        onChoose(name);
        props.onClose();
      }}
    />
  );
}
