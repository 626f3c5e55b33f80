import { defineConfig } from "@playwright/test";
import { findChromium, findHeadlessShell } from "./scripts/chromium.js";

/** These depend on which frames get a process of their own, which the headless shell does otherwise. */
const WHOLE_BROWSER = /(lab-matrix|previews)\.spec\.ts$/;

const on = (executablePath) => ({ launchOptions: { executablePath } });

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  snapshotPathTemplate: "e2e/snapshots/{arg}{ext}",
  reporter: [["list"], ["./e2e/support/not-run.js"]],
  use: {
    // Each new profile would download the whole app into its cache. hosting.spec.ts allows it.
    serviceWorkers: "block",
  },
  projects: [
    { name: "shell", testIgnore: WHOLE_BROWSER, use: on(findHeadlessShell() ?? findChromium()) },
    { name: "browser", testMatch: WHOLE_BROWSER, use: on(findChromium()) },
  ],
});
