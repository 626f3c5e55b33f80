// Runs first in every preview and downloaded app. Apart from `seal`, it is a convenience and
// guards nothing: the page's own code can undo it.
import { type Command, SUPPORT, TURN } from "../app";
import { act } from "./act";
import { define, namespaceOf, provide } from "./common-js";
import { report, watchConsole } from "./console";
import { provideElements } from "./elements";
import { addStyle, env, importFrom, meta } from "./imports";
import { turn } from "./loops";
import { keepManners } from "./manners";
import { located, locatedAtRoot, provideNavigation } from "./navigation";
import { launch, listen, tell } from "./owner";
import { mount, packages, provideReact } from "./provide-react";
import { read } from "./read";
import { provideRequests } from "./requests";
import { seal } from "./seal";
import { settled, watchActivity } from "./settle";
import { provideStorage } from "./storage";

const { app, page, frame } = launch;

function writePage(): void {
  const map = JSON.stringify({
    imports: { ...app.modules, ...app.overrides[page], ...provideReact() },
  });
  document.write(
    `<script type="importmap">${map.replaceAll("<", "\\u003c")}</script>${app.pages[page]}`,
  );
}

const forPackages = { locatedAtRoot, define, provide, namespaceOf, packages, mount, report };
const support = { turn, located, env, meta, importFrom, addStyle, writePage, ...forPackages };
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
  tell({ type: "reply", id: message.id, value: await obey(message.command) });
});

function obey(command: Command): Promise<unknown> {
  if (command.type === "act") return act(command.action);
  if (command.type === "read") return settled().then(read);
  return import(/* @vite-ignore */ command.library)
    .then(() => Reflect.get(support, "picture")())
    .catch(String);
}

const run = (url: string): void => document.write(`<script src="${url}"></script>`);
const urlOf = (code: string[]): string =>
  URL.createObjectURL(new Blob(code, { type: "text/javascript;charset=utf-8" }));

// The wait for a blob also lets the greeting leave, before the page's code can get stuck.
run(urlOf([`const ${TURN} = ${SUPPORT}.turn;`, ...Object.values(app.commonJs)]));

if (!mayRun) tell({ type: "unsealed" });
else {
  for (const library of [app.react, app.tailwind]) if (library) run(library);
  // Last, since the import map must know what React exports.
  run(`data:text/javascript,${SUPPORT}.writePage()`);
}
