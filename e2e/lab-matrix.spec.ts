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

async function measure(page) {
  await page.getByRole("button", { name: "Measure" }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Measured in", { timeout: 100_000 });
  return read(page);
}

const askers = ({ received }) => received.flatMap((url) => url.searchParams.get("runner") ?? []);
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

test("a measurement can be cancelled", async ({ lab, page }) => {
  await lab.open();
  await lab.button("Measure").click();
  await expect(page.getByText("Worker: Outlast Stop")).toBeVisible();
  await lab.button("Cancel").click();
  await expect(page.getByRole("status")).toHaveText("Cancelled.");
  expect((await read(page)).QuickJS).toEqual(IN_CHROMIUM.WebContainer);
  expect(page.frames()).toHaveLength(1);
});

test("measuring again and cancelling keeps the finished matrix", async ({ lab, page }) => {
  await lab.open();
  const finished = await measure(page);
  await lab.button("Measure").click();
  await expect(page.getByText("Worker: Outlast Stop")).toBeVisible();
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
