import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** FIREFOX_PATH, else a Firefox on PATH. */
export function findFirefox() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "firefox-esr"), join(folder, "firefox")]);
  return process.env.FIREFOX_PATH ?? onPath.find(existsSync);
}

export const NO_FIREFOX =
  "The tests need Firefox, which can be installed for you only as root on Debian. Install it, and put it on PATH or set FIREFOX_PATH to its program.";
