import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { call, lastText, startModel } from "../../e2e/support/model-server.js";
import { startPythonIndex } from "../../e2e/support/python-index.js";
import { bundlePage } from "../support/page-module.js";
import { race } from "../support/race.js";

const STARTS = 5;
const RUNS = 100;
const ARRAY_RUNS = 7;
/** Time for the spare interpreter to start. */
const SPARE_MS = 2500;

const PLAIN = "plain Pyodide";
const ARRAY = "import numpy\narray = numpy.random.default_rng(1).random(12_500_000)";

export const title = "Python beside plain Pyodide in a worker";

export async function measure({ browser, site }) {
  await Promise.all(["python", "python-plain-worker"].map((name) => bundlePage(name)));
  cpSync("node_modules/pyodide", "dist/bench/pyodide", { recursive: true });
  const [model, index, page] = await Promise.all([
    startModel(),
    startPythonIndex(),
    browser.newPage(),
  ]);
  const act = (...input) =>
    page.evaluate(
      async (url, input) => (await import(url)).default(input),
      "/bench/python.js",
      input,
    );
  async function reload() {
    await page.goto(site.url);
    await act("open", { model: model.options, packages: { python: index.url } });
  }
  try {
    return [
      ...(await firstRuns(act, reload)),
      ...(await warmRuns(act, reload)),
      ...(await besideArray(act, reload, model)),
    ];
  } finally {
    model.close();
    index.close();
  }
}

async function firstRuns(act, reload) {
  const afterReload = (side) => () => reload().then(() => act("first", side));
  const { plain, reloaded, spare } = await race(
    {
      plain: afterReload("plain"),
      reloaded: afterReload("saved"),
      async spare() {
        await afterReload("saved")();
        await setTimeout(SPARE_MS);
        return act("first", "saved");
      },
    },
    STARTS,
  );
  const against = {
    baseline: { name: PLAIN, ...plain },
    target: { atMost: plain.value / 2, name: "half" },
  };
  return [
    { name: `first run, ${PLAIN}`, ...plain },
    { name: "first run after a reload", ...reloaded, ...against },
    { name: "first run with a spare", ...spare, ...against },
  ].map((row) => ({ ...row, unit: "ms" }));
}

async function warmRuns(act, reload) {
  const sides = ["plain", "unstored", "saved"];
  await reload();
  for (const side of sides) await act("first", side);
  await setTimeout(SPARE_MS);
  const { plain, unstored, saved } = await race(
    Object.fromEntries(sides.map((side) => [side, () => act("warm", side)])),
    RUNS,
  );
  const baseline = { name: PLAIN, ...plain };
  const target = { atMost: plain.value + 10, name: "10 ms more" };
  return [
    { name: `warm run, ${PLAIN}`, ...plain },
    { name: "warm run, with no store", ...unstored, baseline },
    { name: "warm run", ...saved, baseline, target },
  ].map((row) => ({ ...row, unit: "ms" }));
}

async function besideArray(act, reload, model) {
  function turn(name, ...made) {
    model.script(
      (body) => call(...JSON.parse(lastText(body))),
      (body) => ({ text: lastText(body) }),
    );
    return act("turn", { name, call: made });
  }
  const cell = (name, code) => turn(name, "run_python", { code });
  await reload();
  await turn("array", "shell", { command: "pip install numpy" });
  const made = await cell("array", `${ARRAY}\ncount = 0\narray.nbytes`);
  assert.match(made.text, /^100000000\b/);
  assert.ok(made.bytes > 90e6, "the array was not stored");
  await cell("bare", "count = 0");
  await setTimeout(SPARE_MS);

  const stored = [];
  const trivial = (name) => async () => {
    const { text, bytes, ms } = await cell(name, "count += 1\ncount > 0");
    assert.equal(text, "True");
    if (name === "array") stored.push(bytes / 1000);
    return ms;
  };
  const { bare, array } = await race(
    { bare: trivial("bare"), array: trivial("array") },
    ARRAY_RUNS,
  );
  const baseline = { name: "no array", ...bare };
  return [
    { name: "trivial call in a conversation", ...bare, unit: "ms" },
    { name: "the same beside a 100 MB array", ...array, unit: "ms", baseline },
    {
      name: "it stores at most",
      value: Math.max(...stored),
      unit: "kB",
      target: { atMost: 1000 },
    },
  ];
}
