import { type ReactNode, useEffect, useState } from "react";
import { installOuterWorker } from "../preview/install-outer-worker";
import { DRAFTS_LOCK } from "../storage/draft-keys";
import { Button } from "../ui/controls";

/** Installs the service worker, and offers a new version once it has downloaded. Never forces one. */
export function UpdateOffer(): ReactNode {
  const [update, setUpdate] = useState<ServiceWorker>();
  const [busy, setBusy] = useState(false);

  useEffect(() => {
    const { serviceWorker } = navigator;
    if (import.meta.env.DEV || !serviceWorker) return;
    async function register(): Promise<void> {
      const registration = await serviceWorker.register("./service-worker.js");
      const watch = (worker: ServiceWorker | null): void => {
        const offer = (): void =>
          void (worker?.state === "installed" && registration.active && setUpdate(worker));
        worker?.addEventListener("statechange", offer);
        offer();
      };
      watch(registration.waiting ?? registration.installing);
      registration.onupdatefound = () => watch(registration.installing);
      // The browser looks for updates only on a page load, and this tab may stay open for days.
      addEventListener("focus", () => registration.update().catch(() => {}));
      // Now, since it cannot be installed offline.
      await installOuterWorker();
    }
    // Without it the app still works, online.
    register().catch(() => {});
  }, []);

  if (!update) return null;

  async function apply(worker: ServiceWorker): Promise<void> {
    // Reloading ends this tab's turn, and a new format of the storage would end the others'.
    if (await isAnyTurnRunning()) return setBusy(true);
    if (worker.state !== "installed") return location.reload();
    worker.addEventListener("statechange", () => worker.state === "activated" && location.reload());
    worker.postMessage("activate");
  }

  return (
    <div className="update" role="status">
      <p>
        {busy
          ? "A turn is running. Update when it has ended."
          : "A new version is ready. Updating reloads the page, which ends any jobs."}
      </p>
      <Button onClick={() => apply(update)}>Update</Button>
    </div>
  );
}

async function isAnyTurnRunning(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(
    ({ name = "" }) => name.includes(":conversation:") && !name.includes(DRAFTS_LOCK),
  );
}
