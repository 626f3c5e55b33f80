import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { messageOf } from "../base/failure";
import "../ui/styles/index.css";
import "./app.css";
import { App } from "./app";
import { startServices } from "./services";

const root = createRoot(document.getElementById("root") as HTMLElement);

startServices().then(
  (services) =>
    root.render(
      <StrictMode>
        <App services={services} />
      </StrictMode>,
    ),
  (error: unknown) =>
    root.render(
      <main className="fumehood fatal">
        <h1>Fumehood cannot start</h1>
        <p>{messageOf(error)}</p>
      </main>,
    ),
);
