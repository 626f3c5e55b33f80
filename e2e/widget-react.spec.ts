// The React wrapper, under StrictMode and the page's own development build of React.
import { resolve } from "node:path";
import React from "react";
import ReactDOM from "react-dom";
import { build } from "rolldown";
import { transform } from "sucrase";
import { test as base, expect, storedUnder } from "./support/host-page";
import { documented } from "./support/manual.js";
import { call, gate, lastText } from "./support/model-server.js";

const echo = (body) => ({ text: `Got: ${lastText(body)}` });

const asModule = (global, module) =>
  `data:text/javascript,export const { ${Object.keys(module).join()} } = ${global}`;
const imports = { react: asModule("React", React), "react-dom": asModule("ReactDOM", ReactDOM) };

let pageReact: string;
base.beforeAll(async () => {
  const entry = resolve("page-react.js");
  const source = `window.React = require("react"); window.ReactDOM = require("react-dom");
    window.createRoot = require("react-dom/client").createRoot;`;
  const { output } = await build({
    input: entry,
    write: false,
    plugins: [
      {
        name: "entry",
        resolveId: (id) => (id === entry ? id : null),
        load: (id) => (id === entry ? source : null),
      },
    ],
    output: { format: "iife" },
  });
  pageReact = output[0].code;
});

/** The page has `h`, `show(Component)`, and `Agent`, which knows the model and has the ref `agent`. */
const test = base.extend({
  host: async ({ host, page, site, model }, use) => {
    await host.serve(`<script type="importmap">${JSON.stringify({ imports })}</script><div></div>`);
    await page.addScriptTag({ content: pageReact });
    await page.evaluate(
      async ([url, baseURL]) => {
        const { FumehoodAgent } = await import(url);
        const root = createRoot(document.querySelector("div"));
        window.h = React.createElement;
        window.agent = React.createRef();
        window.Agent = (props) => h(FumehoodAgent, { baseURL, model: "m", ref: agent, ...props });
        window.show = (App) => root.render(h(React.StrictMode, null, App && h(App)));
      },
      [`${site.url}/lib/react.js`, model.options.baseURL],
    );
    await use(host);
  },
});

test("a turn outlasts renders with inline props, and uses the latest of them", async ({
  host,
  page,
  model,
}) => {
  await page.evaluate(() => {
    window.heard = [];
    show(() => {
      const [count, setCount] = React.useState(0);
      const tool = { name: "count", description: "", parameters: {}, run: () => count };
      return h(
        "div",
        null,
        h("button", { onClick: () => setCount(count + 1) }, "Add one"),
        h(Agent, {
          files: { "a.bin": new Uint8Array([1]) },
          labels: { title: `Count ${count}` },
          options: { tools: [tool], onApproval: async () => count > 0 },
          onTurnStart: () => heard.push(`start ${count}`),
          onTurnEnd: ({ status }) => heard.push(`${status} ${count}`),
        }),
      );
    });
  });
  const paused = gate();
  model.script({ ...call("count"), text: "Let me see", hold: paused.hold }, echo);
  await host.say("Go");
  await expect(host.chat).toContainText("Let");
  await host.box.fill("Typed");
  await host.button("Add one").dblclick();
  await expect(page.getByRole("heading", { name: "Count 2" })).toBeVisible();
  paused.release();
  await expect(host.chat).toContainText("Got: 2");
  await expect.poll(() => page.evaluate(() => heard)).toEqual(["start 0", "done 2"]);
  await expect(host.box).toHaveValue("Typed");
  await expect(host.button("Earlier conversations")).toBeHidden();
  expect(host.logged).toEqual([]);
});

test("a renderer has the page's context, keeps its state and hears its keys", async ({
  host,
  page,
  model,
}) => {
  await page.evaluate(() => {
    const Keys = React.createContext();
    const Card = ({ output, onKeyDown }) =>
      h("label", null, `${output} after ${React.use(Keys)} keys`, h("input", { onKeyDown }));
    const tool = { description: "", parameters: {}, needsApproval: false, run: () => "Card" };
    show(() => {
      const [keys, setKeys] = React.useState(0);
      const agent = h(Agent, {
        options: { tools: ["card", "broken"].map((name) => ({ ...tool, name })) },
        renderers: {
          card: ({ output }) => h(Card, { output, onKeyDown: () => setKeys(keys + 1) }),
          broken: () => JSON.parse("{"),
        },
      });
      return h(Keys, { value: keys }, agent);
    });
  });
  model.script(call("broken"), call("card"), { text: "Shown." });
  await host.say("Go");
  await expect(host.chat).toContainText("Shown.");
  await page.getByLabel("Card after").pressSequentially("ab");
  await expect(page.getByLabel("Card after 2 keys")).toHaveValue("ab");
  await host.button("New conversation").click();
  await expect(page.locator("fumehood-agent > [slot]")).toHaveCount(0);
});

test("a mistake is named even while the page keeps rendering", async ({ host, page }) => {
  await page.evaluate(() => {
    const App = () => h(Agent, { model: "", options: {} });
    setInterval(show, 100, App);
  });
  await expect(page.getByRole("alert")).toContainText("The model has no name");
  expect(host.logged).toHaveLength(1);
});

test("signing out and unmounting at once leaves no data, turn or worker", async ({
  host,
  page,
  model,
}) => {
  await page.evaluate(() =>
    show(() => h(Agent, { storageKey: "ann", workbench: true, files: { "ann.txt": "Ann's" } })),
  );
  model.script(call("run_js", { code: "for (;;);" }));
  await host.say("Spin");
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  await host.box.fill("A draft");
  await page.evaluate(() => {
    const erased = agent.current.erase();
    ReactDOM.flushSync(show);
    return erased;
  });
  await expect.poll(() => page.workers()).toEqual([]);
  expect(await storedUnder(page, "ann")).toEqual([]);
  expect(host.logged).toEqual([]);
});

test("the manual's snippet runs", async ({ host, page, site, model }) => {
  const [jsx] = documented("docs/embedding.md", "jsx");
  const { code } = transform(jsx, { transforms: ["jsx"], production: true });
  await page.evaluate(
    async (source) => {
      const { Help } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
      const run = () => "ok";
      const tools = [
        { name: "refund", description: "", parameters: {}, needsApproval: false, run },
      ];
      show(() => h(Help, { tools, onDone: ({ text }) => (window.answer = text) }));
    },
    code
      .replace("fumehood/react", `${site.url}/lib/react.js`)
      .replace("/api/model", model.options.baseURL),
  );
  model.script(call("refund", { order: "7" }), echo);
  await host.say("Refund it");
  await expect(page.getByText("Refunded 7")).toBeVisible();
  await expect.poll(() => page.evaluate(() => window.answer)).toBe("Got: ok");
});

test("a launcher follows the prop open, and tells of the visitor's clicks", async ({
  host,
  page,
}) => {
  await page.evaluate(() =>
    show(() => {
      const [open, setOpen] = React.useState(true);
      return [
        h("button", { key: "help", onClick: () => setOpen(true) }, "Help"),
        h(Agent, { key: "agent", launcher: true, open, onOpenChange: (it) => setOpen(it.open) }),
      ];
    }),
  );
  for (let round = 0; round < 2; round++) {
    await host.button("Close").click();
    await expect(host.box).toBeHidden();
    await host.button("Help").click();
    await expect(host.box).toBeVisible();
  }
});
