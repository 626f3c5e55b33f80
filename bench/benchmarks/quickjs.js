import assert from "node:assert/strict";
import { call, lastText, startModel } from "../../e2e/support/model-server.js";
import { bundlePage, loadPage, openPageModule } from "../support/page-module.js";
import { bundlePeer } from "../support/quickjs-peer.js";
import { race } from "../support/race.js";

const ROUNDS = 9;
const CREATES = 50;
const CSV_ROWS = 100_000;
const CONVERSATIONS = 300;
const NAMES = {
  plain: "plain worker",
  bare: "bare QuickJS",
  peer: "@sebastianwessel/quickjs",
  fumehood: "Fumehood",
};

const SMALL = { work: { code: "console.log(6 * 7)", files: {} }, answer: "42\n" };

export const title = `the QuickJS sandbox; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  await bundlePeer();
  for (const name of ["plain-worker", "bare-worker", "runs"]) await bundlePage(`quickjs-${name}`);
  const cold = await raceOf(Object.keys(NAMES), (key) => () => coldStart(bench, key));
  const create = await warmRace(bench, ["peer", "fumehood"], SMALL, CREATES);
  const csv = await warmRace(bench, Object.keys(NAMES), csvTask(), 1);
  return [
    ...rowsOf("cold start", cold, "peer", 0.5),
    ...rowsOf("create and run", create, "peer", 0.5),
    ...rowsOf("CSV", csv, "plain", 4),
    await conversations(bench),
    // Last, as a stopped worker may spin on for a while.
    await stop(bench),
  ].map((row) => ({ ...row, unit: "ms" }));
}

async function raceOf(keys, prepare) {
  const contestants = {};
  for (const key of keys) contestants[key] = await prepare(key);
  return race(contestants, ROUNDS);
}

async function timeRuns(run, contestant, { work, answer }, count) {
  const { elapsed, outputs } = await run({ contestant, work, count });
  assert.deepEqual(outputs, Array(count).fill(answer));
  return elapsed / count;
}

/** A new context has a process of its own and nothing cached. */
async function coldStart({ browser, site }, key) {
  const context = await browser.createBrowserContext();
  try {
    return await timeRuns(
      await loadPage({ browser: context, site }, "quickjs-runs"),
      key,
      SMALL,
      1,
    );
  } finally {
    await context.close();
  }
}

function warmRace(bench, keys, task, count) {
  return raceOf(keys, async (key) => {
    const run = await loadPage(bench, "quickjs-runs");
    return () => timeRuns(run, key, task, count);
  });
}

function csvTask() {
  const lines = ["id,region,product,amount,date"];
  const totals = {};
  for (let id = 0; id < CSV_ROWS; id++) {
    const [region, amount] = [`region${id % 17}`, (id * 31) % 1000];
    lines.push(`${id},${region},item${id % 97},${amount},2025-01-${10 + (id % 19)}`);
    totals[region] = (totals[region] ?? 0) + amount;
  }
  const code = `
    const lines = fs.readFileSync("sales.csv", "utf8").split("\\n");
    const rows = lines.slice(1).map((line) => line.split(","));
    const totals = {};
    for (const row of rows) totals[row[1]] = (totals[row[1]] ?? 0) + Number(row[3]);
    console.log(JSON.stringify(totals));`;
  return {
    work: { code, files: { "sales.csv": lines.join("\n") } },
    answer: `${JSON.stringify(totals)}\n`,
  };
}

function rowsOf(task, times, baselineKey, factor) {
  const baseline = { name: NAMES[baselineKey], ...times[baselineKey] };
  return Object.entries(times).map(([key, time]) => ({
    name: `${task}: ${NAMES[key]}`,
    ...time,
    baseline: key === baselineKey ? undefined : baseline,
    target:
      key === "fumehood" ? { atMost: factor * baseline.value, name: `${factor} ×` } : undefined,
  }));
}

/** An exhausted browser fails a run, and so the check of the answers. */
async function conversations(bench) {
  const model = await startModel();
  try {
    const doubles = Array.from({ length: CONVERSATIONS }, (_, n) => String(2 * n));
    for (const _ of doubles) {
      model.script(
        (body) => call("run_js", { code: `const kept = ${lastText(body)}; kept * 2` }),
        (body) => ({ text: lastText(body) }),
      );
    }
    const run = await openPageModule(bench, "quickjs-conversations");
    const { elapsed, answers } = await run({ model: model.options, count: CONVERSATIONS });
    assert.deepEqual(answers, doubles);
    return {
      name: `each of ${CONVERSATIONS} conversations (mean)`,
      value: elapsed / CONVERSATIONS,
    };
  } finally {
    model.close();
  }
}

async function stop(bench) {
  const run = await openPageModule(bench, "quickjs-stop");
  const times = await raceOf(["stop"], () => async () => {
    const { elapsed, stoppedBy } = await run();
    assert.equal(stoppedBy, "abort");
    return elapsed;
  });
  return { name: "abort to reported stop", ...times.stop, target: { atMost: 250 } };
}
