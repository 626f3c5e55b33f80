import { expect, test } from "./support/app";
import { call, startModel } from "./support/model-server.js";

async function fillIn(app, baseURL) {
  await app.open();
  await app.button("Model settings").click();
  await app.field("Base URL").fill(baseURL);
  await app.field("Model").fill("scripted-a");
}

/** The sign-in above it has a status of its own. */
const verdictOf = (page) => page.getByRole("dialog").getByRole("status").last();

test("the server's models are suggested, and a test makes a real call", async ({
  app,
  page,
  model,
}) => {
  model.script(call("ping"), { text: "I would rather talk." });
  await fillIn(app, model.options.baseURL);
  await expect
    .poll(() =>
      app.field("Model").evaluate(({ list }) => [...list.options].map(({ value }) => value)),
    )
    .toEqual(["scripted-a", "scripted-b"]);
  await app.button("Test connection").click();
  await expect(verdictOf(page)).toContainText("The model calls tools.");
  await app.button("Test connection").click();
  await expect(verdictOf(page)).toContainText("did not call the test tool");
});

test("a failed test says whether to look at the key, CORS, the address or the network", async ({
  app,
  page,
  model,
}) => {
  const expectResult = async (words) => {
    await app.button("Test connection").click();
    await expect(verdictOf(page)).toContainText(words);
  };
  model.script({ status: 401 }, { raw: "<!doctype html>" });
  await fillIn(app, model.options.baseURL);
  await expectResult("Check the key");
  await expectResult("Check the base URL");
  model.cors = false;
  await expectResult("CORS");
  model.close();
  await expectResult("Could not reach");
  await app.field("Base URL").fill("example.com/v1");
  await expectResult("http://");
});

test("a key outlasts its tab only if remembered, and is never in the database", async ({
  app,
  page,
  context,
  model,
}) => {
  async function keyInNewTab() {
    const tab = await context.newPage();
    await tab.goto(page.url());
    await tab.getByRole("button", { name: "Model settings" }).click();
    return tab.getByLabel("API key", { exact: true }).inputValue();
  }
  model.script({ status: 401, body: { error: { message: "Not sk-secret" } } });
  await app.open();
  await app.connect("sk-secret");
  await page.reload();
  await app.say("Hello");
  await expect(page.getByRole("alert")).toContainText("Not [key]");
  expect(model.headers.at(-1).authorization).toBe("Bearer sk-secret");
  const stored = JSON.stringify(await context.storageState({ indexedDB: true }));
  expect([stored.includes("Hello"), stored.includes("sk-secret")]).toEqual([true, false]);
  expect(await keyInNewTab()).toBe("");

  for (const remembered of [true, false]) {
    await app.button("Model settings").click();
    await page.getByLabel("Remember the key").setChecked(remembered);
    await app.button("Save").click();
    expect(await keyInNewTab()).toBe(remembered ? "sk-secret" : "");
  }
});

test("a key goes only to the address that it was entered for", async ({ app, model }) => {
  const other = await startModel();
  other.script({ text: "From the other" });
  await app.open();
  await app.connect("sk-secret");
  await app.button("Model settings").click();
  await app.field("Base URL").fill(other.options.baseURL);
  await expect(app.field("API key")).toHaveValue("");
  await app.button("Save").click();
  await app.say("Hello");
  await expect(app.chat.getByText("From the other")).toBeVisible();
  expect(JSON.stringify([other.headers, other.asked])).not.toContain("sk-secret");
  other.close();

  await app.button("Model settings").click();
  await app.field("Base URL").fill(model.options.baseURL);
  await expect(app.field("API key")).toHaveValue("sk-secret");
});

test("the step limit ends a turn, which can then go on", async ({ app, page, model }) => {
  model.script(call("list_files"), { text: "Over Responses" });
  await fillIn(app, model.options.baseURL);
  await page.getByText("Limits and advanced").click();
  await app.field("Steps per turn").fill("1");
  await app.field("Protocol").selectOption("Responses");
  await app.button("Save").click();
  await app.say("Go");
  await expect(app.chat).toContainText("reached its limit of 1 step.");
  await app.button("Continue").click();
  await expect(app.chat.getByText("Over Responses")).toBeVisible();
  expect(model.requests.map(({ input }) => input.length)).toEqual([1, 4]);
});

test("a server's model can be marked as small, and then gets few tools", async ({
  app,
  page,
  model,
}) => {
  model.script({ text: "Briefly." });
  await fillIn(app, model.options.baseURL);
  await page.getByText("Limits and advanced").click();
  await page.getByLabel("It is small or slow").check();
  await app.button("Save").click();
  await page.reload();
  await app.say("Go");
  await expect(app.chat).toContainText("Briefly.");
  expect(model.requests[0].tools.map((tool) => tool.function.name)).toEqual([
    "run_js",
    "read_file",
    "write_file",
    "list_files",
    "download_file",
  ]);
});
