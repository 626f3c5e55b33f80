import { test as base } from "@playwright/test";
import { lacking } from "../../scripts/extras.js";
import { startModel } from "./model-server.js";
import { serveSite } from "./site.js";
import { startStandIn } from "./stand-in/server.js";

export { expect } from "@playwright/test";

export const test = base.extend({
  /** Whether the site sends the headers that WebContainer needs. */
  isolated: [false, { option: true }],
  /** "stand-in" points WebContainer's client at loopback. Only the live checks use "real". */
  runtime: ["stand-in", { option: true }],

  site: async ({ isolated }, use) => {
    const site = await serveSite({ isolated });
    await use(site);
    site.close();
  },

  /** Only an isolated page can boot WebContainer, so none is ever without the stand-in. */
  standIn: [
    async ({ context, isolated, runtime, serviceWorkers }, use) => {
      if (runtime === "real" || (!isolated && serviceWorkers === "block")) return use(undefined);
      base.skip(...lacking("Linux"));
      const standIn = await startStandIn();
      await context.addInitScript((url) => (window.WEBCONTAINER_API_IFRAME_URL = url), standIn.url);
      await use(standIn);
      standIn.close();
    },
    { auto: true },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    model.close();
  },

  /** An empty page with the built library as `window.fumehood`. */
  library: async ({ page, site }, use) => {
    await openLibrary(page, site);
    await use(page);
  },
});

export async function openLibrary(page, site) {
  await page.addInitScript(() => {
    window.loadLibrary = async () => {
      window.fumehood = await import(`${location.origin}/lib/index.js`);
    };
  });
  await page.goto(site.url);
  await page.evaluate(() => loadLibrary());
}

/** For tests that leave nothing in the page. Its workers and their wasm are then loaded once. */
export const inSharedPage = (test) =>
  test.extend({
    sharedPage: [
      async ({ browser }, use) => {
        const [page, site] = [await browser.newPage(), await serveSite()];
        await openLibrary(page, site);
        await use(page);
        await page.close();
        site.close();
      },
      { scope: "worker" },
    ],
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    standIn: [({}, use) => use(undefined), { auto: true }],
    library: ({ sharedPage }, use) => use(sharedPage),
  });
