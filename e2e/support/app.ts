import { test as base, expect } from "./fixtures";

export { expect };

const IN_SIDEBAR = ["Connections", "Agents", "Evals", "Embed", "Isolation lab"];

/** Drives the built app as a person does. */
export function drive(page, site, model) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true });
  const app = {
    page,
    button,
    field,
    chat: page.getByRole("region", { name: "Chat" }),
    files: page.getByRole("region", { name: "Files" }),
    conversations: page.getByRole("navigation", { name: "Conversations" }),
    listed: page.getByRole("navigation", { name: "Conversations" }).locator("li").getByRole("link"),
    open: () => page.goto(`${site.url}/app/`),
    async connect(key = "") {
      await button("Model settings").click();
      await field("Base URL").fill(model.options.baseURL);
      await field("API key").fill(key);
      await field("Model").fill(model.options.name);
      await button("Save").click();
      await expect(page.getByRole("dialog")).toBeHidden();
    },
    /** As on a later visit, with the model already chosen. */
    async start() {
      await page.goto(site.url);
      await page.evaluate((model) => {
        const saved = JSON.parse(localStorage["fumehood:settings"] ?? "{}");
        localStorage["fumehood:settings"] = JSON.stringify({ ...saved, model });
      }, model.options);
      await app.open();
      await expect(button("Model settings")).toBeVisible();
    },
    /** Chooses from the sidebar's menu, or from the conversation's. */
    async choose(name) {
      await button(IN_SIDEBAR.includes(name) ? "More pages" : "Conversation menu").click();
      await page.locator(":popover-open").getByRole("button", { name, exact: true }).click();
    },
    async useWebContainer() {
      await app.choose("Where code runs");
      await page.getByLabel("WebContainer").check();
      await page.getByLabel("I agree").check();
      await button("Use WebContainer").click();
    },
    async say(text) {
      await field("Message").fill(text);
      await button("Send").click();
    },
    addFile: (name, content) =>
      field("Add files").setInputFiles({
        name,
        mimeType: "text/plain",
        buffer: Buffer.from(content),
      }),
  };
  return app;
}

export const test = base.extend({
  /** Every test of the app also checks that it throws nothing and talks only to what was chosen. */
  app: async ({ page, site, model }, use) => {
    const errors = [];
    const hosts = new Set();
    // A preview's page is on another port, and may throw on purpose.
    const inPreview = ({ stack = "" }) => stack.includes("http:") && !stack.includes(site.url);
    page.on("pageerror", (error) => inPreview(error) || errors.push(error.message));
    page.on("request", (request) => hosts.add(new URL(request.url()).hostname));
    await use(drive(page, site, model));
    expect(errors).toEqual([]);
    expect([...hosts].filter((host) => host !== "" && host !== "127.0.0.1")).toEqual([]);
  },
});
