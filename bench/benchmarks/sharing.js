import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { startNats } from "../../e2e/support/nats.js";
import { startLine } from "../../e2e/support/team.js";
import { startInstantModel, INCREMENT as tool } from "../support/instant-model.js";
import { loadPage, openPageModule } from "../support/page-module.js";
import { race, summarise } from "../support/race.js";

const STEPS = 40;
const ROUNDS = 9;
const FAR_MS = 10;
const FILES = 10_000;
const LOOKED_AT = 10;

export const title = `shared conversations, over ${STEPS} tool steps; median of ${ROUNDS} rounds`;

export async function measure(bench) {
  const [nats, model] = [
    await startNats(),
    await startInstantModel({ tool: tool.name, steps: STEPS }),
  ];
  const line = await startLine(nats.port, FAR_MS);
  try {
    const tabs = [await openPageModule(bench, "sharing"), await loadPage(bench, "sharing")];
    const far = { ...nats.writer, servers: line.servers };
    return [
      ...(await speedRows(tabs, model, nats.writer, "on loopback")),
      ...(await speedRows(tabs, model, far, `${FAR_MS} ms away`)),
      ...(await openingRows(tabs[1], model, nats.writer)),
    ];
  } finally {
    model.close();
    line.close();
    await nats.close();
  }
}

async function speedRows([writer, follower], model, login, where) {
  const { baseURL } = model;
  const paced = { count: STEPS, pauseMs: 15 };
  async function step(login) {
    await writer({ action: "begin", baseURL, tool, login });
    model.requests = 0;
    const { elapsed } = await writer({ action: "count" });
    assert.equal(model.requests, STEPS + 1);
    return elapsed / STEPS;
  }
  async function delayAfter({ times }) {
    const heard = await follower({ action: "heard", count: STEPS });
    return summarise(heard.map((time, at) => time - times[at])).value;
  }
  const times = await race(
    {
      local: () => step(undefined),
      shared: () => step(login),
      publish: async () =>
        (await writer({ action: "publish", login, count: 2 * STEPS })).elapsed / (2 * STEPS),
      async trip() {
        await follower({ action: "listen", login });
        return delayAfter(await writer({ action: "publish", login, ...paced }));
      },
      async seen() {
        const id = await writer({ action: "begin", baseURL, tool, login, pauseMs: paced.pauseMs });
        await follower({ action: "follow", baseURL, login, id });
        return delayAfter(await writer({ action: "count" }));
      },
    },
    ROUNDS,
  );
  const { local, shared, publish, trip, seen } = times;
  return [
    { name: "local step", ...local },
    { name: `bare publish, ${where}`, ...publish },
    {
      name: `shared step, ${where}`,
      ...shared,
      baseline: { ...local, name: "local" },
      target: { atMost: local.value + 3 * publish.value, name: "local + 1.5 × two publishes" },
    },
    { name: `bare round trip, ${where}`, ...trip },
    {
      name: `a follower sees an event, ${where}`,
      ...seen,
      baseline: { ...trip, name: "bare" },
      target: { atMost: 2 * trip.value, name: "2 ×" },
    },
  ].map((row) => ({ ...row, unit: "ms" }));
}

async function openingRows(reader, { baseURL }, login) {
  const { nats, openPlayground } = await import("../../dist/lib/assets/node.js");
  const all = Array.from({ length: FILES }, (_, n) => [
    `folder-${n % 100}/file-${n}.txt`,
    `This is file ${n}.\n`.padEnd(4000, "-"),
  ]);
  const owner = await openPlayground({ model: { baseURL, name: "instant" }, sync: nats(login) });
  const conversation = await owner.create({ files: Object.fromEntries(all) });
  await conversation.share();
  await owner.close();

  const some = all.slice(0, LOOKED_AT);
  const visit = { action: "visit", baseURL, login, id: conversation.id };
  const { count, opened, read, texts } = await reader({
    ...visit,
    paths: some.map(([path]) => path),
  });
  assert.deepEqual([count, texts], [FILES, some.map(([, text]) => text)]);
  const hashes = new Set(all.map(([, text]) => createHash("sha256").update(text).digest("hex")));
  const filesIn = (traffic) => traffic.hashes.filter((hash) => hashes.has(hash)).length;
  assert.ok(filesIn(read) >= LOOKED_AT, "the count sees each file that is fetched");
  const whole = {
    name: "the files",
    value: all.reduce((sum, [, { length }]) => sum + length, 0) / 1000,
  };
  return [
    { name: "opening 10,000 files in 100 folders", value: opened.ms, unit: "ms" },
    { name: "received by then", value: opened.bytes / 1000, unit: "kB", baseline: whole },
    {
      name: "pieces of the file list fetched",
      value: opened.hashes.length - filesIn(opened),
      unit: "",
    },
    { name: "files fetched", value: filesIn(opened), unit: "", target: { atMost: 0 } },
    {
      name: `files fetched after reading ${LOOKED_AT}`,
      value: filesIn(read),
      unit: "",
      target: { atMost: LOOKED_AT },
    },
    { name: "received for those", value: (read.bytes - opened.bytes) / 1000, unit: "kB" },
  ];
}
