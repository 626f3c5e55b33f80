import { type ReactNode, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Enhanced } from "../ui/enhanced";
import { ignoreRepeats } from "../ui/once";
import "../ui/styles/index.css";
import "./lab.css";

const fatal = (advice: string): ReactNode => (
  <main className="fumehood lab alone">
    <p className="lab-page">{advice}</p>
  </main>
);

export function start(lab: URL, page: ReactNode): void {
  // The app's service worker keeps the lab for offline use too. Without it the lab works online.
  if (!import.meta.env.DEV)
    navigator.serviceWorker?.register(new URL("../service-worker.js", lab)).catch(() => {});

  ignoreRepeats(document);
  createRoot(document.getElementById("root") as HTMLElement).render(
    <StrictMode>
      <Enhanced
        plain={null}
        failed={fatal("The lab broke. Your work is saved, so reload the page.")}
      >
        {isSecureContext
          ? page
          : fatal("The lab needs a secure page. Serve it over https, or from localhost.")}
      </Enhanced>
    </StrictMode>,
  );
}
