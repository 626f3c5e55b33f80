// Installs what is missing: the packages and, with --browser, a Chromium for the tests.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";

const run = (command) => execSync(command, { stdio: "inherit" });
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isDebian = () =>
  existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  run("npm ci --include=dev");
}

if (process.argv.includes("--browser")) {
  const { findChromium } = await import("./chromium.js");
  if (!findChromium()) {
    // Debian's build needs only the package mirror; Playwright's comes from a CDN.
    run(
      isDebian() && process.getuid() === 0
        ? "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium"
        : "npx playwright install --with-deps chromium",
    );
  }
}
