// The manual's snippets, run as they are written. Only addresses are changed, to those of stand-ins.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { transform } from "sucrase";
import { test as base, expect, FOR_PREVIEWS } from "./support/fixtures";
import { GGUF } from "./support/gguf-server.js";
import { blocksOf, documented, PAGES } from "./support/manual.js";
import { mcpFixture } from "./support/mcp.js";
import { call, lastText } from "./support/model-server.js";
import { playParts } from "./support/parts.js";
import { standInForSearch } from "./support/search-services";
import { listen } from "./support/site.js";

const js = (name) => documented(`docs/${name}.md`, "js");
const echo = (body) => ({ text: lastText(body) });

/** How many blocks of each page run here, or in the spec that is named. */
const COVERED = {
  "CONTRIBUTING.md": 1,
  "README.md": 2,
  "docs/agents.md": 1, // triggers.spec.ts
  "docs/api.md": 1,
  "docs/architecture.md": 1, // A diagram, with nothing to run
  "docs/command.md": 1, // in-node.spec.ts
  "docs/connections.md": 2,
  "docs/data.md": 2,
  "docs/databases.md": 1,
  "docs/daytona.md": 1, // daytona.spec.ts
  "docs/documents.md": 1, // documents.spec.ts
  "docs/embedding.md": 8, // widget.spec.ts, widget-guest.spec.ts and widget-react.spec.ts
  "docs/evals.md": 1,
  "docs/files.md": 1, // folder.spec.ts
  "docs/goals.md": 1,
  "docs/guide-embed.md": 3, // guides.spec.ts
  "docs/history.md": 2,
  "docs/hosting.md": 1,
  "docs/making.md": 1, // sharp.spec.ts
  "docs/memory.md": 1,
  "docs/models.md": 2,
  "docs/node.md": 3,
  "docs/packages.md": 1, // packages.spec.ts
  "docs/permissions.md": 1,
  "docs/previews.md": 1,
  "docs/processors.md": 1,
  "docs/python.md": 1,
  "docs/sandboxes.md": 3,
  "docs/sharing.md": 1, // sharing.spec.ts
  "docs/search.md": 1,
  "docs/storage.md": 1,
  "docs/tests.md": 1, // quickjs-test-runners.spec.ts
  "docs/tools.md": 2,
  "docs/tracing.md": 1,
  "docs/viewers.md": 2, // One in save-chart.spec.ts
  "docs/workbooks.md": 1, // workbooks.spec.ts
};

const test = base.extend({
  ...mcpFixture,
  /** Runs code as a module, with the library's names and `model` in scope, and gives its default export. */
  run: async ({ library, site, model }, use) => {
    library.on("dialog", (dialog) => dialog.accept());
    await library.evaluate((model) => Object.assign(window, fumehood, { model }), model.options);
    await use((...code) =>
      library.evaluate(
        async (source) =>
          (await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))))
            .default,
        code
          .join("\n")
          .replace(/from "(fumehood|.\/dist\/lib\/index.js)"/, `from "${site.url}/lib/index.js"`),
      ),
    );
  },
  /** Has the agent make these calls on these files, and gives each output. */
  outputs: async ({ run, model }, use) => {
    await use((files, ...calls) => {
      model.script(...calls, { text: "Done." });
      return run(
        opening(files),
        `await conversation.send("Go");
        export default (await conversation.events()).flatMap((event) => event.output ?? []);`,
      );
    });
  },
});

const opening = (files = {}, options = "") => `
  const playground = await openPlayground({ model, ${options} });
  const conversation = await playground.create({ files: ${JSON.stringify(files)} });`;
const ANSWER = 'export default (await (await playground.create()).send("Go")).text;';

test.use(FOR_PREVIEWS);

test("no snippet is left out", () => {
  const counts = PAGES.map((page) => [
    page,
    blocksOf(page).filter(({ language }) => language !== "sh").length,
  ]);
  expect(Object.fromEntries(counts.filter(([, count]) => count > 0))).toEqual(COVERED);
});

test("commands name scripts and files that exist, and links lead somewhere", () => {
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  const headings = (page) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of PAGES) {
    const text = readFileSync(page, "utf8");
    const commands = documented(page, "sh").join("");
    for (const [, name] of commands.matchAll(/\bnpm (?:run )?([\w:-]+)/g))
      expect([...Object.keys(scripts), "install"], page).toContain(name);
    const paths = /(?<![\w./-])(?:src|e2e|examples|bench|scripts)\/[\w./-]+\.(?:tsx?|js)\b/g;
    for (const [path] of text.replace(/^```(?!sh).*?^```/gms, "").matchAll(paths))
      expect.soft(existsSync(path) || path.includes("NAME"), `${page}: ${path}`).toBe(true);
    for (const [link, path, heading] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      const leads = existsSync(target) && (!heading || headings(target).includes(heading));
      expect.soft(leads, `${page}: ${link}`).toBe(true);
    }
  }
});

test("the README's library and widget", async ({ run, page, site, model }) => {
  model.script(call("read_file", { path: "sales.csv" }), echo, { text: "Hello." });
  const [code] = documented("README.md", "js");
  expect(
    await run(
      code.replace("http://localhost:11434/v1", model.options.baseURL),
      "export default text",
    ),
  ).toContain("North,10");

  const [html] = documented("README.md", "html");
  await page.setContent(
    html.replace("https://your-host", site.url).replace("/api/model", model.options.baseURL),
  );
  await page.getByLabel("Message", { exact: true }).fill("Hi");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Chat" })).toContainText("Hello.");
});

test("the feature in CONTRIBUTING.md", async () => {
  const { code } = transform(documented("CONTRIBUTING.md", "ts")[0], {
    transforms: ["typescript"],
  });
  const { todo } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  expect(await todo.afterChange({ "TODO.md": null })).toHaveLength(1);
  expect(await todo.afterChange({ "other.md": null })).toEqual([]);
});

test("api", async ({ run, model }) => {
  model.script(call("write_file", { path: "todo.md", content: "- [ ] Tea" }), { text: "Done." });
  expect(await run(js("api")[0], "export default [outcome.status, checklist]")).toEqual([
    "done",
    "- [ ] Tea",
  ]);
});

test("connections", async ({ run, context, model, mcp }) => {
  await standInForSearch(context);
  const shop = await listen((request, response) =>
    response.writeHead(200, { "access-control-allow-origin": "*" }).end(`At ${request.url}`),
  );
  const [setUp, fromCode] = js("connections").map((code) =>
    code
      .replace("https://crm.example.com/mcp", mcp.url)
      .replace("https://api.example.com", shop.url),
  );
  mcp.token = "mcp-token";
  const code = `${fromCode}
    console.log(status, body, await host.crm_act({}), await host.web_search({ query: "tea" }))`;
  model.script(call("run_js", { code }), echo);
  const answer = await run('const [token, apiKey] = ["mcp-token", "search-key"];', setUp, ANSWER);
  shop.close();
  expect(answer).toMatch(/200 At \/orders done .*About tea/s);
});

test("data", async ({ outputs }) => {
  const [filtering, paging] = js("data");
  const making = `const data = await import("fumehood:data");
    await data.writeTable("sales.xlsx", { March: [{ day: "2026-03-02", total: 2000 }, { day: "2026-03-03", total: 5 }] })`;
  const said = await outputs(
    { "big.csv": `n\n${"1\n".repeat(200_001)}` },
    call("run_js", { code: making }),
    call("run_js", { code: filtering }),
    call("read_file", { path: "out/large.csv" }),
    call("run_js", { code: paging.replace("// …", "console.log(part.length)") }),
  );
  expect(said[2]).toMatch(/day,total\s.*2026-03-02,2000\s*$/s);
  expect(said[3]).toMatch(/^200000\n1\s*$/);
});

test("databases", async ({ outputs }) => {
  const files = { "sales.csv": "region,amount\nNorth,2\nSouth,3\nNorth,5\n" };
  const [said] = await outputs(files, call("run_js", { code: js("databases")[0] }));
  expect(said).toMatch(/'North' +│ 7 /);
});

test("evals", async ({ run, model }) => {
  const write = call("write_file", { path: "total.txt", content: "5\n" });
  const solve = ({ messages }) =>
    messages.at(-1).role === "user" && lastText({ messages }).includes("sum of")
      ? write
      : { text: "Done." };
  model.script(...Array(30).fill(solve));
  const trials = await run(opening(), js("evals")[0], "export default trials");
  expect(trials.map(({ status }) => status).sort()).toEqual([
    ...Array(6).fill("failed"),
    ...Array(6).fill("passed"),
  ]);
});

test("goals", async ({ run, model }) => {
  const passing = { text: '{"findings":"Fine.","pass":true}' };
  const write = (content) => (body) =>
    body.messages.at(-1).role === "user"
      ? call("write_file", { path: "by.txt", content })
      : { text: "Done." };
  playParts(model, {
    large: Array(4).fill(write("large")),
    small: Array(4).fill(write("small")),
    verifier: Array(4).fill(passing),
  });
  const files = { "package.json": '{"scripts":{"test":"cat by.txt"}}' };
  expect(
    await run(
      opening(files, 'models: ["large", "small"]'),
      js("goals")[0],
      'export default [outcome.status, await conversation.files.readText("by.txt")]',
    ),
  ).toEqual(["done", "large"]);
});

test("forking and rewinding", async ({ run, model }) => {
  const append = (word) => call("shell", { command: `echo ${word} >> report.md` });
  model.script(append("table"), { text: "Done." }, append("list"), { text: "Done." });
  expect(
    await run(
      opening({ "report.md": "Report: " }),
      js("history")[0],
      'export default await Promise.all([conversation, fork].map(({ files }) => files.readText("report.md")))',
    ),
  ).toEqual(["Report: ", "Report: list\n"]);
});

test("history", async ({ run }) => {
  expect(
    await run(
      opening({ "a.txt": "base" }),
      `const fork = await conversation.fork();
      await fork.files.write("a.txt", "theirs");
      await conversation.files.write("a.txt", "ours");`,
      js("history")[1],
      'export default [conflicts, await conversation.files.readText("a.txt")]',
    ),
  ).toEqual([["a.txt"], "theirs"]);
});

test("hosting", async ({ page }) => {
  const [lines] = documented("docs/hosting.md", "");
  const headers = lines.trim().split(/: |\n/);
  const host = await listen((_, response) => response.writeHead(200, headers).end("Hello"));
  await page.goto(host.url);
  host.close();
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test("memory", async ({ run, model }) => {
  model.script(call("search_documents", { query: "kettle" }), { text: "Yes." });
  await run("const playground = await openPlayground({ model });", js("memory")[0]);
  expect(JSON.stringify(model.requests[0])).toContain("Our prices are in euros.");
  expect(lastText(model.requests[1])).toContain("within 30 days");
});

test("search", async ({ run }) => {
  expect(await run(opening(), js("search")[0], "export default facts")).toMatchObject([
    { text: "Ann bought a kettle at the café." },
  ]);
});

test("storage", async ({ run, model }) => {
  model.script({ text: "Hello." });
  expect(
    await run(
      opening(),
      'await conversation.send("Hi");',
      js("storage")[0],
      "export default await other.list()",
    ),
  ).toMatchObject([{ title: "Hi" }]);
});

test("the shell and Node's modules", async ({ outputs }) => {
  const said = await outputs(
    { "sales.csv": "day,region\n1,North\n2,South\n3,North\n", "notes.txt": "abc" },
    call("shell", { command: documented("docs/shell.md", "sh")[0] }),
    call("run_js", { code: js("node")[0] }),
  );
  expect(said[0]).toMatch(/2 North\s+1 South/);
  expect(said[1]).toContain("ba7816bf8f01cfea");
});

test("connecting a model", async ({ run, model }) => {
  model.script({ text: "Hello." });
  const code = js("models")[0].replace("http://localhost:11434/v1", model.options.baseURL);
  expect(await run(code, ANSWER)).toBe("Hello.");
});

test("models", async ({ run, context }) => {
  const headers = { "access-control-allow-origin": "*", "content-length": `${GGUF.caller.length}` };
  await context.route("https://huggingface.co/**", (route) =>
    route.fulfill({ headers, body: GGUF.caller }),
  );
  expect(await run(js("models")[1], "export default await model.downloadSize()")).toBe(0);
});

test("the errors that are quoted", async ({ outputs }) => {
  const said = await outputs(
    { "src/rows.js": "export function first(row) {\n  return row.cells[0];\n}\n" },
    call("run_js", { code: 'require("http").createServer()' }),
    call("run_js", { code: 'import { first } from "./src/rows.js";\n\n\nfirst({});' }),
  );
  expect(said[0]).toContain(documented("docs/node.md", "")[0].trim());
  expect(said[1]).toContain(documented("docs/sandboxes.md", "")[0].trim());
});

test("a command from code", async ({ outputs }) => {
  const [said] = await outputs(
    {},
    call("run_js", { code: `${js("node")[1]}\nNumber(stdout) * 7` }),
  );
  expect(said).toContain("21");
});

test("permissions", async ({ run, model }) => {
  const tools = `const tools = ["refund", "look"].map((name) => ({ name, description: name, parameters: {}, run: () => name }));`;
  model.script(
    call("look"),
    { text: '{"decision":"allow","reason":"It only looks."}' },
    call("refund"),
    echo,
  );
  expect(await run(tools, js("permissions")[0], ANSWER)).toBe("refund");
  expect(model.requests[1].model).toBe("a-cheaper-model");
  expect(lastText(model.requests[2])).toBe("look");
});

test("previews and viewers", async ({ outputs }) => {
  const page = `<input aria-label="New item" id="item"><button onclick="said.append('Added ' + item.value)">Add</button><p id="said">`;
  const making = `const { writeTable } = await import("fumehood:data");
    await writeTable("sales.xlsx", [{ Region: "North", Revenue: 3 }])`;
  const [chart] = documented("docs/viewers.md", "json");
  const said = await outputs(
    { "index.html": page },
    call("preview", JSON.parse(documented("docs/previews.md", "json")[0])),
    call("run_js", { code: making }),
    call("write_file", { path: "good.vl.json", content: chart }),
    call("write_file", { path: "bad.vl.json", content: chart.replace("Region", "Area") }),
  );
  expect(said[0]).toContain("Added Eggs");
  expect(said[2]).toContain("is drawn for the user");
  expect(said[3]).toMatch(/Area/);
});

test("processors", async ({ run, model }) => {
  model.script(call("read_file", { path: "none" }), { text: "Done." });
  expect(
    await run(
      opening(),
      js("processors")[0],
      'await conversation.send("Go"); export default (await conversation.events()).at(-1)',
    ),
  ).toMatchObject({ type: "custom", name: "failures", data: 1 });
});

test("python", async ({ run, model }) => {
  model.script(call("run_python", { code: "6 * 7" }), (body) => ({ text: lastText(body) }));
  const sending = 'export default (await (await playground.create()).send("Go")).text';
  expect(await run(js("python")[0], sending)).toBe("42");
});

test("sandboxes", async ({ run }) => {
  const noting = (code) =>
    `const printed = []; ${code.replace(/^(await .*); \/\/ prints.*/gm, "printed.push(($1).stdout);")}`;
  const [alone, withImages] = js("sandboxes").map(noting);
  expect(await run(alone, "export default [result, printed]")).toEqual([
    {
      exitCode: 0,
      stdout: "{ price: 3 }\n",
      stderr: "",
      files: { "bill.txt": Uint8Array.of(51) },
      fresh: true,
    },
    ["6\n"],
  ]);
  expect(await run(withImages, "export default printed")).toEqual(["2\n", "2\n"]);
});

test("tools", async ({ run, outputs, model }) => {
  const said = await outputs(
    { "src/total.js": "export function total(prices) {\n  return 0;\n}\n", "old.js": "" },
    call("apply_patch", { patch: documented("docs/tools.md", "")[0] }),
    call("shell", { command: "ls . src; cat src/sum.js" }),
  );
  expect(said[1]).toMatch(/NOTES.md\nsrc\n.*sum.js\nexport.*prices.reduce/s);

  model.script(call("send_mail", { to: "a@example.com" }), echo);
  const mail = 'const mail = { send: (to) => "Sent to " + to };';
  expect(await run(mail, js("tools")[0], ANSWER)).toBe("Sent to a@example.com");
});

test("tracing", async ({ run, model }) => {
  const received = [];
  const collector = await listen(async (request, response) => {
    if (request.method === "POST") received.push(await json(request));
    response
      .writeHead(200, { "access-control-allow-origin": "*", "access-control-allow-headers": "*" })
      .end();
  });
  model.script({ text: "Done." });
  await run(
    opening(),
    'await conversation.send("Go"); const event = (await conversation.events()).at(-1);',
    js("tracing")[0].replace("http://localhost:4318", collector.url),
  );
  collector.close();
  expect(received[0].resourceSpans[0].scopeSpans[0].spans).toHaveLength(2);
});
