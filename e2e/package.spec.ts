// The package, built from a fresh copy of the checkout and installed in a Vite app with no config.
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lacking } from "../scripts/extras.js";
import {
  createConsumer,
  hashesUnder,
  run,
  SOURCES,
  startVite,
  TSC,
  VITE,
} from "./support/consumer.js";
import { expect, FOR_PREVIEWS, test } from "./support/fixtures";
import { call, lastText } from "./support/model-server.js";

test.use(FOR_PREVIEWS);

const ENTRIES = ["fumehood", "fumehood/widget", "fumehood/react"];

async function runTurn(page, model, url, entry) {
  model.script(
    call("run_js", { code: 'fs.writeFileSync("n.txt", "got " + 6 * 7)' }),
    call("shell", { command: "jq -Rr . n.txt | tr a-z A-Z > n.html" }),
    call("preview", { path: "n.html" }),
    (body) => ({ text: /GOT \d+/.exec(lastText(body))?.[0] ?? lastText(body) }),
  );
  await page.goto(`${url}?${new URLSearchParams({ entry, ...model.options })}`);
  if (entry !== "fumehood") {
    await page.getByRole("textbox", { name: "Message" }).fill("Go");
    await page.getByRole("button", { name: "Send" }).click();
  }
  await expect(page.locator("#answer")).toHaveText("GOT 42");
}

async function runCommand(app, model) {
  model.script(
    call("shell", { command: "jq -n '6 * 7' > work.txt" }),
    call("search_files", { pattern: "\\d+" }),
    (body) => ({ text: lastText(body) }),
  );
  const dir = await mkdtemp(join(folder, "work-"));
  const { baseURL, name } = model.options;
  const flags = ["--dir", dir, "--write", "--base-url", baseURL, "--model", name];
  expect(await run(app, "npx", "--no", "fumehood", "run", "Go", ...flags)).toContain(
    "work.txt:1: 42",
  );
  expect(await readFile(join(dir, "work.txt"), "utf8")).toBe("42\n");
}

test.skip(...lacking("git"));
test.skip(...lacking("POSIX"));

// One worker, so one install from each source.
test.describe.configure({ mode: "default" });
let folder: string;
let app: string;
let installed: string[];
const packageIn = (app) => join(app, "node_modules/fumehood");

test.beforeAll(async () => {
  test.setTimeout(600_000);
  folder = await mkdtemp(join(tmpdir(), "fumehood-package-"));
  ({ app, installed } = await createConsumer(join(folder, "git"), SOURCES.git));
});
test.afterAll(() => rm(folder, { recursive: true }));

test("from a git URL it brings no other package, and the licences of those it bundles", async () => {
  const root = packageIn(app);
  expect(installed).toEqual(["fumehood"]);
  expect(await readdir(root)).toEqual(["LICENSE", "README.md", "dist", "package.json"]);
  expect(await readdir(join(root, "dist"))).toEqual(["lib"]);
  const licenses = await readFile(join(root, "dist/lib/LICENSES.md"), "utf8");
  // From the page, a worker, the guest, and the shell.
  for (const bundled of ["eventsource-parser", "vega", "readable-stream", "unbash"])
    expect(licenses).toMatch(new RegExp(`^## ${bundled} .*\n\n[^#]`, "m"));
  // Its package has no file with its terms.
  expect(licenses).toMatch(/^## @ironcalc\/wasm [^#]*EqualTo GmbH[^#]*Permission is hereby/m);
});

for (const server of ["dev", "preview"]) {
  test(`each entry runs a turn with code under vite ${server}`, async ({ page, model }) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    if (server === "preview") await run(app, "node", VITE, "build");
    const vite = await startVite(app, server);
    try {
      for (const entry of ENTRIES)
        await test.step(entry, () => runTurn(page, model, vite.url, entry));
    } finally {
      vite.close();
    }
    expect(errors).toEqual([]);
  });
}

test("from a git URL its command works", ({ model }) => runCommand(app, model));

test("each entry can be imported on a server, where the wrapper renders", async () => {
  for (const entry of ENTRIES) await run(app, "node", "--import", entry, "--eval", "0");
  expect(await run(app, "node", "server.js")).toMatch(/^<fumehood-agent model="small">/);
});

for (const module of ["nodenext", "preserve"]) {
  test(`its types accept the app and refuse misuse, with module ${module}`, async () => {
    expect(await run(app, "node", TSC, "--module", module)).toBe("");
  });
}

test("npm pack gives the very same package, whose command works", async ({ model }) => {
  test.setTimeout(300_000);
  const packed = await createConsumer(join(folder, "pack"), SOURCES.pack);
  expect(packed.installed).toEqual(installed);
  expect(await hashesUnder(packageIn(packed.app))).toEqual(await hashesUnder(packageIn(app)));
  await runCommand(packed.app, model);
});
