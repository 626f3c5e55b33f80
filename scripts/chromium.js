import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { onPath } from "./on-path.js";

/** CHROMIUM_PATH, else a Chromium on PATH, else Playwright's own. */
export function findChromium() {
  return (
    process.env.CHROMIUM_PATH ??
    [...onPath("chromium", "google-chrome"), chromium.executablePath()].find(existsSync)
  );
}

/** The same engine without the browser around it, which takes a third less processor time. */
export const findHeadlessShell = () =>
  process.env.CHROMIUM_PATH ?? onPath("chromium-headless-shell").find(existsSync);
