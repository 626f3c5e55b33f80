import assert from "node:assert/strict";
import { openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const ROUNDS = 3;

export const title = `changing a cell that every formula depends on; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  const run = await openPageModule(bench, "workbooks");
  const pauses = [];
  const time = (rows) => async () => {
    const { printed, elapsed, longestPause } = await run(rows);
    assert.equal(printed, "true\n");
    pauses.push(longestPause);
    return elapsed;
  };
  const times = await race({ few: time(1000), many: time(10_000) }, ROUNDS);
  const baseline = { name: "2,000 formulas", ...times.few, unit: "ms" };
  const target = { atMost: 12 * baseline.value, name: "12 ×" };
  return [
    baseline,
    { name: "20,000 formulas", ...times.many, unit: "ms", baseline, target },
    {
      name: "longest pause of the page",
      ...summarise(pauses),
      unit: "ms",
      target: { atMost: 100 },
    },
  ];
}
