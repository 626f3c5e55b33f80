// Parquet and SQLite in the app: the tools, the viewer, charts, and code in a browser's worker.
import { readFileSync } from "node:fs";
import { expect, test } from "./support/app";
import { call, lastText } from "./support/model-server.js";

const fixture = (name) => readFileSync(`e2e/fixtures/data/${name}`);
const CHART = {
  data: { url: "wal.db", sheet: "v" },
  mark: "bar",
  encoding: { x: { field: "l" }, y: { field: "id", aggregate: "sum" } },
};

test.use({ serviceWorkers: "allow" });

test("the tools, the viewer and charts read a database with its log, offline", async ({
  app,
  model,
  site,
}) => {
  const code = `new (require("node:sqlite").DatabaseSync)("wal.db").prepare("SELECT count(*) n FROM t").get().n`;
  model.script(
    call("read_table", { path: "wal.db" }),
    call("run_js", { code }),
    call("write_file", { path: "a.vl.json", content: JSON.stringify(CHART) }),
    { text: "Done." },
  );
  await app.start();
  // The service worker must also answer the request for the wasm that does not wait.
  await app.page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await app.page.reload();
  for (const name of ["wal.db", "wal.db-wal", "pyarrow-snappy.parquet"]) {
    await app.addFile(name, fixture(name));
    await expect(app.files.getByText(name, { exact: true }).first()).toBeVisible();
  }
  await app.say("Go");
  await expect(app.chat.getByText("Done.")).toBeVisible({ timeout: 30_000 });
  const [profile, count, written] = model.requests.slice(1).map(lastText);
  expect(profile).toMatch(/sheet "t": 2 rows, 7 columns.\nSheets: "t", "v"/);
  expect(count).toMatch(/^2$/m);
  // The view is only in the log.
  expect(written).not.toMatch(/no table|not be drawn/);
  await expect(app.chat.getByRole("img").and(app.chat.locator("img"))).toBeVisible();

  const open = (name) => app.files.getByText(name, { exact: true }).first().click();
  await open("pyarrow-snappy.parquet");
  await expect(app.files.getByRole("table")).toContainText("9223372036854775807");
  await open("wal.db");
  await expect(app.files.getByText("2 rows, 7 columns")).toBeVisible();
  await app.files.getByRole("combobox", { name: "Table" }).selectOption("v");
  await expect(app.files.getByRole("cell", { name: "lit" })).toHaveCount(2);
});
