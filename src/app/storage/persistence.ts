import { useSyncExternalStore } from "react";
import { Listeners } from "../../base/listeners";

const onChange = new Listeners();
let persistent: boolean | undefined;

/** Some browsers ask the user, and the others decide in silence. */
export async function askForPersistence(): Promise<boolean> {
  persistent = (await navigator.storage?.persist().catch(() => false)) ?? false;
  onChange.emit();
  return persistent;
}

/** The browser's last answer. Undefined until it has been asked. */
export const usePersistence = (): boolean | undefined =>
  useSyncExternalStore(onChange.add, () => persistent);
