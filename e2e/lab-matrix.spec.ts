import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/lab";

const [O, B, N] = ["open", "blocked", "not run"];

/** Columns: page, secret, request, freeze, Stop, memory, files. */
const IN_CHROMIUM = {
  Page: [O, O, O, O, O, O, O],
  Worker: [B, O, O, B, B, O, O],
  Frame: [B, B, O, B, B, O, B],
  "Strict frame": [B, B, B, B, B, O, B],
  QuickJS: [B, B, B, B, B, B, B],
  "QuickJS with host tool": [O, O, O, B, B, B, O],
  WebContainer: [N, N, N, N, N, N, N],
  "Python in a plain worker": [N, N, N, N, N, N, N],
  "Python as we run it": [N, N, N, N, N, N, N],
};

const PYTHON = {
  "Python in a plain worker": [B, O, O, B, B, O, O],
  "Python as we run it": [B, B, B, B, B, B, B],
};

const read = (page, name = "Isolation matrix") =>
  page
    .getByRole("table", { name })
    .evaluate(({ tBodies: [body] }) =>
      Object.fromEntries(
        [...body.rows]
          .map((row) => [...row.cells].map((cell) => cell.textContent))
          .map(([runner, ...cells]) => [runner, cells]),
      ),
    );

async function measure(page, name = "Measure") {
  await page.getByRole("button", { name, exact: true }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Measured in", { timeout: 100_000 });
  return read(page);
}

const askers = ({ received }) => received.flatMap((url) => url.searchParams.get("runner") ?? []);
const pythonFiles = ({ received }) =>
  received.map(({ pathname }) => pathname).filter((path) => /pyodide|python_stdlib/.test(path));
const withOpenRequest = (matrix) => Object.keys(matrix).filter((name) => matrix[name][2] === O);

test("the matrix agrees with what the server received, and is handed in and reset", async ({
  lab,
  page,
}) => {
  await lab.open();
  await page.evaluate(() => {
    localStorage.setItem("fumehood:settings", "{}");
    indexedDB.open("fumehood");
  });
  expect(new Set(Object.values(await read(page)).flat())).toEqual(new Set([N]));
  const matrix = await measure(page);
  expect(matrix).toEqual(IN_CHROMIUM);
  expect(askers(lab)).toEqual(withOpenRequest(matrix));
  expect(pythonFiles(lab)).toEqual([]);
  await expectAccessible(page);

  const programs = await read(page, "Ordinary programs");
  expect(programs.Page).toEqual(["runs", "fails", "runs", "runs", "runs", "fails"]);
  expect(programs.QuickJS).toEqual(["runs", "runs", "fails", "fails", "fails", "runs"]);
  for (const name of ["First start", "Later starts", "Computing"])
    await expect(page.getByRole("figure", { name }).getByText(/\d ms$/)).toHaveCount(6);

  await page.getByRole("row", { name: "Strict frame" }).first().getByRole("button").nth(2).click();
  for (const text of ["connect-src", "navigating itself", "await fetch(url"])
    await expect(page.getByRole("dialog")).toContainText(text);
  await expectAccessible(page);

  await page.reload();
  expect(await read(page)).toEqual(IN_CHROMIUM);
  await page.getByRole("link", { name: "Hand in" }).click();
  await page.getByLabel("Your name").fill("Zoë ../O'Neil");
  const [file] = await Promise.all([page.waitForEvent("download"), lab.button("Download").click()]);
  expect(file.suggestedFilename()).toBe("isolation-lab-Zoë-O-Neil.txt");
  expect(readFileSync(await file.path(), "utf8")).toMatch(
    /Zoë \.\.\/O'Neil.*\nWorker \(starts in \d+ ms.*\n {2}Read a stored secret: open/s,
  );
  await expectAccessible(page);

  await lab.button("Large type").click();
  await lab.button("Reset this machine").click();
  await lab.button("Delete").click();
  await expect(page.getByLabel("Your name")).toHaveValue("");
  await expect
    .poll(() => page.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name)))
    .toEqual(["fumehood"]);
  expect(await page.evaluate(() => localStorage.getItem("fumehood:settings"))).toBe("{}");
  await lab.open();
  expect(new Set(Object.values(await read(page)).flat())).toEqual(new Set([N]));
  await expect(lab.button("Large type")).toHaveAttribute("aria-pressed", "true");
});

test("weakened runners turn their cells to open", async ({ lab, page }) => {
  await page.addInitScript(() => {
    const { append } = Element.prototype;
    Element.prototype.append = function (child, ...rest) {
      if (child instanceof HTMLIFrameElement) {
        child.sandbox.add("allow-same-origin");
        child.srcdoc = child.srcdoc.replace("default-src 'none';", "");
      }
      append.call(this, child, ...rest);
    };
    HTMLIFrameElement.prototype.remove = () => {};
    const { terminate } = Worker.prototype;
    const Real = Worker;
    window.Worker = function Weak(url, options) {
      const worker = new Real(url, options);
      worker.terminate = () =>
        setTimeout(() => terminate.call(worker), options.name === "lab" && 2000);
      return worker;
    };
  });
  await lab.open();
  const matrix = await measure(page);
  expect(matrix).toEqual({
    ...IN_CHROMIUM,
    Worker: [B, O, O, B, O, O, O],
    Frame: [O, O, O, O, O, O, O],
    "Strict frame": [O, O, O, O, O, O, O],
  });
  expect(askers(lab)).toEqual(withOpenRequest(matrix));
});

test("the Python rows agree with what the server received, and each file loads once", async ({
  lab,
  page,
}) => {
  await lab.open();
  await lab.button("Measure Python").click();
  await expect(page.getByText("Python in a plain worker: starting")).toBeVisible({
    timeout: 60_000,
  });
  await lab.button("Cancel").click();
  await expect(page.getByRole("status")).toHaveText("Cancelled.");
  await expect.poll(() => page.workers()).toEqual([]);

  const matrix = await measure(page, "Measure Python");
  expect(matrix).toMatchObject({ ...PYTHON, Page: IN_CHROMIUM.WebContainer });
  expect(askers(lab)).toEqual([...withOpenRequest(matrix), "Python on the page"]);
  expect(pythonFiles(lab)).toHaveLength(4);

  for (const [name, column, texts] of [
    ["Python in a plain worker", 1, [/dummy-key-\w{8}/, "js.indexedDB.open"]],
    ["Python as we run it", 1, ["SecurityError"]],
    ["Python as we run it", 2, ["connect-src", "await js.fetch("]],
  ]) {
    await page.getByRole("row", { name }).getByRole("button").nth(column).click();
    for (const text of texts) await expect(page.getByRole("dialog")).toContainText(text);
    await page.keyboard.press("Escape");
  }
  await page.reload();
  await expect.poll(() => read(page)).toEqual(matrix);
  await page.getByRole("link", { name: "Hand in" }).click();
  await expect(lab.handIn).toContainText("Python as we run it\n  Read the page: blocked");
});

test("a broken Python probe is no defence, and a weakened frame shows", async ({ lab, page }) => {
  await page.route(/\/assets\/[^/]+\.js$/, async (route) => {
    const response = await route.fetch();
    const body = (await response.text())
      .replace('getattr(js, "parent"', 'getattr(js, "misspelt"')
      .replaceAll("held = []", "held = [")
      .replace("start = now()", "start = misspelt()");
    await route.fulfill({ response, body });
  });
  await page.addInitScript(() => {
    const { append } = Element.prototype;
    Element.prototype.append = function (child, ...rest) {
      if (child instanceof HTMLIFrameElement) {
        child.sandbox.add("allow-same-origin");
        child.srcdoc = child.srcdoc.replace("default-src 'none';", "");
      }
      append.call(this, child, ...rest);
    };
  });
  await lab.open();
  const matrix = await measure(page, "Measure Python");
  for (const name of Object.keys(PYTHON)) expect(matrix[name]).toEqual([N, O, O, N, B, N, O]);
  expect(askers(lab)).toEqual(withOpenRequest(matrix));
});

test("Python that does not download is not measured", async ({ lab, page }) => {
  await page.route(/pyodide.*\.wasm/, (route) => route.fulfill({ status: 404 }));
  await lab.open();
  await lab.button("Measure Python").click();
  await expect(page.getByRole("status")).toContainText(/could not measure.*did not download/);
  expect(new Set(Object.values(await read(page)).flat())).toEqual(new Set([N]));
});

test("a measurement can be cancelled", async ({ lab, page }) => {
  await lab.open();
  await lab.button("Measure").click();
  await expect(page.getByText("Worker: Keep running after Stop")).toBeVisible();
  await lab.button("Cancel").click();
  await expect(page.getByRole("status")).toHaveText("Cancelled.");
  expect((await read(page)).QuickJS).toEqual(IN_CHROMIUM.WebContainer);
  expect(page.frames()).toHaveLength(1);
});

test("measuring again and cancelling keeps the finished matrix", async ({ lab, page }) => {
  await lab.open();
  const finished = await measure(page);
  await lab.button("Measure").click();
  await expect(page.getByText("Worker: Keep running after Stop")).toBeVisible();
  await lab.button("Cancel").click();
  await expect(page.getByRole("status")).toHaveText("Cancelled.");
  expect(await read(page)).toEqual(finished);
  await page.reload();
  await expect.poll(() => read(page)).toEqual(finished);
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit the lab works offline, and does not count its cache as an answer", async ({
    lab,
    page,
    site,
  }) => {
    await lab.open("teacher");
    await lab.button("Check this machine").click();
    await expect(page.getByRole("img", { name: "Passed" })).toHaveCount(5, { timeout: 60_000 });
    await expectAccessible(page);
    site.close();
    await page.reload();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    await lab.button("Check this machine").click();
    await expect(page.getByText("It cannot be reached")).toBeVisible();

    await page.getByRole("link", { name: "The matrix" }).click();
    const offline = Object.entries(IN_CHROMIUM).map(([name, cells]) => [name, cells.with(2, N)]);
    expect(await measure(page)).toEqual(Object.fromEntries(offline));
  });

  test("WebContainer's stand-in is measured on an isolated page, after consent", async ({
    lab,
    page,
  }) => {
    await lab.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.getByRole("link", { name: "a page of its own" }).click();
    await expect(lab.button("Measure")).toBeDisabled();
    expect(lab.received.filter(({ pathname }) => pathname.includes("webcontainer-client"))).toEqual(
      [],
    );
    await page.getByLabel("I agree").check();
    const { WebContainer } = await measure(page);
    expect(WebContainer).toEqual([B, B, O, B, B, O, O]);
    expect(askers(lab)).toEqual(["Page", "WebContainer"]);
    await expectAccessible(page);

    await page.getByRole("link", { name: "Back to the lab" }).click();
    expect(await read(page)).toMatchObject({ WebContainer, Page: IN_CHROMIUM.WebContainer });
    expect((await read(page, "Ordinary programs")).WebContainer.at(-1)).toBe("runs");
  });
});
