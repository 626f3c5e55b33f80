import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { openPageModule } from "../support/page-module.js";
import { race } from "../support/race.js";

const ROUNDS = 5;
const FACTOR = 5;
const ORDERS = {
  "plain localeCompare": "(a, b) => a.localeCompare(b)",
  "with a locale and options": '(a, b) => a.localeCompare(b, "de", { numeric: true })',
  "Intl.Collator": 'new Intl.Collator("sv").compare',
  "by length, then localeCompare": "(a, b) => a.length - b.length || a.localeCompare(b)",
};

export const title = `sorting 100,000 strings, against Node ${process.versions.node}; median of ${ROUNDS} rounds`;

const codeFor = (order) => `{
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGH0123456789 éä";
  const word = () => Array.from({ length: 5 + random(8) }, () => letters[random(letters.length)]);
  const texts = Array.from({ length: 100_000 }, () => word().join(""));
  const began = performance.now();
  texts.sort(${order});
  const ms = performance.now() - began;
  const hash = require("crypto").createHash("md5").update(texts.join()).digest("hex");
  console.log(JSON.stringify({ ms, hash }));
}`;

export async function measure(bench) {
  const inSandbox = await openPageModule(bench, "sorting");
  const inNode = (code) => execFileSync(process.execPath, ["-e", code], { encoding: "utf8" });
  const rows = [];
  for (const [name, order] of Object.entries(ORDERS)) {
    const hashes = new Set();
    const timing = (run) => async () => {
      const { ms, hash } = JSON.parse(await run(codeFor(order)));
      hashes.add(hash);
      return ms;
    };
    const times = await race({ node: timing(inNode), sandbox: timing(inSandbox) }, ROUNDS);
    assert.equal(hashes.size, 1, "The orders differ.");
    rows.push({
      name,
      unit: "ms",
      ...times.sandbox,
      baseline: { name: "Node", ...times.node },
      target: { atMost: FACTOR * times.node.value, name: `${FACTOR} ×` },
    });
  }
  return rows;
}
