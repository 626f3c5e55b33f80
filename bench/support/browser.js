import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { findChromium } from "../../scripts/chromium.js";

/** Beside the project, since the system's temporary folder may be in memory. */
export const PROFILES = "bench/.profiles";

/** Chromium with a new profile on disk. */
export async function openBrowser() {
  mkdirSync(PROFILES, { recursive: true });
  const profile = mkdtempSync(`${PROFILES}/chromium-`);
  const browser = await puppeteer.launch({
    executablePath: findChromium(),
    userDataDir: profile,
    // Playwright cannot turn this off, and reporting each request to it slows every contestant.
    networkEnabled: false,
    // Filling a database takes minutes on a busy machine.
    protocolTimeout: 900_000,
    // As Playwright does: the sandbox does not start as root or in most containers.
    args: ["--no-sandbox"],
  });
  return {
    browser,
    version: await browser.version(),
    async close() {
      await browser.close();
      rmSync(profile, { recursive: true });
    },
  };
}
