import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { FOR_PREVIEWS } from "./support/fixtures";
import { startRegistry } from "./support/registry.js";

test.use(FOR_PREVIEWS);

const start = (page, title) => page.getByRole("button", { name: title }).click();

test("the spreadsheet needs no model, is labelled, and answers from its run", async ({
  app,
  page,
}) => {
  const revenue = {};
  const lines = readFileSync("src/app/starters/spreadsheet/sales.csv", "utf8").split("\n");
  for (const line of lines.filter((line) => /^\d/.test(line))) {
    const [, spelt, , units, price] = line.split(";");
    const region = spelt.trim().toLowerCase();
    revenue[region] = (revenue[region] ?? 0) + units * price.replace(",", ".");
  }
  await app.open();
  await expectAccessible(page);
  await start(page, "Analyse a spreadsheet");
  await expect(app.chat.getByText("My words were scripted")).toBeVisible({ timeout: 40_000 });
  for (const [region, total] of Object.entries(revenue)) {
    const name = `${region} €${Math.round(total).toLocaleString("en")}`;
    await expect(app.chat.getByRole("row", { name })).toBeVisible();
  }
  await expect(app.chat.getByRole("img", { name: /^Chart: Revenue by region/ })).toBeVisible();
  await expect(app.chat.getByText("Scripted", { exact: true })).toHaveCount(4);
  await expect(app.button("Stop")).toBeHidden();
  await expectAccessible(page);

  await app.button("Timeline").click();
  const timeline = page.getByRole("dialog", { name: "Timeline" });
  await timeline.getByRole("button", { name: "sales-clean.xlsx" }).click();
  await expect(timeline.getByText("240 rows, 6 columns")).toBeVisible();
  await app.button("Close").click();

  await app.say("My own question");
  await expect(page.getByRole("dialog", { name: "Settings" })).toBeVisible();
  await expect(app.field("Message")).toHaveValue("My own question");
});

test("the report says why it ends if the registry is refused, and is made if it is allowed", async ({
  app,
  page,
}) => {
  const registry = await startRegistry();
  await app.open();
  await app.choose("Connections");
  await app.field("Another registry").fill(registry.url);
  await app.button("Use").click();
  await page.keyboard.press("Escape");

  await start(page, "Write a Word report");
  await expect(app.button("Allow")).toBeVisible({ timeout: 20_000 });
  await page.keyboard.press("Escape");
  await expect(app.chat.getByText("So this tour ends here, with no report.")).toBeVisible();
  expect(registry.requests).toEqual([]);

  await app.button("New conversation").click();
  await start(page, "Write a Word report");
  await app.button("Allow").click();
  await expect(app.chat.getByText("Revenue was $245,277, and North")).toBeVisible({
    timeout: 40_000,
  });
  await expect(app.chat.locator(".step.failed")).toHaveCount(0);
  registry.close();
});

test("the failing test really fails, and then passes", async ({ app, page }) => {
  await app.open();
  await start(page, "Fix a failing test");
  await expect(app.chat.getByText("All 3 tests pass.")).toBeVisible();
  await expect(app.chat.locator(".step.failed")).toHaveCount(1);
  await expectAccessible(page);
});

test("the small app is tried by the agent, and then shown", async ({ app, page }) => {
  await app.open();
  await start(page, "Build a small app");
  await expect(app.chat.getByText("“3 left to pack”")).toBeVisible();
  const frame = app.files.frameLocator("iframe").frameLocator("iframe");
  await expect(frame.getByText("4 left to pack")).toBeVisible();
  await expectAccessible(page);
});

test("with a model, a starter opens its files and waits with its request", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await expectAccessible(page);
  await start(page, "Fix a failing test");
  await expect(app.field("Message")).toHaveValue(/^A test in this project fails/);
  expect(model.requests).toEqual([]);
  model.script({ text: "On it." });
  await app.button("Send").click();
  await expect(app.chat.getByText("On it.")).toBeVisible();
  expect(JSON.stringify(model.requests[0])).toContain("src/split-bill.js");
});
