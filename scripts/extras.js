// What some tests need besides Node and Chromium. Without it they are named as not run, and CI fails.
import { existsSync } from "node:fs";
import { findFirefox } from "./firefox.js";
import { findNats } from "./nats.js";
import { onPath } from "./on-path.js";
import { fetchWheels } from "./test-wheels.js";
import { findWebKit } from "./webkit.js";

const EXTRAS = {
  archivers: [
    () =>
      process.platform === "linux" &&
      ["gzip", "tar", "zip", "unzip"].every((name) => onPath(name).some(existsSync)),
    "It needs Linux, with gzip, tar, zip and unzip.",
  ],
  Firefox: [findFirefox, "Install Firefox, and put it on PATH or set FIREFOX_PATH."],
  git: [() => onPath("git").some(existsSync), "Install git."],
  Linux: [
    () => process.platform === "linux",
    "The stand-ins for WebContainer and Daytona need Linux.",
  ],
  NATS: [findNats, "Install nats-server, and put it on PATH."],
  POSIX: [
    () => process.platform !== "win32",
    "It needs the signals, paths or commands of Linux or macOS.",
  ],
  WebKit: [findWebKit, "It needs Linux, with WebKitWebDriver and Xvfb on PATH."],
  wheels: [fetchWheels, "Install Python with a pip that reaches its index."],
};

/** The arguments for a test's `skip`. */
export function lacking(name) {
  const [isHere, reason] = EXTRAS[name];
  const isLacking = !isHere();
  if (isLacking && process.env.CI) throw new Error(`In CI every test must run. ${reason}`);
  return [isLacking, reason];
}
