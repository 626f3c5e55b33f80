import assert from "node:assert/strict";
import { copyFile, writeFile } from "node:fs/promises";
import { quickjs } from "../../dist/lib/assets/node.js";
import { bundlePage, openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const ROUNDS = 7;
const FILE = "dist/bench/sales.db";
const MAKE = `CREATE TABLE sales AS SELECT value AS id, date('2025-01-01', (value % 730) || ' days') AS day,
  'Region ' || (value % 20) AS region, value % 17 + 1 AS units, value * 7919 % 10000 AS cents
  FROM generate_series(1, 1000000)`;

export const title = `grouping a million rows in SQLite; median of ${ROUNDS} rounds`;

async function makeFile() {
  const sandbox = await quickjs({ timeMs: 300_000 }).create();
  const { files } = await sandbox.run({ command: `sqlite3 sales.db "${MAKE}"` });
  await sandbox.delete();
  await writeFile(FILE, files["sales.db"]);
}

/** The page's longest pause, from a click on the file until its rows show. */
async function viewerPause({ browser, site }) {
  const page = await browser.newPage();
  await page.goto(`${site.url}/app/`);
  await (await page.waitForSelector('input[aria-label="Add files"]')).uploadFile(FILE);
  const file = await page.waitForSelector('[aria-label="Files"] button ::-p-text(sales.db)');
  const seen = await page.evaluateHandle(() => {
    const seen = { at: performance.now(), longest: 0 };
    setInterval(() => {
      seen.longest = Math.max(seen.longest, performance.now() - seen.at);
      seen.at = performance.now();
    }, 5);
    return seen;
  });
  await file.click();
  await page.waitForSelector('::-p-text("1,000,000 rows")', { timeout: 120_000 });
  const longest = await seen.evaluate(({ longest }) => longest);
  await page.close();
  return longest;
}

export async function measure(bench) {
  await bundlePage("sqlite-plain-worker");
  const wasm = new URL(import.meta.resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"));
  await copyFile(wasm, "dist/bench/sqlite3.wasm");
  await makeFile();
  const run = await openPageModule(bench, "sqlite");
  const { printed: answer } = await run("plain");
  assert.equal(answer.match(/\|50000\|/g).length, 20);
  const pauses = [];
  const time = (contestant) => async () => {
    const { printed, elapsed, longestPause } = await run(contestant);
    assert.equal(printed, answer);
    if (contestant !== "plain") pauses.push(longestPause);
    return elapsed;
  };
  const times = await race(
    { plain: time("plain"), code: time("code"), command: time("command") },
    ROUNDS,
  );

  const viewerPauses = [];
  for (let round = 0; round < ROUNDS; round++) viewerPauses.push(await viewerPause(bench));

  const baseline = { name: "the same wasm in a plain worker", ...times.plain, unit: "ms" };
  const target = { atMost: 2 * baseline.value, name: "2 ×" };
  return [
    baseline,
    { name: "`node:sqlite`", ...times.code, unit: "ms", baseline, target },
    { name: "`sqlite3`", ...times.command, unit: "ms", baseline, target },
    {
      name: "longest pause of the page",
      ...summarise(pauses),
      unit: "ms",
      target: { atMost: 100 },
    },
    {
      name: "longest pause in the viewer",
      ...summarise(viewerPauses),
      unit: "ms",
      target: { atMost: 100 },
    },
  ];
}
