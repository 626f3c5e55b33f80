import { defineConfig } from "@playwright/test";
import config from "../../playwright.config.js";

export default defineConfig(config, {
  testDir: ".",
  testMatch: "*.live.ts",
  reporter: [["list"], ["../support/not-run.js"]],
  outputDir: "../../test-results/live",
  // A local server answers one request at a time, and slowly.
  workers: 1,
  timeout: 330_000,
});
