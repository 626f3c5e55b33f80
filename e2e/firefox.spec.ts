// The built app, widget and lab in a second browser. The model is scripted, and its code really runs.

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { lacking } from "../scripts/extras.js";
import { DEEP_RUNS } from "./support/depth.js";
import { expect, test } from "./support/firefox";
import { call, lastText } from "./support/model-server.js";
import { openWithPython, startNotebook } from "./support/notebook";
import { startPythonIndex } from "./support/python-index.js";
import { expectIsolation, expectStops, LIMITS, RUNAWAYS } from "./support/python-promises.js";
import { listen } from "./support/site.js";
import { leavingPages, listenForConnections, webRtcPages } from "./support/web-rtc.js";

// In turn, so that one launch serves them all.
test.skip(...lacking("Firefox"));

test.describe.configure({ mode: "default", timeout: 180_000 });

const CHAT = '[aria-label="Chat"]';
const echo = (body) => ({ text: `Got ${lastText(body).split("\n")[0]}` });
const run = (code) => call("run_js", { code });

test("a CSV is analysed and charted, and files and variables outlast a reload and a fork", async ({
  tab,
}, testInfo) => {
  const { page, site, model } = tab;
  await page.goto(`${site.url}/app/`);
  await tab.click("Model settings");
  await tab.type("Base URL", model.options.baseURL);
  await tab.type("Model", model.options.name);
  await tab.click("Save");
  const csv = testInfo.outputPath("sales.csv");
  writeFileSync(csv, "region;amount\nNorth;10,5\nSouth;5\nNorth;31,5\n");
  await (await page.waitForSelector('input[aria-label="Add files"]')).uploadFile(csv);
  await tab.textOf("main").toContain("sales.csv");

  const chart = {
    title: "Sales",
    data: { url: "sales.csv" },
    mark: "bar",
    encoding: { x: { field: "region" }, y: { field: "amount", aggregate: "sum" } },
  };
  model.script(
    run(`import { readTable } from "fumehood:data";
      let total = (await readTable("sales.csv")).reduce((sum, { amount }) => sum + amount, 0);
      fs.writeFileSync("sales.vl.json", ${JSON.stringify(JSON.stringify(chart))});
      console.log(total);`),
    echo,
  );
  await tab.say("Add it up");
  async function expectAnswer() {
    await tab.textOf(CHAT).toContain("Got 47");
    const picture = await page.waitForSelector(`${CHAT} img[alt^="Chart: Sales"]`);
    await page.waitForFunction(({ naturalWidth }) => naturalWidth > 0, {}, picture);
  }
  await expectAnswer();

  await page.reload();
  await expectAnswer();
  model.script(run('fs.writeFileSync("later.txt", ""); console.log(++total)'), echo);
  await tab.say("One more");
  await tab.textOf(CHAT).toContain("Got 48");

  await page.locator('.point-actions button[aria-label="Fork from here"]').click();
  await tab.textOf(CHAT).toContain("Forked here");
  await tab.textOf(CHAT).not.toContain("Got 48");
  model.script(run('console.log(total, fs.readdirSync(".").join())'), echo);
  await tab.say("And here?");
  await tab.textOf(CHAT).toContain("Got 47 sales.csv,sales.vl.json");
});

test("the widget runs code and a host tool on another site", async ({ tab }) => {
  const { page, site, model } = tab;
  const host = await listen((_, response) =>
    response.setHeader("content-type", "text/html").end(`<!doctype html><title>Shop</title>
      <fumehood-agent id="agent" base-url="${model.options.baseURL}" model="scripted"></fumehood-agent>
      <script>agent.options = { tools: [{ name: "price", description: "", parameters: {}, run: () => 7 }] }</script>
      <script type="module" src="${site.url}/lib/widget.js"></script>`),
  );
  await page.goto(host.url);
  model.script(run("console.log(6 * await host.price({}))"), echo);
  await tab.say("Six of them");
  await tab.click("Allow once");
  await tab.textOf(`fumehood-agent >>> ${CHAT}`).toContain("Got 42");
  host.close();
});

test("a preview's faults name their files, and an endless loop is stopped", async ({ tab }) => {
  const { page, site, model } = tab;
  const script = (code) => `<script type="module">\n${code}</script>`;
  const files = {
    "json.html": script('import "./a.json";'),
    "a.json": '{\n\n"a" 1}',
    "export.html": script('import { c } from "./b.js";'),
    "b.js": "",
    "loop.html": script("for (;;);"),
    "package.html": script('import { spin } from "spin"; spin();'),
    "node_modules/spin/package.json": "{}",
    "node_modules/spin/index.js": "exports.spin = () => { for (;;); }",
  };
  const pages = Object.keys(files).filter((path) => path.endsWith(".html"));
  model.script(...pages.map((path) => call("preview", { path })), { text: "Done" });
  await page.goto(site.url);
  await page.evaluate(
    async (model, files) => {
      const { openPlayground } = await import(`${location.origin}/lib/index.js`);
      await (await (await openPlayground({ model })).create({ files })).send("Go");
    },
    model.options,
    files,
  );
  expect(model.requests.slice(1).map(lastText)).toEqual([
    expect.stringContaining("a.json:3: Not JSON"),
    expect.stringContaining("'b.js' doesn't provide an export named: 'c'"),
    expect.stringContaining("loop.html:2: Uncaught RangeError: This loop kept the page busy"),
    expect.stringContaining("package.html:2: Uncaught RangeError: This loop kept the page busy"),
  ]);
});

test("no preview reaches a listener, over WebRTC or by leaving", async ({ tab }) => {
  test.slow();
  const { page, site, model } = tab;
  const listener = await listenForConnections();
  const { code, pages } = webRtcPages(listener.port);
  const all = Object.values({ ...pages, ...leavingPages(listener.port) });
  const files = Object.fromEntries(all.map((html, n) => [`${n}.html`, html]));
  const calls = Object.keys(files).map((path) =>
    call("preview", { path, actions: [{ wait: 150 }] }),
  );
  model.script(...calls, { text: "Done" });
  await page.goto(site.url);
  await page.evaluate(
    async (model, files) => {
      const { openPlayground } = await import(`${location.origin}/lib/index.js`);
      await (await (await openPlayground({ model })).create({ files })).send("Go");
    },
    model.options,
    files,
  );
  expect(model.requests).toHaveLength(calls.length + 1);
  expect(lastText(model.requests[1])).toContain("Blocked web request: a WebRTC connection");
  expect(listener.connections).toBe(0);
  await page.evaluate(code);
  await expect.poll(() => listener.connections).toBeGreaterThan(0);
  listener.close();
});

test("the matrix agrees with what the server received, and frames can freeze the page", async ({
  tab,
}) => {
  test.slow();
  const { page, site } = tab;
  const askers = [];
  site.server.on("request", ({ url }) =>
    askers.push(new URL(url, site.url).searchParams.get("runner")),
  );
  await page.goto(`${site.url}/app/lab/`);
  await tab.click("Measure");
  await page.waitForSelector("::-p-text(Measured in)", { timeout: 150_000 });
  await tab.click("Measure Python");
  await page.waitForSelector("progress");
  await page.waitForSelector("::-p-text(Measured in)", { timeout: 150_000 });
  const matrix = await page.$eval("table", ({ tBodies: [body] }) =>
    [...body.rows].map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
  const [O, B, N] = ["open", "blocked", "not run"];
  // Page, secret, request, freeze, Stop, memory, files.
  expect(matrix).toEqual([
    ["Page", O, O, O, O, O, O, O],
    ["Worker", B, O, O, B, B, O, O],
    ["Frame", B, B, O, O, B, O, B],
    ["Strict frame", B, B, B, O, B, O, B],
    ["QuickJS", B, B, B, B, B, B, B],
    ["QuickJS with host tool", O, O, O, B, B, B, O],
    ["WebContainer", N, N, N, N, N, N, N],
    ["Python in a plain worker", B, O, O, B, B, O, O],
    ["Python as we run it", B, B, B, B, B, B, B],
  ]);
  expect(askers.filter(Boolean)).toEqual([
    ...matrix.flatMap((row) => (row[3] === O ? row[0] : [])),
    "Python on the page",
  ]);
});

test("calls go as deep as in Node, and an overflow loses nothing", async ({ tab }) => {
  await tab.page.goto(tab.site.url);
  const outputs = await tab.page.evaluate(
    async (runs) => {
      const sandbox = await (await import(`${location.origin}/lib/index.js`)).quickjs().create();
      const results = await Promise.all(runs.map((code) => sandbox.run({ code })));
      return results.map(({ stdout, stderr }) => stdout + stderr);
    },
    DEEP_RUNS.map(([code]) => code),
  );
  expect(outputs).toEqual(DEEP_RUNS.map(([, output]) => expect.stringMatching(output)));
});

test("the workbench shows a PDF and a Word file", async ({ tab }) => {
  const { page, site } = tab;
  await page.goto(`${site.url}/app/`);
  for (const name of ["form.pdf", "lease.docx"]) {
    const input = await page.waitForSelector('input[aria-label="Add files"]');
    await input.uploadFile(resolve("e2e/fixtures/documents", name));
    await page.locator(`[aria-label="Files"] li button::-p-text(${name})`).click();
    await page.waitForFunction(
      (name) => document.querySelector(`.document-view[aria-label="${name}"] img`)?.naturalWidth,
      {},
      name,
    );
  }
  await tab.textOf(".document-view").toContain("Without the cellar.");
});

test("a reply shows maths and a diagram", async ({ tab }) => {
  const { page, site, model } = tab;
  await page.goto(site.url);
  await page.evaluate((model) => {
    localStorage["fumehood:settings"] = JSON.stringify({ model });
  }, model.options);
  await page.goto(`${site.url}/app/`);
  model.script({ text: "$x^2$\n\n```mermaid\nflowchart LR\n  Order --> Ship\n```" });
  await tab.say("Draw");
  await tab.textOf("math msup").toBe("x2");
  await page.waitForFunction(() => document.querySelector(".diagram img")?.naturalWidth);
});

test("Python is isolated, keeps its limits, and forks with numpy", async ({ tab }) => {
  test.skip(...lacking("wheels"));
  const { page, site, model } = tab;
  const index = await startPythonIndex();
  await page.goto(site.url);
  const options = { model: model.options, packages: { python: index.url } };
  await openWithPython(page, { ...options, limits: { ...LIMITS, timeMs: 30_000 } });
  await expectIsolation(await startNotebook(page, model), page);
  for (const text of tab.errors.splice(0))
    expect(text).toMatch(/^Content-Security-Policy|can’t establish a connection|content blocked/);
  const notebook = await startNotebook(page, model);
  await expectStops(notebook, [RUNAWAYS.memory, RUNAWAYS.buffers]);
  await notebook.cell("import numpy\narray = numpy.arange(4)");
  expect(await (await notebook.fork()).cell("int(array.sum())")).toBe("6");
  index.close();
});
