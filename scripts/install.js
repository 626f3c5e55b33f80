// Installs what is missing: the packages, with --bench the benchmarks' peers, with --live the live
// checks' tables, with --browser a Chromium and the packages that tests install, and with --firefox,
// --webkit and --nats a Firefox, a WebKitGTK and a nats-server, where it can.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { findFirefox } from "./firefox.js";
import { findNats } from "./nats.js";
import { findWebKit } from "./webkit.js";

const run = (command, cwd) => execSync(command, { cwd, stdio: "inherit" });
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const canUseApt = () =>
  existsSync("/etc/os-release") &&
  /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8")) &&
  process.getuid() === 0;
const apt = (name) => `apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y ${name}`;

const EXTRAS = { "--browser": "e2e/packages", "--bench": "bench", "--live": "e2e/live" };

for (const folder of [".", ...process.argv.flatMap((flag) => EXTRAS[flag] ?? [])]) {
  if (
    modified(`${folder}/node_modules/.package-lock.json`) < modified(`${folder}/package-lock.json`)
  ) {
    // `npm pack --dry-run` would hand its flag down.
    run("npm ci --include=dev --ignore-scripts --no-dry-run", folder);
  }
}

if (process.argv.includes("--browser")) {
  const { findChromium, findHeadlessShell } = await import("./chromium.js");
  if (!findChromium()) {
    // Debian's build needs only the package mirror; Playwright's comes from a CDN.
    run(canUseApt() ? apt("chromium") : "npx playwright install chromium");
  }
  if (!findHeadlessShell() && canUseApt()) run(apt("chromium-headless-shell"));
}

if (process.argv.includes("--firefox") && !findFirefox() && canUseApt()) run(apt("firefox-esr"));
if (process.argv.includes("--webkit") && !findWebKit() && canUseApt())
  run(apt("webkit2gtk-driver xvfb"));
if (process.argv.includes("--nats") && !findNats() && canUseApt()) run(apt("nats-server"));
