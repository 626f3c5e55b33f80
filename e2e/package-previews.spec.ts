// Previews with real packages from a registry on loopback, with Tailwind, and with downloads.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { drive } from "./support/app";
import { FOR_PREVIEWS } from "./support/fixtures";
import { call, lastText } from "./support/model-server.js";
import { test as base, expect } from "./support/project";

const test = base.extend({
  /** Has a scripted model call the tool in a project, and gives its result. */
  preview: async ({ library, model }, use) => {
    await use(({ id }, path, actions) => {
      model.script(call("preview", { path, actions }), { text: "Done" });
      return library.evaluate(async (id) => {
        const conversation = await playground.open(id);
        await conversation.send("Go");
        const events = await conversation.events();
        const { output, failed } = events.findLast(({ type }) => type === "tool_result");
        return `${failed ? "FAILED\n" : ""}${output}`;
      }, id);
    });
  },
});

test.use(FOR_PREVIEWS);

const pageOf = (code) => `<body><script type="module">${code}</script>`;

/** Logs the computed values of properties, by the id of their element. */
const logStyles = (wanted) => `<script>addEventListener("load", () => {
  for (const [id, ...names] of ${JSON.stringify(wanted)})
    console.log(id, ...names.map((name) => getComputedStyle(document.getElementById(id))[name]));
})</script>`;

const DASHBOARD = {
  "shop/package.json": JSON.stringify({
    dependencies: Object.fromEntries(
      ["react", "react-dom", "recharts", "lucide-react", "d3", "three"].map((name) => [name, "*"]),
    ),
  }),
  "shop/tsconfig.json": '{ "compilerOptions": { "paths": { "~parts/*": ["./src/parts/*"] } } }',
  "shop/index.html": '<div id="root"></div><script type="module" src="/src/main.tsx"></script>',
  "shop/src/index.css": `@import "tailwindcss";
@theme { --color-brand: #0f766e; }
.card { @apply rounded-xl border border-gray-200 p-4 shadow; }`,
  "shop/src/parts/Cube.tsx": `import { useEffect, useRef } from "react";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
export function Cube() {
  const canvas = useRef<HTMLCanvasElement>(null!);
  useEffect(() => {
    const renderer = new THREE.WebGLRenderer({ canvas: canvas.current });
    const camera = new THREE.PerspectiveCamera(50, 2);
    camera.position.set(2, 1, 2);
    const controls = new OrbitControls(camera, canvas.current);
    const cube = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshNormalMaterial());
    renderer.render(new THREE.Scene().add(cube), camera);
    canvas.current.dataset.drawn = renderer.info.render.triangles + " from " + controls.getDistance().toFixed(1);
  }, []);
  return <canvas ref={canvas} />;
}`,
  "shop/src/main.tsx": `import { createRoot } from "react-dom/client";
import { Bar, BarChart, ResponsiveContainer, XAxis } from "recharts";
import * as Icons from "lucide-react";
import * as d3 from "d3";
import { Cube } from "~parts/Cube";
import "./index.css";
const rows = [{ month: "May", sold: 1200 }, { month: "June", sold: 3400 }];
function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([d3.csvFormat(rows)]));
  link.download = "sales.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}
const axis = (g) => void d3.select(g).transition().call(d3.axisBottom(d3.scaleLinear([0, 70], [10, 290])));
createRoot(document.getElementById("root")!).render(<main className="grid gap-4 p-6">
  <h1 className="text-2xl font-bold text-brand">Sold {d3.format(",")(d3.sum(rows, (row) => row.sold))}</h1>
  <button className="card flex gap-2" onClick={save}><Icons.Download /> Export</button>
  <div className="card h-40"><ResponsiveContainer><BarChart data={rows}>
    <XAxis dataKey="month" /><Bar dataKey="sold" fill="var(--color-brand)" isAnimationActive={false} />
  </BarChart></ResponsiveContainer></div>
  <svg height="30"><g ref={axis} /></svg>
  <Cube />
</main>);`,
};

test("an app with four real packages runs once they are installed, and saves a file", async ({
  page,
  site,
  model,
  registry,
  context,
}, info) => {
  const app = drive(page, site, model);
  await app.start();
  await page.evaluate((url) => {
    localStorage["fumehood:npm-registry"] = localStorage["fumehood:npm-allowed"] = url;
  }, `${registry.url}/`);
  async function ask(...calls) {
    const text = `Finished ${model.requests.length}.`;
    model.script({ calls }, { text });
    await app.say("Go");
    await expect(app.chat).toContainText(text, { timeout: 60_000 });
    return lastText(model.requests.at(-1));
  }
  const writes = (files) =>
    Object.entries(files).map(([path, content]) => ({
      name: "write_file",
      input: { path, content },
    }));
  const view = page.locator(".app-view");
  const frame = view.locator("iframe").contentFrame().locator("iframe").contentFrame();
  const saved = [];
  page.on("download", (download) => saved.push(download));

  // A folder is shown by its page. What that offers unasked waits for the user.
  const eager = '<a id="a" download href="notes.txt">Notes</a><script>a.click()</script>';
  const offered = await ask(...writes({ "shop/index.html": eager, "shop/notes.txt": "Mine" }), {
    name: "preview",
    input: { path: "shop/" },
  });
  expect(offered).toContain('Downloads offered:\n"notes.txt", 4 B');
  await expect(view).toContainText("The page offers notes.txt");
  expect(saved).toEqual([]);
  await app.button("Save notes.txt").click();
  await expect.poll(() => saved.length).toBe(1);
  expect(readFileSync(await saved[0].path(), "utf8")).toBe("Mine");

  // This install changes no file.
  const { packages } = JSON.parse(readFileSync("e2e/packages/package-lock.json", "utf8"));
  const root = { dependencies: { ms: "*" } };
  const lock = { "": root, "node_modules/ms": packages["node_modules/ms"] };
  await ask(
    ...writes({
      "package.json": JSON.stringify(root),
      "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages: lock }),
      "shop/index.html": pageOf('import ms from "ms"; document.body.append(ms(60000))'),
    }),
  );
  await expect(view).toContainText('The package "ms" is not installed');
  await ask({ name: "shell", input: { command: "npm ci" } });
  await expect(frame.getByText("1m")).toBeVisible();

  await ask(...writes(DASHBOARD));
  await expect(view).toContainText('shop/src/main.tsx:2: The package "recharts" is not installed');
  await ask({ name: "shell", input: { command: "cd shop && npm install" } });
  async function check(shown) {
    await expect(shown.getByText("Sold 4,600")).toHaveCSS("color", "rgb(15, 118, 110)");
    await expect(shown.locator(".recharts-bar-rectangle path")).toHaveCount(2);
    await expect(shown.locator(".tick")).toHaveCount(15);
    await expect(shown.locator("button.card")).toHaveCSS("padding", "16px");
    await expect(shown.locator(".lucide-download")).toBeVisible();
    await expect(shown.locator("canvas")).toHaveAttribute("data-drawn", "12 from 3.0");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      shown.getByRole("button", { name: "Export" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("sales.csv");
    expect(readFileSync(await download.path(), "utf8")).toBe("month,sold\nMay,1200\nJune,3400");
  }
  await check(frame);
  await expect(view.getByLabel("Problems")).toBeHidden();

  const [whole] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Download as one HTML file").click(),
  ]);
  await whole.saveAs(info.outputPath("shop.html"));
  // One icon, of lucide's thousands.
  const html = readFileSync(info.outputPath("shop.html"), "utf8");
  expect(html.match(/esm\/icons\/[\w-]+/g)).toEqual(["esm/icons/download"]);
  await context.setOffline(true);
  await page.goto(pathToFileURL(info.outputPath("shop.html")).href);
  await check(page);
});

test("packages are found and linked as a bundler would", async ({ project, preview, registry }) => {
  await registry.publish("inner@1.0.0");
  await registry.publish("inner@2.0.0");
  await registry.publish(
    "old@1.0.0",
    { dependencies: { inner: "1" }, browser: { "./server.js": "./client.js", fs: false } },
    {
      "index.js": `var fs = require("fs"); sloppy = 010;
try { require("absent") } catch (error) { exports.code = error.code }
if (process.env.NODE_ENV === "production") require("./broken"); else exports.mode = process.env.NODE_ENV;
Object.assign(exports, { side: require("./server"), inner: require("inner"), data: require("./data").n });
exports.esm = require("./esm.mjs").default; exports.react = require("react");
exports.later = () => require("net");`,
      "server.js": 'module.exports = require("http")',
      "client.js": 'module.exports = "client"',
      "broken.js": "?",
      "data.json": '{ "n": 7 }',
      "esm.mjs": 'export default "esm"',
    },
  );
  await registry.publish(
    "new@1.0.0",
    {
      dependencies: { old: "1" },
      sideEffects: ["effect.js"],
      exports: {
        ".": { node: "./node.js", browser: { import: "./barrel.js" } },
        "./node": "./node.js",
        "./style": "./a.css",
      },
      imports: { "#count": "./count.js" },
    },
    {
      "barrel.js": `export { count, add } from "#count"; export { unused } from "./node.js";
export { effect } from "./effect.js"; export * from "old";`,
      "count.js": "export let count = 0; export const add = () => count++;",
      "effect.js":
        'const { pathname } = null ?? window.location; export const effect = console.log("at", pathname)',
      "node.js": '\nexport { readFile as unused } from "node:fs";',
      "a.css": "body { margin: 3px }",
    },
  );
  const files = {
    "a.html": pageOf(`import { count, add, mode } from "new"; import "new/style";
import old, { side } from "old"; import * as _ from "lodash"; import inner from "inner";
import { useState } from "react"; import own from "own";
add();
document.body.append([count, mode, side, old.inner, inner, old.data, old.esm, old.code, _.sum([1, 2]),
  old.react.useState === useState, (await import("old")).side, getComputedStyle(document.body).margin, own].join(" "));
old.later();`),
    "node.html": pageOf('\nimport "new/node";'),
    "hidden.html": pageOf('import "new/count.js";'),
    "hang.html": pageOf('import _ from "lodash"; _.forEach({ length: 2 ** 52 }, _.noop);'),
    "icon.jsx":
      'import * as all from "lucide-react"; export default () => ["Cat"].map((key) => React.createElement(all[key], { key }));',
  };
  const made = await project(files);
  await made.ok("npm install new old inner lodash lucide-react");
  await made.ok(
    `mkdir node_modules/own && cd node_modules/own && echo 'export default "mine"' > m.js`,
  );
  await made.ok(`echo '{ "main": "absent.js", "module": "m.js" }' > package.json`);

  const output = await preview(made, "a.html");
  expect(output).toContain(
    "1 development client inner@1.0.0 inner@2.0.0 7 esm MODULE_NOT_FOUND 3 true client 3px mine",
  );
  expect(output).toMatch(/a.html:7: Uncaught .*node_modules\/old\/index.js:6: "net" needs Node/);
  expect(output).toMatch(/Console:\nat \/$/);
  expect(await preview(made, "node.html")).toMatch(
    /^FAILED\nnode.html:2: .*node_modules\/new\/node.js:2: "node:fs" needs Node/,
  );
  expect(await preview(made, "hidden.html")).toContain('"new" has no "new/count.js"');
  expect(await preview(made, "icon.jsx")).toMatch(/No errors.*Pictures:/s);
  expect(await preview(made, "hang.html")).toContain("did not respond for 6 s");
});

test("Tailwind needs no install, in any of the ways that it is written", async ({
  project,
  preview,
  library,
}) => {
  const made = await project({
    "cdn.html": `<script src="https://cdn.tailwindcss.com?plugins=forms"></script>
<script>tailwind.config = { theme: { extend: { colors: { brand: "#010203" } } } }</script>
<style>* { padding: 0 }</style><style type="text/tailwindcss">h1 { @apply text-brand }</style>
<h1 id="a" class="p-4 rounded-sm border">Hi</h1><p id="b" class="bg-black bg-opacity-50"></p>
<script>a.classList.add("m" + "-" + 2)</script>
${logStyles([
  ["a", "color", "padding", "margin", "borderRadius", "borderColor"],
  ["b", "backgroundColor"],
])}`,
    "four.html": `<script src="https://cdn.invalid/npm/@tailwindcss/browser@4"></script>
<style type="text/tailwindcss">@theme { --spacing: 1px }</style><p id="a" class="p-4">Hi</p>
${logStyles([["a", "padding"]])}`,
    "old/index.html": `<link rel="stylesheet" href="css/all.css"><link rel="stylesheet" href="css/more.css">
<h1 id="a" class="wide">Hi</h1>${logStyles([["a", "color", "fontSize", "width"]])}`,
    "old/css/all.css": '@import "./start.css";\n@layer base { h1 { @apply text-2xl } }',
    "old/css/start.css": "@tailwind base;\n@tailwind components;\n@tailwind utilities;",
    "old/css/more.css": "h1 { @apply text-brand }",
    "old/tailwind.config.js": `globalThis.configRan = true;
module.exports = { content: ["./*.html"], corePlugins: { float: false },
  theme: { extend: { colors: require("./colors.json") } },
  plugins: [({ addUtilities }) => addUtilities({ ".wide": { width: "77px" } })] };`,
    "old/colors.json": '{ "brand": "#040506" }',
  });
  const cdn = await preview(made, "cdn.html");
  expect(cdn).toContain("a rgb(1, 2, 3) 16px 8px 2px rgb(229, 231, 235)");
  expect(cdn).toContain("b color(srgb 0 0 0 / 0.5)");
  expect(cdn).toMatch(
    /^Page.*\n\nProblems:\ncdn.html:1: Warning: .*plugins.*forms.*\n.*Tailwind 3.*\n\nVisible/,
  );
  expect(await preview(made, "four.html")).toMatch(/No errors.*a 4px/s);
  expect(await preview(made, "old")).toMatch(
    /corePlugins is not honoured.*a rgb\(4, 5, 6\) 24px 77px/s,
  );
  expect(await library.evaluate(() => globalThis.configRan)).toBeUndefined();
});

test("a click shows a real chart's tooltip, and its measuring text is not read", async ({
  project,
  preview,
}) => {
  const made = await project({
    "app.jsx": `import { Bar, BarChart, Tooltip, XAxis } from "recharts";
export default () => <BarChart width={400} height={200} data={[{ month: "May", sold: 1234 }]}>
  <XAxis dataKey="month" /><Tooltip /><Bar dataKey="sold" isAnimationActive={false} />
</BarChart>`,
  });
  await made.ok("npm install recharts");
  expect((await preview(made, "app.jsx")).split("Visible text")[1]).toMatch(/^:\nMay(\n\n|$)/);
  const actions = [{ click: ".recharts-bar-rectangle path" }];
  expect(await preview(made, "app.jsx", actions)).toContain("sold : 1234");
});

test("a page that has Tailwind's classes and does not load it is told so", async ({
  project,
  preview,
}) => {
  const made = await project({
    "app.jsx": 'export default () => <p className="text-3xl bg-sky-600">Hi</p>',
    "built.html": '<style>.text-3xl { font-size: 2em }</style><p class="text-3xl bg-sky-600">Hi',
  });
  expect(await preview(made, "app.jsx")).toContain("such as text-3xl, but does not load Tailwind");
  expect(await preview(made, "built.html")).not.toContain("Tailwind");
});

test("a page for Tailwind 3 has that version's styles, and a warning", async ({
  project,
  preview,
}) => {
  const read = (name) => readFileSync(new URL(`tailwind-3/${name}`, import.meta.url), "utf8");
  const made = await project({ "index.html": read("index.html"), "input.css": read("input.css") });
  const result = await preview(made, "index.html");
  expect(result).toMatch(
    /Problems:\ninput.css:1: Warning: .*Tailwind 3.*version 4.*gradients.*\n\n/,
  );
  // What the page logs with the sheet that tailwindcss 3.4 builds, in a window 1024 wide.
  expect(result.match(/\d+ [^|\n]*\|.*/g)).toEqual(read("expected.txt").trim().split("\n"));
});

test("a later preview does not wait for its worker to be registered again", async ({
  library,
  project,
  preview,
}) => {
  const page = await project({ "index.html": "<p>Here" });
  await preview(page, "index.html");
  await library.evaluate(() => {
    navigator.serviceWorker.register = () => new Promise(() => {});
  });
  expect(await preview(page, "index.html")).toContain("Here");
});
