import { test as base } from "@playwright/test";
import { lacking } from "../../scripts/extras.js";
import { startModel } from "./model-server.js";
import { serveSite } from "./site.js";
import { startStandIn } from "./stand-in/server.js";

export { expect } from "@playwright/test";

/** A preview needs its own service worker, and the app's would download the whole app. */
export const FOR_PREVIEWS = { serviceWorkers: "allow", appWorker: false };

export const test = base.extend({
  /** Whether the site sends the headers that WebContainer needs. */
  isolated: [false, { option: true }],
  /** "stand-in" points WebContainer's client at loopback. Only the live checks use "real". */
  runtime: ["stand-in", { option: true }],

  /** Whether the app's service worker is installed, if the test allows any. */
  appWorker: [true, { option: true }],

  context: async ({ context, appWorker }, use) => {
    if (!appWorker) await context.addInitScript(withoutAppWorker);
    await use(context);
  },

  site: async ({ isolated }, use) => {
    const site = await serveSite({ isolated });
    await use(site);
    site.close();
  },

  /** Only an isolated page can boot WebContainer, so none is ever without the stand-in. */
  standIn: [
    async ({ context, isolated, runtime, serviceWorkers, appWorker }, use) => {
      const mayBeIsolated = isolated || (serviceWorkers === "allow" && appWorker);
      if (runtime === "real" || !mayBeIsolated) return use(undefined);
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

function withoutAppWorker() {
  const { prototype } = globalThis.ServiceWorkerContainer ?? class {};
  const { register } = prototype;
  prototype.register = function (url, options) {
    return url === "./service-worker.js" ? Promise.reject() : register.call(this, url, options);
  };
}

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
        const [page, site] = [
          await browser.newPage({ serviceWorkers: "allow" }),
          await serveSite(),
        ];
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
