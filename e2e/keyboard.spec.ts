// Whole jobs with no pointer, and what a screen reader is told on the way. The model is scripted.
import { expectAccessible } from "./support/accessible";
import { test as base, expect } from "./support/app";
import { gate } from "./support/model-server.js";

const test = base.extend({
  keys: async ({ page }, use) => {
    const { keyboard } = page;
    const keys = {
      /** Tabs to it, and fails if no ring shows where the focus is. */
      async reach(target, key = "Tab") {
        const element = await target.elementHandle();
        const isThere = () => element.evaluate((element) => element.matches(":focus-visible"));
        for (let presses = 0; !(await isThere()); presses++) {
          expect(presses, `${target} is out of reach`).toBeLessThan(40);
          await keyboard.press(key);
        }
      },
      async press(target, key) {
        await keys.reach(target, key);
        await keyboard.press("Enter");
      },
      async fill(target, text) {
        await keys.reach(target);
        await keyboard.press("ControlOrMeta+A");
        await keyboard.insertText(text);
      },
      async say(text) {
        await keyboard.insertText(text);
        await keyboard.press("Enter");
      },
      async command(name) {
        await keyboard.press("ControlOrMeta+K");
        await expect(page.getByRole("combobox")).toBeFocused();
        await keys.say(name);
      },
    };
    await use(keys);
  },
});

test("a model is connected, a file is added, a call is approved and the result is taken away", async ({
  app,
  page,
  keys,
  model,
}) => {
  const heard = [];
  await page.exposeFunction("hear", (text) => heard.push(text));
  await page.addInitScript(() => {
    const { attachShadow } = Element.prototype;
    Element.prototype.attachShadow = function (options) {
      const root = attachShadow.call(this, options);
      const listen = (changes) => {
        for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes]))
          hear(node.textContent);
      };
      if (this.closest("[role=log]"))
        new MutationObserver(listen).observe(root, { childList: true });
      return root;
    };
  });
  await app.open();
  await keys.press(app.button("Connect a model"), "Shift+Tab");
  await keys.fill(app.field("Base URL"), model.options.baseURL);
  await keys.fill(app.field("Model"), model.options.name);
  await keys.press(app.button("Save"));

  const choosing = page.waitForEvent("filechooser");
  await keys.press(app.field("Add files"));
  await (await choosing).setFiles({
    name: "n.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("n\n1\n"),
  });
  await expect(app.files).toContainText("n.csv");

  const held = gate();
  model.script(
    {
      text: "Here is **your** file.",
      hold: held.hold,
      calls: ["other.csv", "n.csv"].map((path) => ({ name: "download_file", input: { path } })),
    },
    { text: "It is saved." },
    { text: "On and on", hold: gate().hold },
  );
  await keys.command("write");
  await keys.say("Give me the file");
  await expect(app.chat).toContainText("Here");
  await expect.poll(() => heard).toEqual(["The agent is working."]);
  held.release();

  await keys.press(app.button("Deny"), "Shift+Tab");
  await expect(page.getByRole("region", { name: "Approval" })).toContainText("n.csv");
  const devTools = await page.context().newCDPSession(page);
  const accessibleText = async () =>
    (await devTools.send("Accessibility.getFullAXTree")).nodes.map(({ name }) => name?.value);
  await expect.poll(accessibleText).toContain("The agent needs your approval: download_file");
  const downloading = page.waitForEvent("download");
  await keys.press(app.button("Allow once"), "Shift+Tab");
  expect((await downloading).suggestedFilename()).toBe("n.csv");
  await expect(app.field("Message")).toBeFocused();
  await expect(app.button("Stop")).toBeHidden();
  await keys.say("More");
  await expect(app.chat).toContainText("On");
  await page.keyboard.press("Escape");
  await expect
    .poll(() => heard.filter((text) => text !== "The agent is working."))
    .toEqual([
      "Here is your file.",
      "The agent needs your approval: download_file",
      "The agent needs your approval: download_file",
      "It is saved.",
      "The agent has answered.",
      "You stopped this turn.",
    ]);
});

test("a fork is edited, tried in the terminal and merged", async ({ app, page, keys }) => {
  await app.open();
  await app.addFile("note.txt", "one");
  await expect(app.files).toContainText("note.txt");
  const original = new URL(page.url()).hash;
  await app.addFile("a.txt", "first in the list");
  await expect(app.files).toContainText("first in the list");
  await keys.command("note.txt");
  await expect(app.files.getByRole("textbox")).toHaveText("one");
  await keys.command("fork");
  await expect(app.listed).toHaveCount(2);

  await expect(page.getByText("Forked here")).toBeVisible();
  await expect(app.files.getByRole("textbox")).toHaveText("one");
  await keys.fill(app.files.getByRole("textbox"), "two");
  await keys.command("terminal");
  const terminal = page.getByRole("region", { name: "Terminal" });
  await expect(terminal.getByRole("textbox")).toBeFocused();
  await keys.say("rev note.txt");
  await expect(terminal).toContainText("owt");
  await keys.reach(app.field("Message"), "Shift+Tab");

  await keys.command("timeline");
  await keys.press(app.button("Merge…"));
  await keys.press(app.button("Merge"));
  await expect(app.listed.and(page.locator("[aria-current=page]"))).toHaveAttribute(
    "href",
    original,
  );
  await keys.command("note.txt");
  await expect(app.files.getByRole("textbox")).toHaveText("two");
});

test("the palette finds conversations and commands, and gives the focus back", async ({
  app,
  page,
  keys,
  model,
}) => {
  await app.start();
  model.script({ text: "Hello." });
  await app.say("<b>Crème</b> recipes");
  await expect(app.chat).toContainText("Hello.");
  await keys.command("new");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("New conversation");

  await page.keyboard.press("ControlOrMeta+K");
  const chosen = page.getByRole("option", { selected: true });
  await expect(chosen).toBeVisible();
  await page.keyboard.press("ArrowUp");
  await expect(chosen).toHaveText("<b>Crème</b> recipesConversation");
  await expectAccessible(page);
  await page.keyboard.insertText("no such thing");
  await expect(page.getByRole("dialog")).toContainText("Nothing matches.");
  // The browser says only later that a dialog has closed.
  await page.evaluate(async () => {
    document.querySelector("dialog[open]").close();
    dispatchEvent(new KeyboardEvent("keydown", { key: "k", ctrlKey: true, metaKey: true }));
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  });
  await expect(page.getByRole("combobox")).toHaveValue("");
  await page.keyboard.press("Escape");
  await expect(app.field("Message")).toBeFocused();

  await keys.command("creme");
  await expect(app.chat).toContainText("Hello.");
  await keys.command("backup");
  await expect(page.getByRole("dialog", { name: "Storage" })).toBeVisible();
});

test("the list of conversations can be skipped, and on a narrow screen it takes and returns the focus", async ({
  app,
  page,
  keys,
}) => {
  await app.open();
  await keys.press(app.button("Skip to the message box"), "Shift+Tab");
  await expect(app.field("Message")).toBeFocused();

  await page.setViewportSize({ width: 390, height: 800 });
  await keys.press(app.button("Conversations"), "Shift+Tab");
  await expect(app.button("Close the list")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(app.conversations).toBeHidden();
  await expect(app.button("Conversations")).toBeFocused();
});
