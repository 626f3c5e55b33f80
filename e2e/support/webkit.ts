// Drives WebKitGTK by W3C WebDriver. Playwright's own WebKit is ahead of Safari, and would hide faults.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test as base, expect } from "@playwright/test";
import { findWebKit } from "../../scripts/webkit.js";
import { findControl } from "./find-control";
import { startModel } from "./model-server.js";
import { listen, serveSite } from "./site.js";

export { expect };

const POLL = { timeout: 30_000, intervals: [100] };

async function launchWebKit(home) {
  const paths = findWebKit();
  const screen = spawn(
    paths.xvfb,
    ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"],
    { stdio: ["ignore", "pipe", "ignore"] },
  );
  const display = String(await once(screen.stdout, "data")).trim();
  const spare = await listen();
  spare.close();
  const driver = spawn(paths.driver, [`--port=${new URL(spare.url).port}`, "--host=127.0.0.1"], {
    stdio: "ignore",
    // No proxy, no GPU and nothing of the user's own profile.
    env: {
      PATH: process.env.PATH,
      HOME: home,
      DISPLAY: `:${display}`,
      NO_AT_BRIDGE: "1",
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    },
  });
  const stop = () => [driver, screen].map((each) => each.kill());

  async function request(method, path, body) {
    const response = await fetch(spare.url + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  }

  try {
    await expect(() => request("GET", "/status")).toPass(POLL);
    const { sessionId } = await request("POST", "/session", {
      capabilities: { alwaysMatch: { timeouts: { script: 90_000 } } },
    });
    const command = (path, body) =>
      request(body ? "POST" : "GET", `/session/${sessionId}/${path}`, body);
    await command("window/rect", { width: 1280, height: 860 });
    return { command, close: () => request("DELETE", `/session/${sessionId}`).finally(stop) };
  } catch (error) {
    stop();
    throw error;
  }
}

/** Drives the page as a person does, with a mouse and a keyboard. */
function drive(command) {
  /** Takes a function or an expression, as Playwright's does. */
  const evaluate = (work, ...args) =>
    command("execute/sync", {
      script: `return (${work})${typeof work === "string" ? "" : "(...arguments)"}`,
      args,
    });
  async function waitFor(work, ...args) {
    let found = null;
    const look = async () => (found = await evaluate(work, ...args));
    await expect.poll(look, { ...POLL, message: `Waiting for ${args[0] ?? work}` }).toBeTruthy();
    return found;
  }
  const on = (element, action, body = {}) =>
    command(`element/${Object.values(element)[0]}/${action}`, body);
  const find = (selector) => waitFor((it) => document.querySelector(it), selector);
  const tab = {
    evaluate,
    waitFor,
    goto: (url) => command("url", { url }),
    reload: () => command("refresh", {}),
    async click(name) {
      const origin = await waitFor(findControl, name);
      await evaluate((it) => it.scrollIntoView({ block: "nearest" }), origin);
      const actions = [
        { type: "pointerMove", origin, x: 0, y: 0 },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
      ];
      await command("actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
    },
    type: async (name, text) => on(await waitFor(findControl, name), "value", { text }),
    upload: async (text) => on(await find('input[aria-label="Add files"]'), "value", { text }),
    async say(text) {
      await tab.type("Message", text);
      await tab.click("Send");
    },
    /** The text of what the selector finds, in the widget if the page has one. */
    textOf: (selector) =>
      expect.poll(
        () =>
          evaluate((selector) => {
            const root = document.querySelector("fumehood-agent")?.shadowRoot ?? document;
            return [...root.querySelectorAll(selector)].map((each) => each.textContent).join();
          }, selector),
        POLL,
      ),
  };
  return tab;
}

export const test = base.extend({
  webkit: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use, { project }) => {
      const webkit = await launchWebKit(`${project.outputDir}/webkit-home`);
      await use(webkit);
      await webkit.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** Its site has a port of its own, and so empty storage. */
  tab: async ({ webkit }, use) => {
    const [site, model] = await Promise.all([serveSite(), startModel()]);
    const tab = drive(webkit.command);
    await use({ ...tab, site, model });
    await tab.goto("about:blank");
    site.close();
    model.close();
  },
});
