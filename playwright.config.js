import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/chromium.js";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  snapshotPathTemplate: "e2e/snapshots/{arg}{ext}",
  reporter: "list",
  use: {
    // Each new profile would download the whole app into its cache. hosting.spec.ts allows it.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium() },
  },
});
