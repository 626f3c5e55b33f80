// Installs the service worker that outer-frame.ts needs.
import workerPath from "./outer-worker?worker&url";

/** Only Chromium has this attribute. */
export const connectsEarly = (): boolean => "csp" in HTMLIFrameElement.prototype;

/** Gives the address that the worker answers. It controls no other. */
export async function installOuterWorker(): Promise<string | undefined> {
  const script = new URL(workerPath, import.meta.url);
  if (!connectsEarly() || script.origin !== location.origin) return undefined;
  const scope = new URL("fumehood-preview/", script).href;
  // To register again waits for any check for an update, which Chromium can take a minute over.
  const known = await navigator.serviceWorker.getRegistration(scope);
  const isKnown = known?.scope === scope && known.active?.scriptURL === script.href;
  const { active, installing, waiting } = isKnown
    ? known
    : await navigator.serviceWorker.register(script, { scope });
  const worker = active ?? installing ?? waiting;
  while (worker && worker.state !== "activated" && worker.state !== "redundant")
    await next(worker, "statechange");
  return worker?.state === "activated" ? scope : undefined;
}

export const next = (target: EventTarget, type: string): Promise<unknown> =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
