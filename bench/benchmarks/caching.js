import assert from "node:assert/strict";
import { call, startModel } from "../../e2e/support/model-server.js";

export const title = "input tokens that are cache reads, over 30 scripted steps of Messages";

const STEPS = 30;
const NAME = "claude-sonnet-5-5";
/** In dollars for a million tokens, as in the catalog. */
const PRICE = { input: 2, output: 10 };

export async function measure({ browser, site }) {
  const model = await startModel();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    const reads = Array.from({ length: STEPS - 1 }, (_, step) =>
      call("read_file", { path: `${step}.txt` }),
    );
    model.script(...[...reads, { text: "Done" }].map((reply) => ({ ...reply, reasoning: "Hm" })));
    const { outcome, counts } = await page.evaluate(turn, model.url, NAME, STEPS);
    assert.equal(outcome.status, "done");
    assert.equal(counts.length, STEPS);

    const { inputTokens, outputTokens, cost } = outcome.usage;
    const read = counts.reduce((sum, { cachedTokens = 0 }) => sum + cachedTokens, 0);
    const share = (100 * read) / inputTokens;
    const plain = (inputTokens * PRICE.input + outputTokens * PRICE.output) / 1e4;
    const baseline = { name: "cost with no cache", value: plain, unit: "cents" };
    return [
      { name: "input read from the cache", value: share, unit: "%" },
      { name: "other input", value: 100 - share, unit: "%", target: { atMost: 10 } },
      baseline,
      { name: "cost", value: cost * 100, unit: "cents", baseline },
    ];
  } finally {
    model.close();
  }
}

/** Runs in the page. Each step reads a file of about 2,000 tokens. */
async function turn(server, name, length) {
  const { openPlayground } = await import("/lib/index.js");
  const model = {
    baseURL: "https://api.anthropic.com/v1",
    name,
    fetch: (url, { method, body }) => fetch(server + new URL(url).pathname, { method, body }),
  };
  const files = Object.fromEntries(
    Array.from({ length }, (_, step) => [`${step}.txt`, "Some words. ".repeat(660)]),
  );
  const conversation = await (await openPlayground({ model })).create({ files });
  const outcome = await conversation.send("Read them all");
  const replies = (await conversation.events()).filter(({ type }) => type === "model_reply");
  return { outcome, counts: replies.map(({ usage }) => usage) };
}
