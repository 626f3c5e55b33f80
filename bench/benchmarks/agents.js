import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { INCREMENT, startInstantModel } from "../support/instant-model.js";
import { openPageModule } from "../support/page-module.js";
import { race } from "../support/race.js";

const AROUND = 8;
const ROUNDS = 15;

const AGENTS = {
  "built-in": {},
  "in QuickJS": { source: readFileSync("src/agent/agent.ts", "utf8") },
  "inside the sandbox": { placement: "inside" },
};

export const title = `time a step, by where the agent runs; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  const model = await startInstantModel({ tool: INCREMENT.name });
  const page = await openPageModule(bench, "agents");
  const rows = [];
  try {
    for (const stored of [true, false])
      for (const step of [10, 1000]) rows.push(...(await rowsAt(step, stored, model, page)));
    return rows;
  } finally {
    model.close();
  }
}

async function rowsAt(step, stored, model, page) {
  const key = `step ${step}, storage ${stored ? "on" : "off"}`;
  model.steps = step - AROUND;
  await page({ key, baseURL: model.baseURL, tool: INCREMENT, stored });
  model.steps = step + AROUND;
  const contestant = (agent) => async () => {
    model.requests = 0;
    const time = await page({ key, ...agent });
    assert.equal(model.requests, 2 * AROUND + 1, "one request a step, and one for the answer");
    return time;
  };
  const times = await race(
    Object.fromEntries(Object.entries(AGENTS).map(([name, agent]) => [name, contestant(agent)])),
    ROUNDS,
  );
  const baseline = { name: "built-in", ...times["built-in"] };
  const target = { atMost: 1.5 * baseline.value, name: "1.5 ×" };
  return Object.entries(times).map(([name, time]) => ({
    name: `${key}: ${name}`,
    ...time,
    unit: "ms",
    ...(name !== baseline.name && { baseline, target }),
  }));
}
