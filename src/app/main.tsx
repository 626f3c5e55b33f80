import { type ReactNode, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { Drafts } from "../ui/drafts/drafts";
import { DraftsContext } from "../ui/drafts/use-draft";
import { ignoreRepeats } from "../ui/once";
import { problemOf } from "../ui/problem";
import "../ui/styles/index.css";
import "./app.css";
import { Enhanced } from "../ui/enhanced";
import { App } from "./app";
// It must be read before the service worker takes over.
import "./first-load";
import { startServices } from "./services";

const root = createRoot(document.getElementById("root") as HTMLElement);

const fatal = (title: string, advice: string): ReactNode => (
  <main className="fumehood fatal">
    <h1>{title}</h1>
    <p>{advice}</p>
  </main>
);

ignoreRepeats(document);

// A file dropped beside the drop zone would otherwise replace the page.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}

startServices().then(
  (services) =>
    root.render(
      <StrictMode>
        <Enhanced
          plain={null}
          failed={fatal("Fumehood broke", "Your conversations are saved. Reload the page.")}
        >
          <DraftsContext value={new Drafts(async () => services.playground.storage)}>
            <App services={services} />
          </DraftsContext>
        </Enhanced>
      </StrictMode>,
    ),
  (error: unknown) => root.render(fatal("Fumehood cannot start", problemOf(error))),
);
