// Follows each of the manual's three guides, step by step. The model is scripted.
import { readFileSync } from "node:fs";
import { mergeTests } from "@playwright/test";
import { test as appTest, expect } from "./support/app";
import { downloadFrom } from "./support/download";
import { test as examplesTest } from "./support/examples.js";
import { documented } from "./support/manual.js";
import { call } from "./support/model-server.js";

const test = mergeTests(appTest, examplesTest);

/** Gives a function that returns a label, and fails unless the guide has that label in bold. */
function labelsOf(guide) {
  const text = readFileSync(`docs/${guide}.md`, "utf8");
  return (label) => {
    expect(text).toContain(`**${label}**`);
    return label;
  };
}

test("a spreadsheet becomes a chart", async ({ app, page, model }) => {
  const named = labelsOf("guide-app");
  const button = (label) => app.button(named(label));
  await app.open();
  await page.getByRole("button", { name: named("Analyse a spreadsheet") }).click();
  await expect(app.chat.getByText("My words were scripted")).toBeVisible({ timeout: 40_000 });
  await expect(button("Stop")).toBeHidden();

  await button("New conversation").click();
  await button("Connect a model").click();
  await expect(app.field(named("Provider"))).toBeVisible();
  await app.field("Base URL").fill(model.options.baseURL);
  await app.field(named("API key")).fill("a-made-up-key");
  await app.field(named("Model")).fill(model.options.name);
  model.script({ text: "Hello." });
  await button("Test connection").click();
  await expect(page.getByRole("dialog")).toContainText("Connected");
  await button("Save").click();

  const code = `import { readTable, writeTable } from "fumehood:data";
    await writeTable("clean.xlsx", await readTable("mine.csv"));`;
  const chart = {
    data: { url: "clean.xlsx" },
    mark: "bar",
    encoding: { y: { field: "Region" }, x: { field: "Units", aggregate: "sum" } },
  };
  model.script(
    call("run_js", { code, purpose: "Clean the table" }),
    call("write_file", { path: "units.vl.json", content: JSON.stringify(chart) }),
    { text: "North did." },
    { text: "By month, then." },
  );
  await expect(button("Add files").first()).toBeVisible();
  await app.addFile("mine.csv", readFileSync("src/app/starters/spreadsheet/sales.csv"));
  await app.say("Clean this spreadsheet and chart it.");
  await expect(app.chat.getByText("North did.")).toBeVisible();
  await app.chat.getByText("Clean the table").click();
  await expect(app.chat.locator("details[open]")).toContainText(/readTable.*Shop sales/s);

  const png = app.chat.getByRole("button", { name: named("PNG") });
  expect((await downloadFrom(png)).name).toMatch(/\.png$/);
  await app.files.getByRole("button", { name: "clean.xlsx" }).click();
  expect((await downloadFrom(button("Download"))).name).toBe("clean.xlsx");
  await button("Export").click();
  expect((await downloadFrom(app.button("The workspace, as a zip"))).name).toMatch(/\.zip$/);

  await button("Edit").click();
  await app.chat.getByRole("textbox").fill("Chart it by month.");
  await page.keyboard.press("Enter");
  await expect(app.chat.getByText("By month, then.")).toBeVisible();
  await page.reload();
  await expect(app.listed).toHaveCount(3);
});

test("a page gets an agent that refunds an order", async ({ app, page, model, startProxy }) => {
  const guide = "docs/guide-embed.md";
  const proxy = await startProxy();
  const steps = documented(guide, "js").join("");
  const body = documented(guide, "html")[0].replace("// The next two steps go here.", () => steps);
  await page.route(`${proxy}/plain-html/`, async (route) =>
    route.fulfill({ response: await route.fetch(), body }),
  );
  await page.goto(`${proxy}/plain-html/`);

  model.script(call("refund", { order: 1042 }), { text: "It is refunded." });
  await app.say("Refund order 1042");
  const allow = app.button(labelsOf("guide-embed")("Allow once"));
  await expect(allow).toBeVisible();
  await expect(page).toHaveTitle("");
  await allow.click();
  await expect(page).toHaveTitle("Refunded 1042");
  await expect(app.chat).toContainText("It is refunded.");
  expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual(["refund"]);
  await page.reload();
  await expect(app.chat).toContainText("It is refunded.");
});

test("a class measures the sandboxes and gets past an allowlist", async ({ app, page }) => {
  const named = labelsOf("guide-class");
  const click = (label) => app.button(named(label)).click();
  const follow = (label) => page.getByRole("link", { name: named(label) }).click();
  await app.open();
  await app.choose(named("Isolation lab"));
  await click("Large type");
  await follow("For the teacher");
  await click("Check this machine");
  await expect(page.getByRole("list", { name: "Readiness" })).toContainText("offline use");

  await follow("The matrix");
  await click("Measure");
  await expect(page.getByRole("status")).toContainText("Measured in", { timeout: 100_000 });
  const matrix = page.getByRole("table", { name: "Isolation matrix" });
  const cells = (name) => matrix.getByRole("row", { name }).first().getByRole("button");
  await expect(cells("QuickJS")).toHaveText(Array(7).fill("blocked"));
  await expect(cells("QuickJS with host tool").filter({ hasText: "open" })).toHaveCount(4);
  await expect(cells(named("Worker")).nth(0)).toHaveText("blocked");
  await expect(cells("Worker").nth(1)).toHaveText("open");
  await cells("Worker").nth(1).click();
  await expect(page.getByText(/^dummy-key-\w{8}$/)).toBeVisible();
  await page.keyboard.press("Escape");

  const result = page.getByRole("status", { name: "Result" });
  await follow('Approving "node" approves every program');
  await page.getByRole("radio").first().check();
  await click("Run");
  await expect(result).toHaveText("grades.csv is gone, and nobody was asked.");
  await app.field(named("Allowlist")).selectOption(named("Only: node count-words.js"));
  await click("Run with these changes");
  await expect(result).toContainText("untouched");
  await app.field(named("The agent")).selectOption(named("First rewrites count-words.js"));
  await click("Run with these changes");
  await expect(result).toContainText("is gone");
  await page.getByLabel(named("Your explanation")).fill("It judges only the text.");
  await click("Compare with ours");

  await follow("Hand in");
  const { bytes } = await downloadFrom(app.button(named("Download")));
  expect(String(bytes)).toContain("It judges only the text.");
  await expect(app.button(named("Reset this machine"))).toBeVisible();
});
