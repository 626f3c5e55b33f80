// Runs first in every preview and downloaded app. Apart from `seal`, it is a convenience and
// guards nothing: the page's own code can undo it.
import { SUPPORT, TURN } from "../app";
import { act } from "./act";
import { watchConsole } from "./console";
import { provideElements } from "./elements";
import { addStyle, env, importFrom, meta } from "./imports";
import { turn } from "./loops";
import { keepManners } from "./manners";
import { located, provideNavigation } from "./navigation";
import { launch, listen, tell } from "./owner";
import { read } from "./read";
import { provideRequests } from "./requests";
import { seal } from "./seal";
import { settled, watchActivity } from "./settle";
import { provideStorage } from "./storage";

const { app, page, frame } = launch;

function writePage(packages: Record<string, string> = {}): void {
  const map = JSON.stringify({ imports: { ...app.modules, ...packages } });
  document.write(
    `<script type="importmap">${map.replaceAll("<", "\\u003c")}</script>${app.pages[page]}`,
  );
}

const support = { turn, located, env, meta, importFrom, addStyle, writePage };
Object.defineProperty(window, SUPPORT, { value: support });

// First, since the rest wraps what it guards.
const mayRun = !frame || seal() || frame.trusted;
watchConsole();
provideStorage();
provideRequests();
provideElements();
provideNavigation();
keepManners();
if (frame?.visible === false) watchActivity();

listen(async (message) => {
  if (message.type === "ping") tell({ type: "alive" });
  if (message.type !== "command") return;
  const { id, command } = message;
  const value = await (command.type === "act" ? act(command.action) : settled().then(read));
  tell({ type: "reply", id, value });
});

// The wait for a blob also lets the greeting leave, before the page's code can get stuck.
const constant = new Blob([`const ${TURN} = ${SUPPORT}.turn;`], { type: "text/javascript" });
document.write(`<script src="${URL.createObjectURL(constant)}"></script>`);

// React's script writes the page, once it knows what its packages export.
if (!mayRun) tell({ type: "unsealed" });
else if (app.react) document.write(`<script src="${app.react}"></script>`);
else writePage();
