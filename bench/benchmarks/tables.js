import assert from "node:assert/strict";
import { bundlePage, openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const ROUNDS = 5;
const [ROWS, MANY_ROWS] = [100_000, 1_000_000];

export const title = `reading and grouping a CSV of six columns; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  await bundlePage("tables-plain-worker");
  const run = await openPageModule(bench, "tables");
  const runs = { [ROWS]: [], [MANY_ROWS]: [] };
  const time = (contestant, count) => async () => {
    const result = await run({ contestant, count });
    assert.equal(result.printed, result.answer);
    if (contestant === "fumehood") runs[count].push(result);
    return result.elapsed;
  };
  const times = await race(
    { plain: time("plain", ROWS), few: time("fumehood", ROWS), many: time("fumehood", MANY_ROWS) },
    ROUNDS,
  );
  const memory = (count) => summarise(runs[count].map(({ heapBytes }) => heapBytes / 2 ** 20));
  const pauses = runs[MANY_ROWS].map(({ longestPause }) => longestPause);

  const plain = { name: "papaparse in a plain worker", ...times.plain, unit: "ms" };
  const few = within(4, plain, "100,000 rows", times.few);
  const fewMemory = { name: "memory, 100,000 rows", ...memory(ROWS), unit: "MB" };
  return [
    plain,
    few,
    within(12, few, "1,000,000 rows", times.many),
    fewMemory,
    within(12, fewMemory, "memory, 1,000,000 rows", memory(MANY_ROWS)),
    {
      name: "longest pause of the page",
      ...summarise(pauses),
      unit: "ms",
      target: { atMost: 100 },
    },
  ];
}

function within(factor, baseline, name, figure) {
  const target = { atMost: factor * baseline.value, name: `${factor} ×` };
  return { name, ...figure, unit: baseline.unit, baseline, target };
}
