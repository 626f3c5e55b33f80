import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openApp } from "../support/app-page.js";
import { openBrowser, PROFILES } from "../support/browser.js";

const FILE_MB = 50;
const SIZES_MB = [250, 1500];
const PATIENCE = { timeout: 900_000, polling: 500 };

export const title = "the memory that the app's backup and restore take, at two sizes";

/** Runs in the page. Random bytes, which nothing compresses or shares. */
async function fill(count, bytes) {
  const { openPlayground } = await import("/lib/index.js");
  const playground = await openPlayground({
    model: { baseURL: "/", name: "none" },
    storageKey: "fumehood",
  });
  for (let n = 0; n < count; n++) {
    const data = new Uint8Array(bytes);
    for (let at = 0; at < bytes; at += 65_536)
      crypto.getRandomValues(data.subarray(at, at + 65_536));
    await playground.create({ files: { data } });
  }
  await playground.close();
}

/** The most that all the browser's processes take on top of what they did, as Linux counts it. */
async function peakOf(browser, work) {
  const session = await browser.target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const now = () =>
    processInfo
      .flatMap(({ id }) =>
        existsSync(`/proc/${id}`)
          ? [...readFileSync(`/proc/${id}/status`, "utf8").matchAll(/Rss(?:Anon|Shmem):\s*(\d+)/g)]
          : [],
      )
      .reduce((sum, [, kilobytes]) => sum + kilobytes / 1000, 0);
  const [resting, start] = [now(), performance.now()];
  let peak = resting;
  const watch = setInterval(() => (peak = Math.max(peak, now())), 50);
  await work().finally(() => clearInterval(watch));
  return { megabytes: peak - resting, seconds: (performance.now() - start) / 1000 };
}

/** In a browser of its own, on the storage page. */
async function inApp(site, prepare, work) {
  const { browser, close } = await openBrowser();
  try {
    const first = await browser.newPage();
    await first.goto(site.url);
    await prepare(first);
    await first.close();
    const page = await openApp({ browser, site }, { options: { baseURL: site.url, name: "none" } });
    await page.locator("::-p-text(Stored in this browser)").click();
    await page.waitForSelector("::-p-text(used of about)");
    return await peakOf(browser, () => work(page, browser));
  } finally {
    await close();
  }
}

export async function measure({ site }) {
  const rows = [];
  for (const size of SIZES_MB) {
    const [count, folder] = [size / FILE_MB, resolve(mkdtempSync(`${PROFILES}/downloads-`))];
    const saved = () => readdirSync(folder).find((name) => name.endsWith(".zip"));
    const backup = await inApp(
      site,
      (page) => page.evaluate(fill, count, FILE_MB * 1e6),
      async (page, browser) => {
        const session = await browser.target().createCDPSession();
        await session.send("Browser.setDownloadBehavior", {
          behavior: "allow",
          downloadPath: folder,
        });
        await page.locator("::-p-aria(Back up everything)").click();
        await page.waitForSelector(".check-result", PATIENCE);
        assert.ok(await page.$(".check-result.good"));
        while (!saved()) await sleep(200);
      },
    );
    const restore = await inApp(
      site,
      () => {},
      async (page) => {
        const [chooser] = await Promise.all([
          page.waitForFileChooser(),
          page.locator("::-p-aria(Restore a backup)").click(),
        ]);
        await chooser.accept([`${folder}/${saved()}`]);
        await page.waitForSelector(".check-result", PATIENCE);
        assert.ok(await page.$(`::-p-text(Restored ${count} conversations)`));
      },
    );
    rmSync(folder, { recursive: true });
    for (const [name, { megabytes, seconds }] of Object.entries({ backup, restore })) {
      rows.push({
        name: `${name} of ${size} MB, memory`,
        value: Math.round(megabytes),
        unit: "MB",
      });
      rows.push({ name: `${name} of ${size} MB, time`, value: seconds, unit: "s" });
    }
  }
  return rows;
}
