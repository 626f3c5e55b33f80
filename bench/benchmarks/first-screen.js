import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** What the app fetches by itself just after its first paint counts too. */
const LINGER_MS = 2000;

export const title = "gzipped JavaScript that a first visit to the app loads";

export async function measure({ browser, site }) {
  const page = await browser.newPage();
  await page.goto(`${site.url}/app/`);
  await page.waitForSelector('::-p-aria([name="Message"][role="textbox"])');
  await setTimeout(LINGER_MS);
  const paths = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
  );

  const scripts = [...new Set(paths)]
    .filter((path) => /\.m?js$/.test(path))
    .map((path) => ({ name: path, value: gzipSync(readFileSync(`dist${path}`)).length / 1000 }));
  assert.notEqual(scripts.length, 0, "no script was seen");
  const total = scripts.reduce((sum, { value }) => sum + value, 0);
  const rows = [
    ...scripts.map((row) => ({ ...row, isDetail: true })),
    { name: "gzipped JavaScript", value: total, target: { atMost: 160 } },
  ];
  return rows.map((row) => ({ ...row, unit: "kB" }));
}
