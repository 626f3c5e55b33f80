import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { makeFiles, watchStalls } from "../pages/history-files.js";
import { PROFILES } from "../support/browser.js";
import { openPageModule } from "../support/page-module.js";
import { race } from "../support/race.js";

const ROUNDS = 15;
const IMPORT_ROUNDS = 3;

const CASES = {
  "100 files and events": { count: 100, events: 100 },
  "10,000 files and events": { count: 10_000, events: 10_000 },
  "100 files in one folder": { count: 100, flat: true },
  "10,000 files in one folder": { count: 10_000, flat: true },
};

export const title = `append, snapshot, fork and import; medians of ${ROUNDS} rounds, or ${IMPORT_ROUNDS} for imports`;

export async function measure(bench) {
  const fumehood = await openPageModule(bench, "history-fumehood");
  const stalls = await stallRows(bench, fumehood);
  return [
    ...(await growthRows(fumehood)),
    ...(await gitRows(fumehood, await openPageModule(bench, "history-git"))),
    ...stalls,
  ];
}

async function growthRows(fumehood) {
  const names = Object.keys(CASES);
  for (const [name, shape] of Object.entries(CASES)) {
    const { files, events } = await fumehood({ action: "prepare", name, ...shape });
    assert.deepEqual([files, events], [shape.count, (shape.events ?? 0) + 2]);
  }
  const rows = [];
  for (const action of ["append", "snapshot", "fork"]) {
    const times = await race(
      Object.fromEntries(names.map((name) => [name, () => fumehood({ action, name })])),
      ROUNDS,
    );
    for (const [index, name] of names.entries()) {
      const baseline = index % 2 ? { ...rows.at(-1), name: "at 100" } : undefined;
      const target = baseline && { atMost: 2 * baseline.value, name: "twice" };
      rows.push({
        name: `${action}, ${name}`,
        ...times[name],
        unit: "ms",
        baseline,
        target,
        isDetail: !target,
      });
    }
  }
  for (const name of names) {
    const value = (await fumehood({ action: "bytes", name })) / 1000;
    rows.push({
      name: `written by one change, ${name}`,
      value,
      unit: "kB",
      target: { atMost: 32 },
    });
  }
  return rows;
}

async function gitRows(fumehood, git) {
  const shape = { name: "1,000", count: 1000 };
  for (const run of [fumehood, git])
    assert.equal((await run({ action: "prepare", ...shape })).files, shape.count);
  const rows = [];
  for (const [action, faster, rounds] of [
    ["import", 5, IMPORT_ROUNDS],
    ["snapshot", 20, ROUNDS],
    ["fork", 20, ROUNDS],
  ]) {
    const input = { action, checkout: true, ...shape };
    const contestants = { git: () => git(input), fumehood: () => fumehood(input) };
    if (action === "fork") contestants.branch = () => git({ ...input, checkout: false });
    const times = await race(contestants, rounds);
    const ours = { name: `${action}, 1,000 files`, ...times.fumehood, unit: "ms" };
    const baseline = { ...ours, name: "Fumehood" };
    rows.push(
      { ...ours, target: { atMost: times.git.value / faster, name: `git ÷ ${faster}` } },
      { name: `${action}, isomorphic-git`, ...times.git, unit: "ms", baseline },
    );
    if (times.branch)
      rows.push({
        name: "fork, isomorphic-git with no checkout",
        ...times.branch,
        unit: "ms",
        baseline,
      });
  }
  return rows;
}

async function stallRows(bench, fumehood) {
  const stall = (way) => () => fumehood({ action: "stall", count: 10_000, ...way });
  const contestants = {
    "a zip": stall({ as: "zip" }),
    "a zip of one folder": stall({ as: "zip", flat: true }),
    "a map": stall({}),
    "a zip, in the app": () => stallInApp(bench),
  };
  return Object.entries(await race(contestants, IMPORT_ROUNDS)).map(([name, { range }]) => ({
    name: `longest stall, 10,000 files from ${name}`,
    value: range[1],
    range,
    unit: "ms",
    target: { atMost: 100 },
  }));
}

/** From choosing the zip until the chat and the file tree show it. */
async function stallInApp({ browser, site }) {
  const files = Object.entries(makeFiles({ count: 10_000 })).map(([path, text]) => [
    path,
    strToU8(text),
  ]);
  const zip = `${PROFILES}/files.zip`;
  writeFileSync(zip, zipSync(Object.fromEntries(files)));
  const page = await browser.newPage();
  await page.goto(`${site.url}/app/`);
  const input = await page.waitForSelector("input[type=file]");
  const stop = await page.evaluateHandle(watchStalls);
  await input.uploadFile(zip);
  await page.waitForSelector(".tree-row", { timeout: 120_000 });
  const longest = await stop.evaluate((stop) => stop());
  await page.close();
  rmSync(zip);
  return longest;
}
