import { test as base } from "@playwright/test";
import { startModel } from "./model-server.js";
import { serveSite } from "./site.js";

export { expect } from "@playwright/test";

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: as above
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    model.close();
  },

  /** An empty page with the built library as `window.fumehood`. */
  library: async ({ page, site }, use) => {
    await page.addInitScript(() => {
      window.loadLibrary = async () => {
        window.fumehood = await import(`${location.origin}/lib/index.js`);
      };
    });
    await page.goto(site.url);
    await page.evaluate(() => loadLibrary());
    await use(page);
  },
});
