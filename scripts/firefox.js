import { existsSync } from "node:fs";
import { onPath } from "./on-path.js";

const USUAL_PLACES = [
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

/** FIREFOX_PATH, else a Firefox on PATH or where its installer puts it. */
export const findFirefox = () =>
  process.env.FIREFOX_PATH ??
  [...onPath("firefox-esr", "firefox"), ...USUAL_PLACES].find(existsSync);
