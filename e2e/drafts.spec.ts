// Typed text outlasts Escape, a change of tab and a reload. The model is scripted.
import { drive, expect, test } from "./support/app";
import { storedUnder, test as widgetTest } from "./support/host-page";

const stored = async (page) => JSON.stringify(await storedUnder(page, "fumehood"));

/** The buttons that lead to a form, the one that opens it, and what is typed there. */
const FORMS = [
  { way: ["Memory"], typed: { "New fact": "I like tea" } },
  { way: ["Memory", "Skills"], opener: "Write one", typed: { "SKILL.md": "Half a skill" } },
  {
    way: ["Memory", "Instructions"],
    opener: "Write instructions",
    typed: { "Text of the instructions": "Be brief" },
  },
  { way: ["Agents"], opener: "Add an agent", typed: { Name: "Clerk", Instructions: "File it" } },
  { way: ["Embed"], typed: { Instructions: "Sell shoes", Title: "Shop" } },
  { way: ["Set a goal"], typed: { Objective: "Pass", Rubric: "No skipped test" } },
  { way: ["Evals"], typed: { "Extra instructions": "Think twice" } },
  { way: ["Connections"], opener: "Add a server", typed: { Name: "crm" } },
  { way: ["Model settings"], typed: { Model: "another-model" } },
];

const IN_MENUS = ["Agents", "Embed", "Set a goal", "Evals", "Connections"];
const press = (app, name) =>
  IN_MENUS.includes(name) ? app.choose(name) : app.button(name).click();

for (const { way, opener, typed } of FORMS) {
  test(`${way.join(", ")}: the text is back after Escape and a reload`, async ({ app, page }) => {
    const open = async () => {
      for (const name of way) await press(app, name);
    };
    const expectTyped = async () => {
      await open();
      for (const [name, text] of Object.entries(typed))
        await expect(app.field(name)).toHaveValue(text);
    };
    await app.start();
    await open();
    if (opener) await app.button(opener).click();
    for (const [name, text] of Object.entries(typed)) await app.field(name).fill(text);
    await app.button("Close").press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
    await expectTyped();
    await page.reload();
    await expectTyped();

    if (typed.Model) await expect(app.field("Base URL")).toHaveValue(/127.0.0.1/);
    if (!opener) return;
    await app.button("Cancel").click();
    await expect(app.button(opener)).toBeVisible();
    await expect.poll(() => stored(page)).not.toContain(Object.values(typed)[0]);
  });
}

test("a typed key or address outlasts Escape, and is never stored", async ({ app, page }) => {
  const forms = {
    "Model settings": { "Base URL": "http://127.0.0.1:1/SECRET", "API key": "SECRET", Model: "m1" },
    Connections: { Address: "http://127.0.0.1:1/SECRET", Token: "SECRET", Name: "crm" },
    Embed: { "Proxy address": "/api?key=SECRET", Title: "sk-SECRETSECRETSECRET Shop" },
  };
  await app.start();
  for (const [dialog, typed] of Object.entries(forms)) {
    await press(app, dialog);
    if (dialog === "Connections") await app.button("Add a server").click();
    for (const [name, text] of Object.entries(typed)) await app.field(name).fill(text);
    await page.keyboard.press("Escape");
    await press(app, dialog);
    for (const [name, text] of Object.entries(typed))
      await expect(app.field(name)).toHaveValue(text);
    await page.keyboard.press("Escape");
  }
  await expect.poll(() => stored(page)).toContain("Shop");
  expect(await stored(page)).not.toContain("SECRET");
});

test("a message's new wording is kept, and is deleted with its conversation", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  model.script({ text: "Hi." });
  await app.say("Hello");
  await app.button("Edit").click();
  await app.field("New wording").fill("Reworded");
  await page.keyboard.press("Escape");
  await app.button("Edit").click();
  await expect(app.field("New wording")).toHaveValue("Reworded");
  await page.reload();
  await expect(app.field("New wording")).toHaveValue("Reworded");

  await app.listed.first().hover();
  await app.conversations.getByRole("button", { name: /^Delete/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => stored(page)).not.toContain("Reworded");
});

test("a deleted agent's drafts go with it, and the user's stay", async ({ app, page }) => {
  const card = (name) =>
    page.getByRole("article", { name: "Bot" }).getByText(name, { exact: true });
  await app.start();
  await app.button("Memory").click();
  await app.field("New fact").fill("Mine");
  await page.keyboard.press("Escape");
  await app.choose("Agents");
  await app.button("Add an agent").click();
  await app.field("Name").fill("Bot");
  await app.button("Save").click();
  await card("Memory").click();
  await app.field("New fact").fill("Half a fact");
  await expect.poll(() => stored(page)).toContain("Half a fact");
  await page.reload();

  await app.choose("Agents");
  await card("Delete").click();
  await page
    .getByRole("dialog", { name: "Delete Bot?" })
    .getByText("Delete", { exact: true })
    .click();
  await expect(card("Memory")).toBeHidden();
  expect(await stored(page)).not.toContain("Half a fact");
  expect(await stored(page)).toContain("Mine");
});

test("two tabs each keep their own draft, and a closed tab's is taken over", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  await app.start();
  await app.field("Message").fill("From the first");
  const other = drive(await context.newPage(), site, model);
  await other.open();
  await other.field("Message").fill("From the second");
  for (const tab of [app, other, app]) {
    await tab.page.reload();
    await expect(tab.field("Message")).not.toHaveValue("");
  }
  await expect(app.field("Message")).toHaveValue("From the first");
  await expect(other.field("Message")).toHaveValue("From the second");

  model.script({ text: "Got it." });
  await other.button("Send").click();
  await expect(other.chat).toContainText("Got it.");
  await page.close();
  await expect(async () => {
    await other.open();
    await expect(other.field("Message")).toHaveValue("From the first", { timeout: 3000 });
  }).toPass();
});

widgetTest("two tabs of a widget each keep their own draft", async ({ host, page, context }) => {
  await host.open('storage-key="ann"');
  await host.box.fill("From the first");
  await expect.poll(() => page.evaluate(() => indexedDB.databases())).toHaveLength(1);
  await expect.poll(() => storedUnder(page, "ann")).toContain("From the first");
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByLabel("Message", { exact: true }).fill("From the second");
  await expect.poll(() => storedUnder(other, "ann")).toContain("From the second");
  await page.reload();
  await expect(host.box).toHaveValue("From the first");
});
