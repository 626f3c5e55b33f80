import { defineConfig } from "@playwright/test";
import config from "../../playwright.config.js";

if (!process.env.LIVE_BASE_URL || !process.env.LIVE_MODEL) {
  console.error(`These checks need a real model. Name its server and the model:

  LIVE_BASE_URL=http://localhost:8080/v1 LIVE_MODEL=NAME npm run test:live

LIVE_API_KEY gives a key. LIVE_API chooses "chat" or "responses".`);
  process.exit(1);
}

export default defineConfig(config, {
  testDir: ".",
  testMatch: "*.live.ts",
  outputDir: "../../test-results/live",
  // A local server answers one request at a time, and slowly.
  workers: 1,
  timeout: 330_000,
});
