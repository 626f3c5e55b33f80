// The built package in Node: each kind of worker and wasm, the limits, and what is refused.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { test as base, expect } from "@playwright/test";
import { browserModel, openPlayground, quickjs, webcontainer } from "fumehood";
import { documented } from "./support/manual.js";
import { call, lastText, startModel } from "./support/model-server.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.close();
  },
  playground: async ({ model }, use) => {
    const playground = await openPlayground({ model: model.options });
    await use(playground);
    await playground.close();
  },
});

const SALES = "region,amount\nNorth,2\nSouth,3\nNorth,5\n";
const PROCESSOR = `
  export const initialState = 0;
  export const reduce = (count, event) => count + (event.type === "tool_result");
  export function afterAppend({ state, event, append }) {
    if (event.type === "tool_result") append({ type: "custom", name: "results", data: state });
  }`;
const chart = (mark) =>
  JSON.stringify({
    data: { url: "sales.csv" },
    mark,
    encoding: { x: { field: "region" }, y: { field: "amount", type: "quantitative" } },
  });

test("every tool that needs a worker works, and the archive comes back", async ({
  model,
  playground,
}) => {
  const files = {
    "sales.csv": Buffer.from(SALES),
    "budget.xlsx": readFileSync("e2e/fixtures/tables/budget.xlsx"),
  };
  const conversation = await playground.create({ files });
  const steps = [
    [call("run_js", { code: "const kept = 6 * 7; console.log(kept)" }), /42/],
    [
      call("run_js", {
        code: 'const { readTable } = await import("fumehood:data"); console.log(kept + (await readTable("sales.csv")).length)',
      }),
      /45/,
    ],
    [call("shell", { command: `echo '{"a":[1,2]}' | jq '.a | add + 100'` }), /103/],
    [call("read_table", { path: "sales.csv" }), /3 rows/],
    [call("read_table", { path: "budget.xlsx" }), /\d+ rows/],
    [call("search_files", { pattern: "^South" }), /sales.csv:3: South,3/],
    [call("write_file", { path: "a.vl.json", content: chart("bar") }), /^(?!.*(not|error))/is],
    [call("write_file", { path: "b.vl.json", content: chart("pie") }), /There is no mark "pie"/],
    [call("preview", { path: "index.html" }), /preview needs a browser/],
  ];
  model.script(...steps.map(([step]) => step), { text: "Done." });
  expect(await conversation.send("Go")).toMatchObject({ status: "done" });
  for (const [index, [, told]] of steps.entries())
    expect.soft(lastText(model.requests[index + 1])).toMatch(told);

  const copy = await playground.import(Buffer.from(await conversation.export()));
  expect(await copy.files.readText("sales.csv")).toBe(SALES);
});

test("a small model can query a table", async ({ model, playground }) => {
  const conversation = await playground.create({ files: { "sales.csv": SALES } });
  await conversation.configure({ model: { ...model.options, small: true } });
  model.script(call("query_table", { sql: "select sum(amount) * 11 from sales" }), { text: "Ok." });
  await conversation.send("Go");
  expect(lastText(model.requests[1])).toMatch(/110/);
});

test("memory takes the text of a PDF", async ({ playground }) => {
  const pdf = `%PDF-1.4
    1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
    2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
    3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R
      /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
    4 0 obj <</Length 46>> stream\nBT /F 12 Tf 10 50 Td (Parking is free.) Tj ET\nendstream endobj
    trailer <</Root 1 0 R>>`;
  const { documents } = playground.memory;
  await documents.add("rules.pdf", Buffer.from(pdf));
  expect(await documents.search("parking")).toMatchObject([{ text: "# Page 1\nParking is free." }]);
});

test("a goal is checked, and a processor runs", async ({ model, playground }) => {
  const conversation = await playground.create();
  await conversation.installProcessor({
    name: "count",
    source: PROCESSOR,
  });
  model.script(call("write_file", { path: "done.txt", content: "yes" }), { text: "Written." });
  const outcome = await conversation.pursue({
    objective: "Write done.txt",
    checkCommand: "cat done.txt",
  });
  expect(outcome).toMatchObject({ status: "done" });
  await expect
    .poll(async () => (await conversation.events()).some(({ type }) => type === "custom"))
    .toBe(true);
});

test("QuickJS's limits hold, and Stop stops", async () => {
  const sandbox = await quickjs({
    timeMs: 3000,
    memoryBytes: 32 << 20,
    outputBytes: 1000,
  }).create();
  const stoppedBy = async (code, options) => (await sandbox.run({ code }, options)).stoppedBy;
  expect(await stoppedBy("const all = []; for (;;) all.push(new Uint8Array(1e6));")).toBe("memory");
  expect(await stoppedBy('for (;;) console.log("more");')).toBe("output");
  expect(await stoppedBy("for (;;);", { signal: AbortSignal.timeout(200) })).toBe("abort");
  expect(await stoppedBy("for (;;);")).toBe("time");
  expect((await sandbox.run({ code: "(function deeper() { deeper(); })()" })).stderr).toMatch(
    /stack/i,
  );
  await sandbox.delete();
});

test("what needs a browser is refused by name", async ({ model }) => {
  const inTab = browserModel({ source: `${model.url}/model.gguf` });
  const refused = {
    storageKey: { storageKey: "mine" },
    searchByMeaning: { searchByMeaning: { baseURL: model.url } },
    "webcontainer()": { sandboxes: [quickjs(), webcontainer()] },
    "browserModel()": { model: inTab },
  };
  for (const [name, options] of Object.entries(refused))
    await expect(openPlayground({ model: model.options, ...options })).rejects.toThrow(
      `${name} needs a browser`,
    );
  await expect(webcontainer().create()).rejects.toThrow("webcontainer() needs a browser");
  await expect(inTab.load()).rejects.toThrow("browserModel() needs a browser");
});

test("the manual's script ends by itself, silently, with an idle worker left", async ({
  model,
}) => {
  model.script(call("shell", { command: "cat sales.csv" }), { text: "Done." });
  const [example] = documented("docs/command.md", "js");
  const script = `
    import { quickjs } from "fumehood";
    await (await quickjs().create()).run({ code: "1" });
    ${example.replace("http://localhost:11434/v1", model.options.baseURL)}
    setTimeout(() => process.exit(9), 3000).unref();`;
  const printed = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", script],
    { env: {} },
  );
  expect(printed).toEqual({ stdout: "Done.\n", stderr: "" });
});

async function amongSandboxes() {
  const started = [];
  const sandboxes = ["first", "closed", "open"].map((name) => ({
    ...quickjs(),
    name,
    network: name === "open",
    create: (options) => started.push(name) && quickjs().create(options),
  }));
  const model = { baseURL: "http://127.0.0.1:9/v1", name: "unused" };
  const playground = await openPlayground({ model, sandboxes });
  const use = (conversation) =>
    conversation.shell.run("true", { signal: new AbortController().signal, onOutput() {} });
  return { playground, use, started };
}

test("an archive cannot choose a sandbox with a network, also for a fork", async () => {
  const { playground, use, started } = await amongSandboxes();
  const copyOf = async (sandbox) =>
    playground.import(await (await playground.create({ sandbox })).export());

  await use(await copyOf("closed"));
  const copy = await copyOf("open");
  await use(copy);
  await use(await copy.fork({ at: 1 }));
  await copy.configure({ sandbox: "open" });
  await use(copy);
  await playground.close();
  expect(started).toEqual(["closed", "first", "first", "open"]);
});

test("nor can a backup, which still adds nothing twice", async () => {
  const [there, here] = [await amongSandboxes(), await amongSandboxes()];
  const parent = await there.playground.create({ sandbox: "open" });
  await parent.files.write("a.txt", "a");
  await parent.fork();
  await there.playground.delete(parent.id);
  await (await there.playground.create({ sandbox: "open" })).files.write("b.txt", "b");
  const backup = await there.playground.backup();

  for (const { id } of await here.playground.restore(backup)) {
    const restored = await here.playground.open(id);
    await here.use(restored);
    await here.use(await restored.fork({ at: 1 }));
  }
  expect(here.started).toEqual(["first", "first", "first", "first"]);
  for (const { playground } of [there, here]) {
    expect(await playground.restore(backup)).toEqual([]);
    await playground.close();
  }
});

test("moving to another sandbox does not make a restored copy the newer one", async () => {
  const { playground: first } = await amongSandboxes();
  const conversation = await first.create({ sandbox: "open" });
  const old = await first.backup();
  await conversation.files.write("a.txt", "a");
  const recent = await first.backup();

  const { playground: second } = await amongSandboxes();
  await second.restore(recent);
  expect(await first.restore(await second.backup())).toEqual([]);

  const { playground: third } = await amongSandboxes();
  const lacking = await openPlayground({ model: { baseURL: "http://127.0.0.1:9/v1", name: "-" } });
  for (const each of [third, lacking]) {
    await each.restore(old);
    expect(await each.restore(recent)).toMatchObject([{ title: "Newer copy: Untitled" }]);
  }
  for (const each of [first, second, third, lacking]) await each.close();
});
