import { writeFile } from "node:fs/promises";
import { expect } from "../support/fixtures";
import { test as base } from "../support/sandbox";
import { transcript } from "./transcript";

export { expect };

const model = {
  baseURL: process.env.LIVE_BASE_URL,
  name: process.env.LIVE_MODEL,
  apiKey: process.env.LIVE_API_KEY,
  api: process.env.LIVE_API || undefined,
  small: process.env.LIVE_SMALL ? true : undefined,
};

export const numbersIn = (text) =>
  (text.replace(/(?<=\d),(?=\d{3})/g, "").match(/\d+(\.\d+)?/g) ?? []).map(Number);

/** They end a turn before the test times out, so that a slow task leaves a transcript too. */
const limits = { steps: 15, timeMs: 300_000 };

export function requireModel() {
  if (process.env.LIVE_BASE_URL && process.env.LIVE_MODEL) return;
  throw new Error(`These checks need a real model. Name its server and the model:

  LIVE_BASE_URL=http://localhost:8080/v1 LIVE_MODEL=NAME npm run test:live -- questions tasks

LIVE_API_KEY gives a key. LIVE_API chooses "chat", "responses" or "messages". LIVE_SMALL=1 marks the model as small.`);
}

async function keepTranscript(testInfo, text) {
  const path = testInfo.outputPath("transcript.md");
  await writeFile(path, text);
  testInfo.attachments.push({ name: "transcript", path, contentType: "text/markdown" });
}

export const test = base.extend({
  /** Gives the real model one task in a new conversation, and expects the turn to finish. */
  ask: async ({ library }, use, testInfo) => {
    await use(async (task, { files = {}, tools = [] } = {}) => {
      for (const { name, run } of tools) await library.exposeFunction(`host_${name}`, run);
      const specs = tools.map(({ run: _, ...spec }) => spec);
      const turn = await library.evaluate(runTurn, { model, limits, task, files, specs });

      await keepTranscript(testInfo, transcript(`${testInfo.title} (${model.name})`, turn.events));
      expect(turn.outcome.status, turn.outcome.error?.message).toBe("done");
      return { answer: turn.outcome.text, files: turn.files, calls: successfulCalls(turn.events) };
    });
  },
});

/** Runs in the page. */
async function runTurn({ model, limits, task, files, specs }) {
  const tools = specs.map((spec) => ({
    ...spec,
    needsApproval: false,
    run: (input) => window[`host_${spec.name}`](input),
  }));
  const playground = await fumehood.openPlayground({ model, limits, tools });
  const conversation = await playground.create();
  const outcome = await conversation.send(task, { attachments: files });
  const after = {};
  for (const path of await conversation.files.list()) {
    after[path] = await conversation.files.readText(path);
  }
  return { outcome, events: await conversation.events(), files: after };
}

function successfulCalls(events) {
  return events
    .filter(({ type, failed }) => type === "tool_result" && !failed)
    .map(({ request }) => events.find(({ seq }) => seq === request))
    .map(({ name, author }) => ({ name, author }));
}
