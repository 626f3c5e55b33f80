import assert from "node:assert/strict";
import { copyFile } from "node:fs/promises";
import { bundlePage, openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const ROUNDS = 7;

export const title = `grouping a million rows in SQLite; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  await bundlePage("sqlite-plain-worker");
  const wasm = new URL(import.meta.resolve("@sqlite.org/sqlite-wasm/sqlite3.wasm"));
  await copyFile(wasm, "dist/bench/sqlite3.wasm");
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
  ];
}
