import assert from "node:assert/strict";
import { call, lastText, startModel } from "../../e2e/support/model-server.js";
import { openPageModule } from "../support/page-module.js";
import { summarise } from "../support/race.js";

const ROUNDS = 5;
const STEPS = 20;
const HEAPS = {
  "empty heap": "",
  "100,000 objects":
    "const rows = Array.from({ length: 1e5 }, (_, id) => ({ id, name: 'row ' + id }))",
};

export const title = `turns of one run each, with and without heap images; ${ROUNDS} rounds of ${STEPS}`;

export async function measure(bench) {
  const model = await startModel();
  const page = await openPageModule(bench, "heap-images");

  async function converse(setUp, keepsImages) {
    for (let turn = 0; turn < STEPS + 2; turn++) {
      model.script(
        (body) => call("run_js", { code: lastText(body) }),
        (body) => ({ text: lastText(body) }),
      );
    }
    const seen = await page({ model: model.options, setUp, steps: STEPS, keepsImages });
    assert.equal(seen.trivial.at(-1).text, String(STEPS));
    assert.equal(seen.reopened.text.split("\n")[0], String(keepsImages && STEPS));
    return seen;
  }

  try {
    const rows = [];
    await converse("", true);
    for (const [heap, setUp] of Object.entries(HEAPS)) {
      const [kept, bare] = [[], []];
      while (kept.length < ROUNDS) {
        kept.push(await converse(setUp, true));
        bare.push(await converse(setUp, false));
      }
      rows.push(...rowsOf(kept, bare).map((row) => ({ ...row, name: `${heap}: ${row.name}` })));
    }
    return rows;
  } finally {
    model.close();
  }
}

function rowsOf(kept, bare) {
  const of = (rounds, turn, figure) => summarise(rounds.flatMap((each) => each[turn]).map(figure));
  const stored = (turn) => ({ ...of(kept, turn, ({ bytes }) => bytes / 1000), unit: "kB" });
  const timed = (name, turn) => {
    const [on, off] = [kept, bare].map((rounds) => of(rounds, turn, ({ ms }) => ms));
    return [
      { name: `${name}, no images`, ...off, unit: "ms", isDetail: true },
      { name, ...on, unit: "ms", baseline: { name: "no images", ...off } },
    ];
  };
  const trivial = stored("trivial");
  return [
    { name: "the first run stores", ...stored("first") },
    { name: "a trivial run stores", ...trivial, isDetail: true },
    {
      name: "a trivial run stores at most",
      value: trivial.range[1],
      unit: "kB",
      target: { atMost: 200 },
    },
    ...timed("first turn", "first"),
    ...timed("trivial turn", "trivial"),
    ...timed("turn after reopening", "reopened"),
    {
      name: "longest page freeze",
      ...of(kept, "freezeMs", (ms) => ms),
      unit: "ms",
      target: { atMost: 100 },
    },
  ];
}
