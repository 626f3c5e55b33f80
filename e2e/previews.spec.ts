// The `preview` tool and the app's viewer, with the built library and real frames.

import { pathToFileURL } from "node:url";
import sirv from "sirv";
import { expectAccessible } from "./support/accessible";
import { drive } from "./support/app";
import { test as base, expect, FOR_PREVIEWS, inSharedPage } from "./support/fixtures";
import { call, lastText } from "./support/model-server.js";
import { listen } from "./support/site.js";
import { leavingPages, listenForConnections, webRtcPages } from "./support/web-rtc.js";

const test = base.extend({
  /** Has a scripted model call the tool, and gives its result. */
  preview: async ({ library, model }, use) => {
    await use((files, actions, path = Object.keys(files)[0]) => {
      model.script(call("preview", { path, actions }), { text: "Done" });
      return runTurn(library, model, files);
    });
  },
});

test.use(FOR_PREVIEWS);

const testOfTool = inSharedPage(test);

function runTurn(page, model, files) {
  return page.evaluate(
    async ([model, files]) => {
      if (window.modelAt !== model.baseURL)
        window.playground = await fumehood.openPlayground({ model });
      window.modelAt = model.baseURL;
      for (const [path, data] of Object.entries(files)) {
        if (Array.isArray(data)) files[path] = new Uint8Array(data);
      }
      window.conversation = await playground.create({ files });
      const { status } = await conversation.send("Go");
      const events = await conversation.events();
      const { output, failed } = events.find(({ type }) => type === "tool_result");
      return { status, output, failed };
    },
    [model.options, files],
  );
}

const picture = (width) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="5"></svg>`;

const TODO = {
  "todo/index.html":
    '<!doctype html><title>Todo</title><link rel="icon" href="/vite.svg"><div id="root"></div><script type="module" src="/src/main.tsx"></script>',
  "todo/src/main.tsx": `import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import App from "./App";
import "./index.css";
createRoot(document.getElementById("root")!).render(<StrictMode><App /></StrictMode>);`,
  "todo/src/App.tsx": `import seed, { first } from "./seed.json";
import logo from "@/logo.svg";
import type { Item } from "./types";
export default function App() {
  const [items, setItems] = React.useState<Item[]>(JSON.parse(localStorage.items ?? "null") ?? [first, seed.second]);
  const [text, setText] = React.useState("");
  React.useEffect(() => localStorage.setItem("items", JSON.stringify(items)), [items]);
  return <>
    <img src={logo} alt="Logo" /><img src="/banner.svg" alt="Banner" />
    <h1>{items.length} left</h1>
    <form onSubmit={(event) => { event.preventDefault(); setItems([...items, text]); setText(""); }}>
      <input placeholder="New item" required value={text} onChange={(event) => setText(event.target.value)} />
      <button>Add</button>
    </form>
    {items.map((item) => <p key={item}>{item} <button onClick={() => setItems(items.filter((other) => other !== item))}>Delete</button></p>)}
  </>;
}`,
  "todo/src/seed.json": '{ "first": "Milk", "second": "</script><!--" }',
  "todo/src/index.css": "h1 { text-transform: uppercase }",
  "todo/src/logo.svg": picture(11),
  "todo/public/banner.svg": picture(22),
};

test("a page's habits and a model's loose actions are taken as meant", async ({
  preview,
  model,
}) => {
  const files = {
    "index.html": `<div style="opacity:0;pointer-events:none"><h2>Game over</h2><button>Copy</button></div>
<button onclick="navigator.clipboard.writeText('secret')">Copy</button><input value="kept">
<select onchange="console.log(this.value)"><option>Red<option>Blue</select>
<script type="text/babel">const { useState } = React;</script>
<script type="text/babel">const { useState } = React;
if ("serviceWorker" in navigator) navigator.serviceWorker.register("sw.js");
onkeydown = ({ key, ctrlKey }) => console.log(key, ctrlKey);</script>`,
  };
  const { output } = await preview(files, [
    { click: "Copy", type: "", into: "", press: "", wait: 0 },
    { click: "Blue" },
    { press: "Control+z" },
    { press: "Up" },
  ]);
  expect(output).toMatch(/No errors.*"kept".*Copied "secret"\n.*Blue\n.*z true\n.*ArrowUp false$/s);
  expect(output).not.toMatch(/Game over|Copy #2/);
  await preview(files, [{ type: "click", selector: "button" }]);
  expect(lastText(model.requests.at(-1))).toContain('An action is {"click":"Save"}');
  const named = await preview({ "a.tsx": "export const Counter = () => <p>Zero</p>;" });
  expect(named.output).toContain("Zero");
});

test("a Vite project runs, and can be typed into and clicked", async ({ preview, library }) => {
  const { output, failed } = await preview(TODO, [
    { click: "Add" },
    { type: "Eggs", into: "New item" },
    { press: "Enter" },
    { click: "Delete #1" },
  ]);
  expect(output).toBe(
    `Page: todo/index.html, titled "Todo"
1. Clicked "Add". The form was not submitted. "New item": Please fill out this field.
2. Typed "Eggs" into "New item".
3. Pressed "Enter".
4. Clicked "Delete #1".
No errors.

Visible text:
2 LEFT
Add
</script><!-- Delete
Eggs Delete

Controls:
text "New item"
button "Add"
button "Delete"
button "Delete #2"

Pictures:
img "Logo" 11×5
img "Banner" 22×5`,
  );
  expect(failed).toBe(false);
  expect(library.frames()).toHaveLength(1);
});

testOfTool(
  "scripts of every kind run in order, and imports of every kind resolve",
  async ({ preview }) => {
    const { output } = await preview({
      "index.html": `<body><script>function say(text) { document.body.append(text, " ") }</script>
<script src="classic.js"></script>
<script type="importmap">{ "imports": { "tools/": "./lib/" } }</script>
<script type="module">
import { even } from "tools/even";
import data from "/data.json" with { type: "json" };
import raw from "./note.txt?raw";
import styles from "./a.module.css";
say([even(4), data.n, raw, styles.big.split("_")[0], import.meta.env.DEV, process.env.NODE_ENV]);
say((await import("./lib")).name);
for (const name of ["one"]) say((await import(\`./parts/\${name}.js\`)).default);
const path = "./lib/odd.js";
say((await import(path)).odd(3));
</script>`,
      "classic.js": '\uFEFFvar shared = "</script> é";\r\nsay(shared)',
      "lib/even.ts":
        'import { odd } from "./odd.js"; export const even = (n: number): boolean => n === 0 || odd(n - 1);',
      "lib/odd.ts":
        'import { even } from "../lib/even"; export const odd = (n: number) => n > 0 && even(n - 1);',
      "lib/index.js": 'export const name = "index";',
      "parts/one.js": 'export default "one";',
      "parts/broken.js": "export default (;",
      "data.json": '{ "n": 7 }',
      "note.txt": "note",
      "a.module.css": ".big { color: red }",
    });
    expect(output).toContain(
      "No errors.\n\nVisible text:\n</script> é true,7,note,big,true,development index one true",
    );
  },
);

const ASSETS = {
  "index.html": `<link rel="stylesheet" href="css/main.css"><body><h1>styled</h1><img srcset="img/a%20b.svg 1x" alt="set"><div id="box"></div>
<script type="module">
const say = (text) => document.body.append(Object.assign(document.createElement("p"), { textContent: text }));
say(getComputedStyle(document.querySelector("h1")).backgroundImage.slice(0, 23));
say((await (await fetch("data/" + "a".repeat(2) + ".json")).json()).name);
const request = new XMLHttpRequest();
request.open("GET", "/data/aa.json");
await new Promise((onload) => Object.assign(request, { onload }).send());
say(request.responseText);
const image = Object.assign(new Image(), { src: new URL("./img/a b.svg", import.meta.url) });
await image.decode();
say("width " + image.width);
box.innerHTML = \`<img alt="late" onerror="this.remove()" src="img/\${1 + 1}.svg">\`;
say(await new Promise((resolve) => (new Worker("worker.js").onmessage = ({ data }) => resolve(data))));
</script>`,
  "css/main.css":
    '@import "more.css"; /* url(none.png) */ h1 { background: url(../img/a%20b.svg) }',
  "css/more.css": "@import url(main.css); h1 { text-transform: uppercase }",
  "img/a b.svg": picture(11),
  "img/2.svg": picture(22),
  "data/aa.json": '{"name":"Ann"}',
  "worker.js": 'postMessage("worked")',
};
const ASSETS_TEXT = 'STYLED\nurl("data:image/svg+xml\nAnn\n{"name":"Ann"}\nwidth 11\nworked';

testOfTool("styles, pictures, workers and fetch find workspace files", async ({ preview }) => {
  expect((await preview(ASSETS)).output).toBe(
    `Page: index.html\nNo errors.\n\nVisible text:\n${ASSETS_TEXT}\n\nPictures:\nimg "set" 11×5\nimg "late" 22×5`,
  );
});

testOfTool("files that are still loading are waited for, or named", async ({ preview }) => {
  const page = (script) => ({
    "index.html": `<p id="p">Trips 0</p><button>More</button><script type="module">
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const show = (count) => (p.textContent = "Trips " + count);
const part = (n) => String.fromCharCode(100, 47) + n;
${script}</script>`,
    ...Object.fromEntries([...Array(30).keys()].map((n) => [`d/${n}`, "1"])),
    "d/big": "trip\n".repeat(1e6),
  });
  const chain = `let sum = 0;
    for (let n = 0; n < 6; n++) { await sleep(400); sum += await (await fetch(part(n))).json() }
    show(sum)`;
  expect((await preview(page(`(async () => { ${chain} })()`))).output).toContain("Trips 6\n");

  const large = `document.querySelector("button").onclick = async () => {
    let bytes = 0;
    for await (const chunk of (await fetch(part("big"))).body) bytes += chunk.length;
    const request = new XMLHttpRequest();
    request.open("GET", part("big"));
    request.onload = () => show(bytes + request.responseText.length);
    request.send();
  }`;
  expect((await preview(page(large), [{ click: "More" }])).output).toContain("Trips 10000000\n");

  const polling = "setInterval(async () => show(await (await fetch(part(0))).text()), 50)";
  expect((await preview(page(polling))).output).not.toContain("still loading");
  const endless =
    "(async () => { for (let n = 0; n < 30; n++) await fetch(part(n)), await sleep(600) })()";
  expect((await preview(page(endless))).output).toMatch(/was still loading "d\/\d+"/);
  const blocking = 'new XMLHttpRequest().open("GET", part(0), false)';
  expect((await preview(page(blocking))).output).toContain("A synchronous request cannot load d/0");
});

testOfTool("CSS modules keep their classes apart", async ({ preview }) => {
  const files = {
    "App.jsx": `import a from "./a.module.css"; import b from "./b.module.css";
export default () => <><p className={a.note}>hidden</p><p className={b.note}>loud</p><p className="note">plain</p><p className="all">every</p></>`,
    "a.module.css":
      "/* .x { */ @media (min-width: 1.5px) { p.note:not([title='.y']) { display: none } }",
    "b.module.css": ".note, :global(.all) { margin: .5em; text-transform: uppercase }",
  };
  expect((await preview(files)).output).toContain("Visible text:\nLOUD\nplain\nEVERY");
  expect(await preview({ ...files, "b.module.css": ".a {\n composes: b }" })).toMatchObject({
    failed: true,
    output: expect.stringMatching(/b.module.css:2.*no composes/),
  });
});

testOfTool("a covered control cannot be clicked", async ({ preview }) => {
  const files = {
    "index.html": `<label style="position: relative"><input type="checkbox" id="box"><i style="position: absolute; inset: -9px"></i>Agree</label>
<button onclick="veil.hidden = false">Veil</button><button onclick="ask.showModal()">Ask</button>
<button style="display: block; margin-top: 2000px">Save</button>
<div id="veil" hidden style="position: fixed; inset: 0"></div><dialog id="ask"><button onclick="ask.close()">Close</button></dialog>`,
  };
  const clicking = (...targets) =>
    preview(
      files,
      targets.map((click) => ({ click })),
    );
  expect(await clicking("#box", "Ask", "Close", "Save")).toMatchObject({ failed: false });
  for (const [opener, cover] of [
    ["Veil", "div#veil"],
    ["Ask", "a dialog"],
  ]) {
    expect(await clicking(opener, "Save")).toMatchObject({
      failed: true,
      output: expect.stringContaining(`"Save" is covered by ${cover}`),
    });
  }
});

const PAGES = {
  "index.html": `<a href="#end">Down</a><a href="shop/?id=7" onclick="event.stopPropagation(); localStorage.setItem('who', 'Ann')">Shop</a>
<p id="end"></p><script>onhashchange = () => (end.textContent = "At " + location.hash)</script>`,
  "shop/index.html": `<p id="p"></p><form action="../thanks.html"><label>Size <select name="size"><option>S<option>Large</select></label><input type="submit" value="Buy"></form>
<script>p.textContent = localStorage.who + " wants " + new URLSearchParams(location.search).get("id")</script>`,
  "thanks.html": `<p id="p"></p><button onclick="location.reload()">Again</button><button onclick="window.location = 'index.html'">Home</button>
<script>sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1; p.textContent = window.location.search + " load " + sessionStorage.loads</script>`,
};

testOfTool(
  "links, forms and location lead between pages, which share their storage",
  async ({ preview }) => {
    const toThanks = [{ click: "Shop" }, { type: "large", into: "Size" }, { click: "Buy" }];
    for (const [actions, expected] of [
      [[{ click: "Down" }], "At #end"],
      [[{ click: "Shop" }], "Ann wants 7"],
      [[...toThanks, { click: "Again" }], "?size=Large load 2"],
      [[...toThanks, { click: "Home" }], "Page: index.html"],
    ]) {
      const { output } = await preview(PAGES, actions);
      expect(output).toContain(expected);
      expect(output).toContain("No errors.");
    }
  },
);

testOfTool(
  "a component needs no page, and React's CDN addresses lead to the built-in one",
  async ({ preview }) => {
    for (const files of [
      { "src/App.jsx": "export default () => <h1>Hello</h1>;" },
      {
        "main.tsx":
          'import ReactDOM from "react-dom/client"; ReactDOM.createRoot(document.getElementById("app")!).render(<h1>Hello</h1>);',
      },
      {
        "a.html":
          '<div id="root"></div><script type="module">import { createRoot } from "https://cdn.invalid/react-dom@18/client"; createRoot(root).render(<h1>Hello</h1>)</script>',
      },
      {
        "a.html":
          '<script src="https://cdn.invalid/react@17/umd/react.js"></script><script src="https://cdn.invalid/@babel/standalone/babel.min.js"></script><script type="text/babel">const { useState } = React; const App = () => useState("Hello")[0]; ReactDOM.render(<App />, document.getElementById("root"))</script><div id="root"></div>',
      },
    ]) {
      expect((await preview(files)).output).toMatch(/No errors.\n\nVisible text:\nHello$/);
    }
  },
);

testOfTool("a router can push addresses and go back", async ({ preview }) => {
  const files = {
    "index.html": `<p id="p"></p><button onclick="history.pushState({ n: 1 }, '', '/about?a=1'); show()">On</button><button onclick="history.back()">Back</button>
<script>const show = (onpopstate = () => (p.textContent = "At " + location.pathname + location.search + "."))</script>`,
  };
  expect((await preview(files, [{ click: "On" }])).output).toContain("At /about?a=1.");
  expect((await preview(files, [{ click: "On" }, { click: "Back" }])).output).toContain(
    "At /index.html.",
  );
});

test("the unseen page lays out, runs timers and frames, and leaves the keyboard alone", async ({
  preview,
  library,
}) => {
  await library.evaluate(() => {
    const input = document.body.appendChild(document.createElement("input"));
    input.focus();
    input.onblur = () => (window.blurred = true);
  });
  const { output } = await preview(
    {
      "index.html": `<input autofocus id="name"><canvas></canvas><p id="p"></p><dialog id="box"><button onclick="box.close()">Close</button></dialog><script>
document.querySelector("input").focus();
window.focus();
let frames = 0;
const next = () => (++frames < 5 ? requestAnimationFrame(next) : (p.textContent = innerWidth + " wide"));
setTimeout(next, 300);
onkeydown = (event) => { alert(event.code); console.log("%s!", confirm("Sure?"), { a: [1] }); box.showModal() };
</script>`,
    },
    [{ type: 5, click: null }, { press: "space" }, { click: "Close" }],
  );
  expect(output).toContain("1024 wide");
  expect(output).toContain('text "#name" = "5"');
  expect(output).toContain("canvas 300×150 (nothing drawn)");
  expect(output).toContain(
    'index.html:7: alert("Space")\nindex.html:7: confirm("Sure?"), answered true\nindex.html:7: true! {"a":[1]}',
  );
  expect(await library.evaluate(() => window.blurred)).toBeUndefined();
});

testOfTool(
  "a page that cannot work fails, with the file, the line and a way forward",
  async ({ preview }) => {
    const withModule = (code, more) => ({
      "index.html": '<script type="module" src="a.ts"></script>',
      "a.ts": `\n${code}`,
      ...more,
    });
    for (const [files, expected, path] of [
      [{ "a.txt": "" }, /a.txt is not a page. A preview opens an HTML file/],
      [{ "a.txt": "" }, /b.html does not exist/, "b.html"],
      [{ "a.html": [255, 254, 60, 0] }, /"a.html" is not UTF-8/],
      [{ "a.html": '\n<script src="b.js"></script>' }, /a.html:2: The script b.js does not exist/],
      [
        { "a.html": "<p>\n<script>\nlet a = ;</script>" },
        /a.html:3: Syntax error.*\n {2}let a = ;/,
      ],
      [{ "a.html": '\n<script>import "./a.js"</script>' }, /a.html:2: .*Add type="module"/],
      [{ "a.html": "\n<style>p { @apply nil }</style>" }, /a.html:2: Tailwind: .*nil/],
      [{ "a.tsx": "export const a = 1;" }, /a.tsx shows nothing.*default export/],
      [
        { "a.tsx": "export default function A() {\n  return <p>{(null as any).x}</p>;\n}" },
        /blank.*a.tsx:2: Uncaught TypeError/s,
      ],
      [
        withModule('import "lodash";'),
        /a.ts:2: The package "lodash" is not installed. Run npm install lodash/,
      ],
      [withModule('import "https://cdn.invalid/d3";'), /a.ts:2: .*web requests are blocked/],
      [withModule('import "./b";'), /a.ts:2: Cannot import ".\/b": b does not exist/],
      [withModule('import "b";', { "b.ts": "" }), /a.ts:2: .*write ".\/b"/],
      [
        withModule('import "./b.scss";', { "b.scss": "" }),
        /a.ts:2: A preview cannot compile b.scss/,
      ],
      [withModule('import "./b.json";', { "b.json": '{\n\n"a" 1}' }), /b.json:3: Not JSON/],
      [
        withModule('import { c } from "./b"; c();', { "b.ts": "" }),
        /a.ts:2: SyntaxError: .*'b.ts' does not provide an export named 'c'/,
      ],
      [
        withModule('await (await fetch("a.ts")).json();'),
        /a.ts:2: Uncaught SyntaxError: .*not JSON/,
      ],
      [
        withModule('await fetch("https://api.invalid");'),
        /a.ts:2: Uncaught TypeError: Failed to fetch/,
      ],
      [
        { "a.jsx": "export default function App() { return <p>{{ a: 1 }}</p> }" },
        /Objects are not valid.*in <p> in <App>/,
      ],
      [withModule('require("b");'), /a.ts:2: .*Use import and export/],
      [withModule('await Promise.reject(new Error("No"));'), /a.ts:2: Uncaught Error: No/],
    ]) {
      expect
        .soft(await preview(files, undefined, path))
        .toMatchObject({ failed: true, output: expect.stringMatching(expected) });
    }
  },
);

testOfTool("lesser faults are reported, and a missing target fails", async ({ preview }) => {
  const files = {
    "index.html": `<img src="gone.png"><button disabled>Off</button><button hidden>Secret</button>
<form><button>Send</button></form>
<button onclick="
nothing()">Break</button>
<script>fetch("api/items"); fetch("api/items", { method: "POST" });
for (let n = 0; n < 5000; n++) console.log("chatter ".repeat(100));
document.body.append("word ".repeat(50000));</script>`,
  };
  const { output, failed } = await preview(files, [{ click: "Send" }, { click: "Break" }]);
  expect(failed).toBe(false);
  for (const expected of [
    "index.html:1: Missing file: gone.png",
    "index.html:5: Missing file: api/items",
    "index.html:5: Error: Nothing answers POST api/items",
    "Call event.preventDefault()",
    "index.html:4: Uncaught ReferenceError: nothing is not defined",
    'button "Off" (disabled)',
  ]) {
    expect.soft(output).toContain(expected);
  }
  for (const [click, expected] of [
    ["Secret", 'Found no visible "Secret"'],
    ["Off", '"Off" is disabled'],
  ]) {
    expect(await preview(files, [{ click }, { click: "Send" }])).toMatchObject({
      failed: true,
      output: expect.stringContaining(expected),
    });
  }
  expect((await preview({ "a.html": "<div hidden>Hi</div>" })).output).toContain(
    "The page is blank",
  );
  expect((await preview(files, [{ tap: "Send" }])).output).toContain('An action is {"click"');
});

test("no request reaches a server, and the page's storage and DOM stay out of reach", async ({
  preview,
  library,
}) => {
  const received = [];
  const server = await listen((request, response) => {
    received.push(request.url);
    response.end();
  });
  server.server.on("upgrade", (request, socket) => {
    received.push(request.url);
    socket.destroy();
  });
  const { url } = server;
  await library.evaluate((url) => {
    localStorage.secret = "ours";
    return fetch(`${url}/control`, { mode: "no-cors" }).then(() => {});
  }, url);

  // Written through `innerHTML` and `eval`, so that only the browser stands in the way.
  const markup = `<img src="${url}/img"><link rel="stylesheet" href="${url}/css"><link rel="prefetch" href="${url}/prefetch"><iframe src="${url}/frame"></iframe><object data="${url}/object"></object><video src="${url}/video"></video><p style="background: url(${url}/background)">Text</p>`;
  const attempts = [
    `fetch("${url}/fetch", { mode: "no-cors" })`,
    `import("${url}/import")`,
    `navigator.sendBeacon("${url}/beacon")`,
    `new WebSocket("${url.replace("http", "ws")}/socket")`,
    `new EventSource("${url}/events")`,
    `new Worker(URL.createObjectURL(new Blob(['fetch("${url}/worker")'])))`,
    `document.open("${url}/popup", "", "")`,
    `top.location = "${url}/top"`,
    `parent.location = "${url}/parent"`,
  ];
  const reaches = [
    "top.document",
    "parent.document",
    "top.localStorage",
    'indexedDB.open("test")',
    "document.cookie",
  ];
  const { output } = await preview({
    "index.html": `${markup}<script src="${url}/script"></script><script type="module">
document.body.insertAdjacentHTML("beforeend", ${JSON.stringify(markup)});
for (const code of ${JSON.stringify(attempts)}) (async () => eval(code))().catch(() => {});
const reached = ${JSON.stringify(reaches)}.filter((code) => { try { eval(code); return true } catch {} });
document.body.append("Reached " + reached.length + ", stored " + localStorage.getItem("secret"));
</script>`,
  });
  expect(output).toContain("Reached 0, stored null");
  for (const name of ["script", "fetch", "socket"])
    expect(output).toMatch(new RegExp(`Blocked web request: \\S+/${name}\\n`));

  for (const html of [
    `<script>eval('location.href = "${url}/leave"')</script>`,
    `<meta http-equiv="refresh" content="0; url=${url}/refresh">`,
    `<a id="a" href="${url}/link" ping="${url}/ping">Link</a><script>Event.prototype.preventDefault = () => {}; a.click()</script>`,
    `<form id="f" action="${url}/form"></form><script>Event.prototype.preventDefault = () => {}; f.requestSubmit()</script>`,
  ]) {
    expect.soft((await preview({ "index.html": html })).output).toMatch(/blocked/i);
  }
  server.close();
  expect(received).toEqual(["/control"]);
});

test("no page and no frame within it reaches a listener over WebRTC", async ({
  preview,
  library,
}) => {
  const listener = await listenForConnections();
  const { code, pages } = webRtcPages(listener.port);
  for (const [way, html] of Object.entries(pages)) {
    const { output } = await preview({ "index.html": html }, [{ wait: 150 }]);
    expect.soft([way, listener.connections]).toEqual([way, 0]);
    if (way === "directly") expect(output).toContain("Blocked web request: a WebRTC connection");
  }
  await library.evaluate(code);
  await expect.poll(() => listener.connections).toBeGreaterThan(0);
  listener.close();
});

test("markup, eval and frames without scripts still work", async ({ preview, library }) => {
  const { output } = await preview(
    {
      "index.html": `<p id="p"></p><button onclick="p.append(' clicked')">Go</button><iframe id="a" srcdoc="<b>Inner</b>"></iframe>
<script>document.write("Items"); p.innerHTML = "srcdoc is " + eval("'text'"); setTimeout("p.append(' timed')");
setTimeout(() => console.log(a.srcdoc.endsWith("<b>Inner</b>"), typeof trustedTypes), 50)</script>`,
    },
    [{ click: "Go" }],
  );
  expect(output).toContain("No errors.");
  expect(output).toMatch(/srcdoc is text timed clicked.*Items.*true undefined/s);
  expect(library.frames()).toHaveLength(1);
});

testOfTool(
  "a style or a script that is set as markup keeps its last letter",
  async ({ preview }) => {
    const { output } = await preview({
      "index.html": `<body><script>const add = (tag, innerHTML) => document.body.appendChild(Object.assign(document.createElement(tag), { innerHTML }));
add("script", "const cats = 3; window.count = cats");
add("p", count + " " + add("style", "p { transition: 2s").textContent)</script>`,
    });
    expect(output).toContain("No errors.");
    expect(output).toContain("3 p { transition: 2s");
  },
);

testOfTool("a file of secrets is never given to a page", async ({ preview }) => {
  const { output } = await preview({
    "index.html": `<img src="keys/a.pem"><script type="module">
for (const path of [".env", "./x/../.e" + "nv", "/%2Eenv", "keys/" + "a.pem", ".env.example"])
  document.body.append(await (await fetch(path)).text(), " ");</script>`,
    ".env": "KEY=hunter2",
    "keys/a.pem": "hunter2",
    ".env.example": "KEY=yours",
  });
  expect(output).not.toContain("hunter2");
  expect(output).toContain("KEY=yours");
  expect(output).toContain("A preview is never given a file of secrets: .env");
  const imported = await preview({
    "index.html":
      '<script type="module">import key from "./.env?raw"; document.write(key)</script>',
    ".env": "KEY=hunter2",
  });
  expect(imported.failed).toBe(true);
  expect(imported.output).not.toContain("hunter2");
});

const HELLO = { "index.html": "Hello" };
const UNGUARDED = { "index.html": '<script>eval("for (;;);")</script>' };

testOfTool("an endless loop is stopped at its line", async ({ preview }) => {
  const { output, failed } = await preview({
    "index.html": '<script type="module">\nwhile (true) try { await 0 } catch {}</script>',
  });
  expect(output).toContain("index.html:2: Uncaught RangeError: This loop kept the page busy");
  expect(failed).toBe(true);
});

testOfTool(
  "a page that is stuck some other way is closed, and the next one works",
  async ({ preview }) => {
    expect(await preview(UNGUARDED)).toMatchObject({
      failed: true,
      output: expect.stringContaining("did not respond for 6 s"),
    });
    expect((await preview(HELLO)).output).toContain("Hello");
    expect((await preview({ "a.html": "<script>location.reload()</script>" })).output).toContain(
      "keeps reloading",
    );
  },
);

test("Stop ends a stuck preview", async ({ preview, library, model }) => {
  model.script(call("preview", { path: "index.html" }));
  const result = runTurn(library, model, UNGUARDED);
  await expect.poll(() => library.frames().length).toBe(3);
  await library.evaluate(() => conversation.stop());
  expect((await result).status).toBe("stopped");
  await expect(library.locator("iframe")).toHaveCount(0);
  expect((await preview(HELLO)).output).toContain("Hello");
});

testOfTool("a page's false answer is refused", async ({ preview }) => {
  const { output, failed } = await preview({
    "index.html": `<script>const { postMessage } = MessagePort.prototype;
MessagePort.prototype.postMessage = function (message) { postMessage.call(this, message.type === "reply" ? { ...message, value: { text: 5 } } : message) }</script>`,
  });
  expect({ output, failed }).toEqual({
    output: "The page gave an answer that could not be read.",
    failed: true,
  });
});

test("the library previews from another origin, and loads React only when it is used", async ({
  page,
  model,
  site,
}) => {
  const files = sirv("dist/lib", { dev: true });
  const served = [];
  const other = await listen((request, response) => {
    served.push(request.url);
    files(request, response.setHeader("access-control-allow-origin", "*"));
  });
  await page.goto(site.url);
  await page.evaluate(async (url) => {
    const { openPlayground } = await import(url);
    // No service worker can come from there.
    const permissions = { preview: "allow" };
    window.fumehood = { openPlayground: (options) => openPlayground({ ...options, permissions }) };
  }, `${other.url}/index.js`);
  for (const [files, loadsReact] of [
    [HELLO, false],
    [{ "a.jsx": "export default () => <p>Hello</p>" }, true],
  ]) {
    model.script(call("preview", { path: Object.keys(files)[0] }), { text: "Done" });
    expect((await runTurn(page, model, files)).output).toContain("Hello");
    expect(served.some((url) => url.includes("/react-"))).toBe(loadsReact);
  }
  other.close();
  const tool = model.requests[0].tools.find((tool) => tool.function.name === "preview");
  expect(JSON.stringify(tool).length).toBeLessThanOrEqual(650);
});

/** Has the agent write the files, and opens the first. */
async function show(app, model, files) {
  await write(app, model, files);
  await app.files
    .getByRole("button", { name: /^index.html/ })
    .last()
    .click();
  return app.page.locator(".app-view iframe").contentFrame().locator("iframe").contentFrame();
}

async function write(app, model, files, ...more) {
  const calls = Object.entries(files).map(([path, content]) => ({
    name: "write_file",
    input: { path, content },
  }));
  const text = `Finished ${model.requests.length}.`;
  model.script({ calls }, ...more, { text });
  await app.say("Go");
  await expect(app.chat).toContainText(text);
}

test.describe("in the app", () => {
  test.use({ isolated: true });

  test("the view follows the files that it uses, shows problems and keeps its storage", async ({
    page,
    site,
    model,
  }) => {
    const app = drive(page, site, model);
    await app.start();
    const view = await show(app, model, {
      "index.html":
        '<input aria-label="Draft"><button onclick="localStorage.name = prompt()">Ask</button><p id="p"></p><script src="a.js"></script>',
      "a.js": 'p.textContent = "First"',
    });
    await view.getByLabel("Draft").fill("kept");
    page.once("dialog", (dialog) => dialog.accept("Ann"));
    await view.getByText("Ask").click();
    await write(app, model, { "other.js": "" }, call("preview", { path: "index.html" }));
    await expect(view.getByLabel("Draft")).toHaveValue("kept");

    await write(app, model, { "a.js": 'p.textContent = "Hello " + localStorage.name;\nnothing()' });
    await expect(view.getByText("Hello Ann")).toBeVisible();
    await expect(page.getByRole("list", { name: "Problems" })).toContainText("a.js:2: Uncaught");
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await expectAccessible(page);
    }

    await write(app, model, { "a.js": "(" });
    await expect(page.locator(".app-view").getByRole("alert")).toContainText(
      "a.js:1: Syntax error",
    );
    await expectAccessible(page);
    await write(app, model, { "a.js": 'eval("for (;;);")' });
    await write(app, model, { "a.js": 'p.textContent = "Mended"' });
    await expect(view.getByText("Mended")).toBeVisible();
    await view.getByLabel("Draft").fill("lost");
    await page.locator(".app-view").getByRole("button", { name: "Reload" }).click();
    await expect(view.getByLabel("Draft")).toHaveValue("");
  });

  test("in a browser that leaves WebRTC open, a page runs only once the user agrees", async ({
    page,
    site,
    model,
  }) => {
    // Stands in for a browser without Trusted Types.
    await page.route("**/assets/*.js", async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replace("require-trusted-types-for 'script'; ", "");
      await route.fulfill({ response, body });
    });
    const app = drive(page, site, model);
    await app.start();
    const view = await show(app, model, { "index.html": "<script>document.write('Ran')</script>" });
    await write(app, model, { "a.txt": "" }, call("preview", { path: "index.html" }));
    expect(lastText(model.requests.at(-1))).toContain("so the page was not run");
    await expect(page.locator(".app-view iframe")).toHaveCount(0);
    await expectAccessible(page);
    await app.button("Run this page").click();
    await expect(view.getByText("Ran")).toBeVisible();
  });

  test("a view's saved data stays with its conversation, until it is cleared", async ({
    page,
    site,
    model,
  }) => {
    const app = drive(page, site, model);
    await app.start();
    const files = {
      "index.html":
        '<button onclick="localStorage.n = p.textContent = +p.textContent + 1">Add</button><p id="p"></p><script>p.textContent = localStorage.n ?? 0</script>',
    };
    const view = await show(app, model, files);
    const count = view.locator("p");
    await view.getByText("Add").click();
    await expect(count).toHaveText("1");
    await app.button("Source").click();
    await app.button("View").click();
    await expect(count).toHaveText("1");
    await page.reload();
    await app.files.getByRole("button", { name: /^index.html/ }).click();
    await expect(count).toHaveText("1");
    await app.button("Clear saved data").click();
    await page.getByRole("dialog").getByRole("button", { name: "Clear" }).click();
    await expect(count).toHaveText("0");

    await view.getByText("Add").click();
    await app.button("New conversation").click();
    await expect((await show(app, model, files)).locator("p")).toHaveText("0");
  });

  test("a stuck view holds up neither the app nor the agent's preview", async ({
    page,
    site,
    model,
  }) => {
    const app = drive(page, site, model);
    await app.start();
    await show(app, model, UNGUARDED);
    await write(app, model, { "b.html": "Hello" }, call("preview", { path: "b.html" }));
    expect(lastText(model.requests.at(-1))).toContain("Visible text:\nHello");
  });

  for (const [name, files, check] of [
    [
      "React app",
      TODO,
      async (page) => {
        await page.getByPlaceholder("New item").fill("Eggs");
        await page.keyboard.press("Enter");
        await expect(page.getByText("3 left")).toBeVisible();
        await page.reload();
        await expect(page.locator("p")).toHaveText([
          "Milk Delete",
          "</script><!-- Delete",
          "Eggs Delete",
        ]);
      },
    ],
    [
      "page with assets",
      ASSETS,
      async (page) => {
        await expect(page.locator("body")).toHaveText(ASSETS_TEXT, { useInnerText: true });
        await expect(page.getByAltText("late")).toHaveJSProperty("naturalWidth", 22);
      },
    ],
    [
      "site of three pages",
      PAGES,
      async (page) => {
        await page.getByText("Shop").click();
        await expect(page.getByText("Ann wants 7")).toBeVisible();
        await page.getByText("Buy").click();
        await expect(page.getByText("?size=S load 1")).toBeVisible();
      },
    ],
  ]) {
    test(`a downloaded ${name} works alone and offline`, async ({
      page,
      site,
      model,
      context,
    }, info) => {
      const app = drive(page, site, model);
      await app.start();
      await show(app, model, files);
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        app.button("Download as one HTML file").click(),
      ]);
      const path = info.outputPath(download.suggestedFilename());
      await download.saveAs(path);
      await context.setOffline(true);
      await page.goto(pathToFileURL(path).href);
      await check(page);
    });
  }
});

test.describe("connecting to a host", () => {
  const SHOWN = [/blocked/, /blocked/, /Framed/].map((text) => expect.stringMatching(text));
  let listener: Awaited<ReturnType<typeof listenForConnections>>;
  test.beforeEach(async () => (listener = await listenForConnections()));
  test.afterEach(() => listener.close());

  /** Previews each page that tries to leave, and gives the results and the questions asked. */
  function tryToLeave(page, model, { answer, ...options } = {}) {
    const files = leavingPages(listener.port);
    model.script(...Object.keys(files).map((path) => call("preview", { path })), { text: "Done" });
    return page.evaluate(
      async ([model, files, options, answer]) => {
        const asked = [];
        if (answer !== undefined) options.onApproval = ({ reason }) => asked.push(reason) && answer;
        const playground = await fumehood.openPlayground({ model, ...options });
        const conversation = await playground.create({ files });
        await conversation.send("Go");
        const results = (await conversation.events()).filter(({ type }) => type === "tool_result");
        return { asked, outputs: results.map(({ output }) => output) };
      },
      [model.options, files, options, answer],
    );
  }

  test("a page cannot make the browser so much as connect to a host", async ({
    library,
    model,
  }) => {
    expect(await tryToLeave(library, model)).toEqual({ asked: [], outputs: SHOWN });
    expect(listener.connections).toBe(0);
  });

  test("nor in the app, after a hard reload", async ({ page, site, model, context }) => {
    const app = drive(page, site, model);
    await app.start();
    await show(app, model, { "index.html": "Installs the worker" });
    await expect(page.locator(".app-view iframe")).toHaveCount(1);
    const reloaded = page.waitForEvent("load");
    await (await context.newCDPSession(page)).send("Page.reload", { ignoreCache: true });
    await reloaded;
    const files = leavingPages(listener.port);
    await write(app, model, files, ...Object.keys(files).map((path) => call("preview", { path })));
    expect(model.requests.slice(-3).map(lastText)).toEqual(SHOWN);
    expect(listener.connections).toBe(0);
  });

  test("a browser that ignores the header is noticed", async ({ library, model, context }) => {
    await context.route(/outer-worker/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({
        response,
        body: (await response.text()).replace("Allowlist", "Other"),
      });
    });
    const { outputs } = await tryToLeave(library, model);
    expect(outputs.join()).toMatch(/^(The call was denied[^,]*,?){3}$/s);
    expect(listener.connections).toBe(0);
  });

  test.describe("with no service worker", () => {
    test.use({ serviceWorkers: "block" });

    test("the tool runs a page only if the user or the application agrees", async ({
      library,
      model,
    }) => {
      const risk = expect.stringContaining("cannot keep a page from sending out");
      expect((await tryToLeave(library, model)).outputs[0]).toContain("no one to ask");
      const refused = await tryToLeave(library, model, { answer: false });
      expect(refused.asked).toEqual([risk, risk, risk]);
      expect(refused.outputs[0]).toContain("the user said no");
      expect(listener.connections).toBe(0);

      expect((await tryToLeave(library, model, { answer: true })).outputs).toEqual(SHOWN);
      // So the listener would have noticed.
      expect(listener.connections).toBeGreaterThan(0);
      const allowed = await tryToLeave(library, model, { permissions: { preview: "allow" } });
      expect(allowed.outputs).toEqual(SHOWN);
    });

    test("the app says why it asks, and its view waits", async ({ page, site, model }) => {
      const app = drive(page, site, model);
      await app.start();
      const view = await show(app, model, {
        "index.html": leavingPages(listener.port)["frame.html"],
      });
      model.script(call("preview", { path: "index.html" }), { text: "Done" });
      await app.say("Try it");
      await expect(page.locator(".approval")).toContainText("only if you trust the page");
      await app.button("Deny").click();
      expect(listener.connections).toBe(0);
      await app.button("Run this page").click();
      await expect(view.getByText("Framed")).toBeVisible();
    });
  });
});

test.describe("with the app's service worker", () => {
  test.use({ appWorker: true });

  test("previews work with the host gone", async ({ page, site, model }) => {
    const app = drive(page, site, model);
    await app.start();
    const installed = () =>
      navigator.serviceWorker
        .getRegistrations()
        .then((all) => all.filter(({ active }) => active).length);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await expect.poll(() => page.evaluate(installed)).toBe(2);
    site.close();
    await page.reload();
    const view = await show(app, model, TODO);
    await expect(view.getByText("2 left")).toBeVisible();
    await write(app, model, { "a.txt": "" }, call("preview", { path: "todo" }));
    expect(lastText(model.requests.at(-1))).toContain("2 LEFT");
  });
});
