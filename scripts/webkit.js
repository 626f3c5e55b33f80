import { existsSync } from "node:fs";
import { onPath } from "./on-path.js";

/** WebKitGTK's WebDriver, and the X server that it needs, as it has no headless mode. */
export function findWebKit() {
  const [driver, xvfb] = ["WebKitWebDriver", "Xvfb"].map((name) => onPath(name).find(existsSync));
  return driver && xvfb ? { driver, xvfb } : undefined;
}
