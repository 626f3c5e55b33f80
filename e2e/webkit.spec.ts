// The built app and widget in Safari's engine. The model is scripted, and its code really runs.

import { writeFileSync } from "node:fs";
import { lacking } from "../scripts/extras.js";
import { call, lastText } from "./support/model-server.js";
import { listen } from "./support/site.js";
import { expect, test } from "./support/webkit";

test.skip(...lacking("WebKit"));

// In turn, so that one launch serves them all.
test.describe.configure({ mode: "default" });

const CHAT = '[aria-label="Chat"]';
const echo = (body) => ({ text: `Got ${lastText(body).split("\n")[0]}` });
const run = (code) => call("run_js", { code });

async function openApp(tab) {
  await tab.goto(tab.site.url);
  await tab.evaluate((model) => {
    localStorage["fumehood:settings"] = JSON.stringify({ model });
  }, tab.model.options);
  await tab.goto(`${tab.site.url}/app/`);
}

test("a CSV is analysed and charted, and files and variables outlast a reload and a fork", async ({
  tab,
}, testInfo) => {
  const { model } = tab;
  await openApp(tab);
  const csv = testInfo.outputPath("sales.csv");
  writeFileSync(csv, "region;amount\nNorth;10,5\nSouth;5\nNorth;31,5\n");
  await tab.upload(csv);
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
    await tab.waitFor(() => document.querySelector('img[alt^="Chart: Sales"]')?.naturalWidth);
  }
  await expectAnswer();
  await tab.evaluate(() => document.querySelector('[aria-label="Files"] li button').click());
  await tab.textOf(".workbench").toMatch(/region.*amount.*North.*South/);

  await tab.reload();
  await expectAnswer();
  model.script(run('fs.writeFileSync("later.txt", ""); console.log(++total)'), echo);
  await tab.say("One more");
  await tab.textOf(CHAT).toContain("Got 48");

  await tab.click("Fork from here");
  await tab.textOf(CHAT).toContain("Forked here");
  await tab.textOf(CHAT).not.toContain("Got 48");
  model.script(run('console.log(total, fs.readdirSync(".").join())'), echo);
  await tab.say("And here?");
  await tab.textOf(CHAT).toContain("Got 47 sales.csv,sales.vl.json");

  await tab.click("Stored in this browser, which may clear it");
  await tab.textOf("dialog").toContain("2 conversations");
  await tab.textOf("dialog").toContain("Safari clears a site after a week without a visit");
});

test("the widget runs code and a host tool on another site, inline and as a launcher", async ({
  tab,
}) => {
  const { site, model } = tab;
  const host = await listen((_, response) =>
    response.setHeader("content-type", "text/html").end(`<!doctype html><title>Shop</title>
      <div style="display: flex; transform: translateX(8px); width: 600px; overflow: hidden">
        <fumehood-agent id="agent" base-url="${model.options.baseURL}" model="scripted"
          style="--fumehood-accent: #ffe066"></fumehood-agent>
      </div>
      <script>agent.options = { tools: [{ name: "price", description: "", parameters: {}, run: () => 7 }] }</script>
      <script type="module" src="${site.url}/lib/widget.js"></script>`),
  );
  await tab.goto(host.url);
  model.script(run("console.log(6 * await host.price({}))"), echo);
  await tab.say("Six of them");
  await tab.click("Allow once");
  await tab.textOf(CHAT).toContain("Got 42");

  await tab.evaluate(() => agent.setAttribute("launcher", ""));
  await tab.waitFor(() => agent.shadowRoot.querySelector(".widget:popover-open") !== null);
  await tab.click("Assistant");
  model.script({ text: "In the corner" });
  await tab.say("Where are you?");
  await tab.textOf(CHAT).toContain("In the corner");
  const launcher = await tab.evaluate(() => {
    const button = agent.shadowRoot.querySelector(".launcher");
    const { right, bottom } = button.getBoundingClientRect();
    return [innerWidth - right, innerHeight - bottom, getComputedStyle(button).color];
  });
  expect(launcher).toEqual([20, 20, "lch(0 0 0)"]);
  host.close();
});

test("a preview waits for the user, as WebKit cannot seal it, and then works", async ({ tab }) => {
  const { model } = tab;
  await openApp(tab);
  const content = `<script type="module">import { n } from "./n.ts"; console.error("Ran " + n)</script>`;
  model.script(
    call("write_file", { path: "n.ts", content: "export const n: number = 7" }),
    call("write_file", { path: "index.html", content }),
    call("preview", { path: "index.html" }),
    echo,
  );
  await tab.say("Make a page");
  await tab.textOf(CHAT).toContain("so the page was not run");
  await tab.click("View");
  await tab.click("Run this page");
  await tab.textOf(".app-view").toContain("Ran 7");
});

test("fetch, SQLite, a lost rejection, an overflow and bad JSON", async ({ tab }) => {
  const { site, model } = tab;
  await tab.goto(site.url);
  const files = {
    "a.json": '{\n\n"a" 1}',
    "a.html": '<script type="module">import "./a.json"</script>',
  };
  const steps = [
    [run(`(await host.fetch({ url: "${site.url}/" })).body`), /<title>Host page/],
    [
      run(`import { DatabaseSync } from "node:sqlite";
        new DatabaseSync("a.db").prepare("select 6 * 7 as n").get().n`),
      /^42/,
    ],
    [run('const kept = 5; void Promise.reject(new Error("Lost"))'), /Error: Lost/],
    ...["f()", "[0].forEach(() => f())", "[0, 1].sort(f)"].map((inner) => [
      run(`(function f() { ${inner} })()`),
      /RangeError: Maximum call stack .* rewrite it as a loop/,
    ]),
    [run("(function sum(n) { return n ? n + sum(n - 1) : kept })(400)"), /^80205/],
    [call("preview", { path: "a.html" }), /^a\.json: Not JSON/],
  ];
  model.script(...steps.map(([step]) => step), { text: "Done" });
  await tab.evaluate(
    async (model, files) => {
      const { openPlayground, webFetch } = await import(`${location.origin}/lib/index.js`);
      const tools = [webFetch({ origins: [location.origin] })];
      const playground = await openPlayground({ model, tools, onApproval: () => true });
      await (await playground.create({ files })).send("Go");
    },
    model.options,
    files,
  );
  expect(model.requests.slice(1).map(lastText)).toEqual(
    steps.map(([, result]) => expect.stringMatching(result)),
  );
});
