import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { lacking } from "../scripts/extras.js";
import { WHEEL_FOLDER } from "../scripts/test-wheels.js";
import { expectAccessible } from "./support/accessible";
import { drive } from "./support/app";
import { call, lastText } from "./support/model-server.js";
import { test as base, expect, projectAt } from "./support/project";
import { pythonIndexFixture, sha256, startPythonIndex } from "./support/python-index.js";
import { serveSite } from "./support/site.js";

const test = base.extend(pythonIndexFixture);
const PYODIDE = JSON.parse(readFileSync("node_modules/pyodide/pyodide-lock.json", "utf8")).packages;
const from = ({ url }) => ({ packages: { python: url } });

test("pip installs real wheels, and a snapshot holds only the lock file", async ({
  project,
  pythonIndex,
}) => {
  test.skip(...lacking("wheels"));
  const files = {
    "app/needs.txt": "openpyxl>=3  # sheets\r\n-r more.txt\r\n",
    "app/more.txt": "numpy",
  };
  const { ok, run, paths } = await project(files, from(pythonIndex));
  expect(await ok("cd app && pip3 install --user --no-cache-dir -r needs.txt")).toBe(
    "Successfully installed et-xmlfile-2.0.0 numpy-2.6.0 openpyxl-3.1.5",
  );
  expect(await paths()).toEqual(["app/more.txt", "app/needs.txt", "pip-lock.txt"]);
  expect(
    (await ok("cat /workspace/pip-lock.txt")).replace(/[\da-f]{64}/g, "…").split("\n"),
  ).toEqual([
    "# Written by pip. To fetch these again: pip install -r pip-lock.txt",
    "et-xmlfile==2.0.0 --hash=sha256:…",
    "numpy==2.6.0 --hash=sha256:…  # requested",
    "openpyxl==3.1.5 --hash=sha256:…  # requested",
  ]);
  expect(await ok("pip list")).toBe(
    "Package    Version\n---------- -------\net-xmlfile 2.0.0\nnumpy      2.6.0\nopenpyxl   3.1.5",
  );
  expect(await ok("pip show et_xmlfile")).toContain("Required-by: openpyxl");
  expect(await ok("pip uninstall -y et-xmlfile")).toBe("Successfully uninstalled et-xmlfile-2.0.0");
  expect(await run("pip check")).toEqual({
    exitCode: 1,
    output: "openpyxl 3.1.5 requires et-xmlfile, which is not installed.\n",
  });
  expect(await ok("pip freeze")).toBe("numpy==2.6.0\nopenpyxl==3.1.5");
});

test("a failed install changes nothing, and says why", async ({ project, pythonIndex }) => {
  pythonIndex.publish("good 1");
  pythonIndex.publish("tampered 1", {}, { hashes: { sha256: "0".repeat(64) } });
  const { ok, run, paths } = await project({}, from(pythonIndex));
  for (const [command, message] of [
    ["pip install good tampered", "does not have the hash that it should"],
    ["pip install good nothing", "does not have nothing. Nothing was changed."],
    ["pip install good=1", "write a version as good==1.2"],
    ["pip install -i http://127.0.0.1:1 good", "Only the user can choose the index."],
    ["pip install ./good-1-py3-none-any.whl", "Packages are installed by name"],
    ["pip install -r none.txt", "there is no none.txt"],
    ["pip install -e .", "There is no pyproject.toml"],
    ["pip install", "name at least one package"],
    ["pip download good", "It has install, uninstall"],
  ]) {
    const { exitCode, output } = await run(command);
    expect([exitCode > 0, output]).toEqual([true, expect.stringContaining(message)]);
  }
  expect(await ok("pip install --dry-run good")).toBe("Would install good-1");
  expect(await ok("pip install --upgrade pip")).toBe("Requirement already satisfied: pip");
  expect(await paths()).toEqual([]);
});

test("installing is off unless the application turns it on", async ({ project }) => {
  const { run } = await project();
  expect((await run("pip install six")).output).toContain("`packages: { python: true }`");
});

test("code that run_js runs cannot install", async ({ project, pythonIndex, library, model }) => {
  const { id } = await project({}, from(pythonIndex));
  const code = 'require("node:child_process").execSync("pip install six")';
  model.script(call("run_js", { code }), { text: "Done." });
  await library.evaluate(async (id) => void (await (await playground.open(id)).send("Go")), id);
  expect(lastText(model.requests[1])).toContain("not from within a run of code");
  expect(pythonIndex.requests).toEqual([]);
});

test("a fork has its packages, and the cache serves without the index", async ({
  project,
  pythonIndex,
  library,
}) => {
  pythonIndex.publish("a 1", { requires: ["b"] });
  pythonIndex.publish("b 1");
  const options = { ...from(pythonIndex), storageKey: "pip" };
  const first = await project({}, options);
  await first.ok("pip install -q a");
  const lock = await first.ok("cat pip-lock.txt");
  pythonIndex.close();
  const forkId = await library.evaluate(
    async (id) => (await (await playground.open(id)).fork()).id,
    first.id,
  );
  await first.ok("pip uninstall -y a b");
  expect(await projectAt(library, forkId).ok("pip freeze")).toBe("a==1\nb==1");

  const other = await project({ "pip-lock.txt": `${lock}\n` });
  expect(await other.ok("pip install -r pip-lock.txt")).toContain("already satisfied: b (1)");
  expect(await other.ok("cat pip-lock.txt")).toBe(lock);
  expect(await first.ok("pip install a")).toContain("so a was chosen from the cache");
  expect((await first.run("pip install c")).output).toContain("cannot be reached");
});

test("the app asks about each host once, and can take that back", async ({
  page,
  site,
  model,
}, info) => {
  const index = await startPythonIndex({ hasReal: false, isApart: true });
  for (const id of ["a 1", "b 1"]) index.publish(id);
  const [pages, files] = [index.url, index.filesUrl].map((url) => new URL(url).host);
  const question = (host) => page.getByRole("dialog", { name: `Install packages from ${host}?` });
  const app = drive(page, site, model);
  await app.start();
  await app.choose("Connections");
  await app.field("Another Python index").fill(index.url);
  await app.button("Set").click();
  await page.keyboard.press("Escape");

  const install = (name) => call("shell", { command: `pip install ${name}` });
  model.script(install("a"), install("a"), install("b"), { text: "Done." });
  await app.say("Go");
  await expect(question(pages)).toBeVisible();
  expect(index.requests).toEqual([]);
  await app.button("Allow").click();
  await question(files).getByRole("button", { name: "Not now" }).click();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(lastText(model.requests[1])).toContain(`The user did not agree to contact ${files}.`);
  await expect(question(files)).toBeVisible();
  expect(index.requests).toEqual(["/simple/a/", "/simple/a/"]);
  await app.button("Allow").click();
  await expect(app.chat).toContainText("Done.");
  expect(lastText(model.requests[3])).toContain("Successfully installed b-1");

  await app.choose("Connections");
  const grant = page.locator(".grant", { hasText: files });
  await grant.scrollIntoViewIfNeeded();
  await expectAccessible(page);
  await page.screenshot({ path: info.outputPath("hosts.png") });
  await grant.getByRole("button", { name: "Ask again" }).click();
  await expect(grant).toBeHidden();
  await expect(page.locator(".grant", { hasText: pages })).toContainText("Ask again");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: /^Stored in this browser/ }).click();
  await expect(page.getByRole("dialog")).toContainText(/Packages: \d{3} B/);
  await app.button("Clear packages").click();
  await expect(page.getByRole("dialog")).toContainText("Packages: 0 B");
  index.close();
});

test("by default, a package of Pyodide's is asked of its host and checked by its hash", async ({
  project,
  library,
}) => {
  const { file_name, sha256: listed } = PYODIDE.six;
  const asked = [];
  await library.route(/^https:/, (route) => {
    asked.push(route.request().url());
    return route.fulfill({ body: "another file", headers: { "access-control-allow-origin": "*" } });
  });
  const { run } = await project({}, { packages: { python: true } });
  expect((await run("pip install six")).output).toContain(`the hash that it should: ${listed}`);
  expect(asked).toEqual([expect.stringMatching(`/v\\d[^/]+/full/${file_name}$`)]);
});

test("by default, the rest comes from the index that micropip names", async ({
  project,
  library,
  pythonIndex,
}) => {
  test.skip(...lacking("wheels"));
  // Pyodide's host is a stand-in here. It has micropip as its makers packed it, with another hash.
  const { file_name, sha256: listed } = PYODIDE.micropip;
  const own = sha256(readFileSync(`${WHEEL_FOLDER}/${file_name}`));
  await library.route("**/lib/assets/python-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace(listed, own) });
  });
  const hosts = new Set();
  await library.route(/^https:/, async (route) => {
    const { host, pathname } = new URL(route.request().url());
    hosts.add(host);
    const url = new URL(pathname.replace(/.*\/full\//, "/files/"), pythonIndex.url).href;
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  const { ok } = await project({}, { packages: { python: true } });
  expect(await ok("pip install pypdf")).toBe("Successfully installed pypdf-7.4.2");
  await ok("pip install XlsxWriter");
  expect(hosts.size).toBe(2);
  expect(pythonIndex.requests).toEqual([
    `/files/${file_name}`,
    "/simple/pypdf/",
    "/files/pypdf-7.4.2-py3-none-any.whl",
    "/simple/xlsxwriter/",
    "/files/xlsxwriter-3.3.7-py3-none-any.whl",
  ]);
});

test("the script writes an index that a static server can serve", async ({
  project,
  pythonIndex,
}, info) => {
  pythonIndex.publish("a 1", { requires: ["b"] });
  for (const id of ["b 1+local", "c 1", "unasked 1"]) pythonIndex.publish(id);
  const out = info.outputPath("lib/simple");
  const flags = ["--out", out, "--no-pyodide", "--index-url", pythonIndex.url];
  const script = (...args) =>
    promisify(execFile)(process.execPath, ["scripts/python-index.js", ...flags, ...args]);
  await expect(script("a", "nothing")).rejects.toThrow("does not have nothing");
  expect(existsSync(out)).toBe(false);
  expect((await script("a")).stdout).toContain("a-1 b-1+local");
  await script("c");
  pythonIndex.close();

  const host = await serveSite({ folder: info.outputPath() });
  const { ok, run } = await project({}, from({ url: `${host.url}/lib/simple` }));
  expect(await ok("pip install a c")).toBe("Successfully installed a-1 b-1+local c-1");
  expect((await run("pip install unasked")).output).toContain("does not have unasked");
  host.close();
});
