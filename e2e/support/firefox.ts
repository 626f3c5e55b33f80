// Playwright drives only its own build of Firefox, so Puppeteer drives the one that people have.
import { test as base, expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/firefox.js";
import { findControl } from "./find-control";
import { startModel } from "./model-server.js";
import { serveSite } from "./site.js";

export { expect };

const TIMEOUT_MS = 30_000;

function launchFirefox() {
  const executablePath = findFirefox();
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    timeout: 90_000,
    defaultViewport: { width: 1280, height: 800 },
    // With no names and no proxy, it reaches loopback alone.
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      // Or WebRTC could not reach a test's listener, whatever the page did.
      "media.peerconnection.ice.loopback": true,
    },
  });
}

/** Drives a page as a person does, with a mouse and a keyboard. */
function drive(page) {
  page.setDefaultTimeout(TIMEOUT_MS);
  const tab = {
    page,
    click: async (name, options) =>
      (await page.waitForFunction(findControl, {}, name)).click(options),
    async type(name, text) {
      await tab.click(name, { count: 3 });
      await page.keyboard.type(text);
    },
    async say(text) {
      await tab.type("Message", text);
      await tab.click("Send");
    },
    /** The text of what the selector finds. `>>>` leads into a shadow root. */
    textOf: (selector) =>
      expect.poll(
        () => page.$$eval(selector, (all) => all.map((each) => each.textContent).join()),
        { timeout: TIMEOUT_MS },
      ),
  };
  return tab;
}

export const test = base.extend({
  firefox: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use) => {
      const firefox = await launchFirefox();
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** A fresh page. Its site has a port of its own, and so empty storage. It must throw nothing. */
  tab: async ({ firefox }, use) => {
    const [page, site, model] = await Promise.all([firefox.newPage(), serveSite(), startModel()]);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use({ ...drive(page), site, model, errors });
    await page.close();
    site.close();
    model.close();
    // Firefox reports a policy at work as an error, and the lab provokes one.
    expect(errors.filter((text) => !text.startsWith("Content-Security-Policy"))).toEqual([]);
  },
});
