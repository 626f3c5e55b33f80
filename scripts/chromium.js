import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

/** CHROMIUM_PATH, else a Chromium on PATH, else Playwright's own. */
export function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "google-chrome")]);
  return process.env.CHROMIUM_PATH ?? [...onPath, chromium.executablePath()].find(existsSync);
}
