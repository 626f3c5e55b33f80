import assert from "node:assert/strict";
import { startInstantModel, INCREMENT as tool } from "../support/instant-model.js";
import { openPageModule } from "../support/page-module.js";
import { race } from "../support/race.js";

const STEPS = 200;
const ROUNDS = 10;

export const title = `time a step, over ${STEPS} tool steps; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  const model = await startInstantModel({ tool: tool.name, steps: STEPS });
  try {
    return rowsOf(await race(await contestants(bench, model), ROUNDS));
  } finally {
    model.close();
  }
}

async function contestants(bench, model) {
  async function loop(name, input) {
    const run = await openPageModule(bench, name);
    return async () => {
      model.requests = 0;
      const elapsed = await run({ baseURL: model.baseURL, ...input });
      assertEveryStepRan(model);
      return elapsed / STEPS;
    };
  }

  const off = await loop("steps-fumehood", { tool, stored: false });
  // The others send the system prompt and the tools that Fumehood sent.
  await off();
  const { messages, tools } = model.lastRequest;
  const prompt = { system: messages[0].content, tools };
  return {
    bare: await loop("steps-fetch", prompt),
    bareStored: await loop("steps-fetch", { ...prompt, stored: true }),
    pi: await loop("steps-pi", prompt),
    off,
    on: await loop("steps-fumehood", { tool, stored: true }),
  };
}

function assertEveryStepRan({ requests, lastRequest }) {
  const results = lastRequest.messages.filter(({ role }) => role === "tool");
  assert.deepEqual(
    results.map(({ content }) => content),
    Array.from({ length: STEPS }, (_, n) => String(n + 1)),
  );
  assert.equal(requests, STEPS + 1, "one request a step, and one for the answer");
}

function rowsOf(times) {
  const bare = { name: "fetch loop", ...times.bare };
  const pi = { name: "@earendil-works/pi-agent-core", ...times.pi, baseline: bare };
  const baseline = { ...pi, name: "pi" };
  const stored = { name: "fetch loop with two commits", ...times.bareStored };
  return [
    bare,
    pi,
    {
      name: "Fumehood, storage off",
      ...times.off,
      baseline,
      target: { atMost: pi.value, name: "pi" },
    },
    stored,
    {
      name: "Fumehood, storage on",
      ...times.on,
      baseline: { ...stored, name: "that loop" },
      target: { atMost: 1.15 * stored.value, name: "1.15 ×" },
    },
  ].map((row) => ({ ...row, unit: "ms" }));
}
