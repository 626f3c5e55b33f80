// What the app says about work that did not go well. The model is scripted, and the MCP server a stand-in.
import { expectAccessible } from "./support/accessible";
import { test as base, drive, expect } from "./support/app";
import { test as widgetTest } from "./support/host-page";
import { mcpFixture, tool } from "./support/mcp.js";
import { call, gate, lastText } from "./support/model-server.js";
import { standInForSearch } from "./support/search-services";

const test = base.extend(mcpFixture);
const echo = (body) => ({ text: lastText(body) });
const close = (page) => page.keyboard.press("Escape");
const step = (app, title) => app.chat.locator("summary", { hasText: title });

async function addServer(app, url, name = "crm", token = "") {
  await app.choose("Connections");
  await app.button("Add a server").click();
  await app.field("Name").fill(name);
  await app.field("Address").fill(url);
  await app.field("Token").fill(token);
  await app.button("Save and test").click();
  await expect(app.page.getByText("Connected.")).toBeVisible();
  await close(app.page);
}

async function editServer(app, name, field, value) {
  await app.choose("Connections");
  await app.page.getByRole("article", { name }).getByRole("button", { name: "Edit" }).click();
  await app.field(field).fill(value);
  await app.button("Save and test").click();
  await expect(app.page.getByText("Connected.")).toBeVisible();
  await close(app.page);
}

async function addClerk(app, dailyTokens = "") {
  await app.choose("Agents");
  await app.button("Add an agent").click();
  await app.field("Name").fill("Clerk");
  await app.button("Add a heartbeat").click();
  await app.field("Title").fill("Watch");
  await app.field("Checklist").fill("Look around.");
  await app.field("Tokens a day").fill(dailyTokens);
  await app.button("Save").click();
}

async function expectRules(app, rules) {
  await app.button("Permissions").click();
  await app.field("Find a tool").fill("does it");
  for (const [name, rule] of Object.entries(rules))
    await expect(app.field(`Rule for ${name}`)).toHaveValue(rule);
  await app.field("Find a tool").fill("");
  await close(app.page);
}

test("rules follow a server through a rename, cover its new tools, and go with it", async ({
  app,
  page,
  mcp,
  model,
}) => {
  const long = "x".repeat(59);
  mcp.tools = [tool("act"), tool("look"), tool(long)];
  await app.start();
  await addServer(app, mcp.url);
  await app.button("Permissions").click();
  await app.field("Rule for all of crm").selectOption("deny");
  await expect(app.field("Rule for all of crm")).toHaveValue("deny");
  await page.getByRole("button", { name: /^crm/ }).click();
  await app.field("Rule for crm_look").selectOption("allow");
  await expect(app.field("Rule for all of crm")).toHaveValue("");
  await close(page);

  mcp.tools.push(tool("erase"));
  await editServer(app, "crm", "Name", "sales");
  model.script(call("sales_look"), echo);
  await app.say("Go");
  await expect(app.chat.getByText("done", { exact: true })).toBeVisible();
  const offered = model.requests[0].tools.map((each) => each.function.name);
  expect(offered.filter((name) => name.startsWith("sales"))).toEqual(["sales_look"]);

  await addServer(app, mcp.url, "crm");
  await expectRules(app, { crm_look: "ask", crm_act: "ask", sales_act: "deny" });
  await app.choose("Connections");
  for (const name of ["sales", "crm"])
    await page.getByRole("article", { name }).getByRole("button", { name: "Remove" }).click();
  await close(page);
  await addServer(app, mcp.url, "crm");
  await expectRules(app, { crm_look: "ask", crm_act: "ask" });
});

test("an approved call stays in the inbox while its token is refused", async ({
  app,
  page,
  mcp,
  model,
}) => {
  mcp.token = "first-token";
  await app.start();
  await addServer(app, mcp.url, "crm", mcp.token);
  await addClerk(app);
  model.script(call("crm_act"), { text: "Acted." });
  await app.button("Run Watch now").click();
  await expect(page.getByRole("article", { name: "Clerk" })).toContainText("waits for you");
  await close(page);

  mcp.token = "second-token";
  await app.button("Inbox: 1").click();
  await app.button("Allow once").click();
  await expect(page.getByRole("alert")).toContainText(
    /did not run.*needs a sign-in or a valid token/,
  );
  await expectAccessible(page);
  await page.reload();
  await editServer(app, "crm", "Token", mcp.token);
  await app.button("Inbox: 1").click();
  await expect(page.getByRole("alert")).toContainText("did not run");
  await app.button("Allow once").click();
  await expect.poll(() => mcp.calls).toEqual(["act"]);
});

test("an agent shows what it spent, and pauses in sight at its daily budget", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await addClerk(app, "200");
  const card = page.getByRole("article", { name: "Clerk" });
  for (const spent of [110, 220]) {
    model.script({ text: "HEARTBEAT_OK" });
    await app.button("Run Watch now").click();
    await expect(card).toContainText(new RegExp(`${spent} of 200 tokens.*nothing to report`));
  }
  await expect(app.button("Run Watch now")).toBeDisabled();
  await expectAccessible(page);

  await page.reload();
  const notice = page.getByText("paused until tomorrow: Clerk");
  await expect(notice).toBeVisible();
  await app.choose("Agents");
  await app.button("Edit").click();
  await app.field("Tokens a day").fill("1000");
  await app.button("Save").click();
  await expect(app.button("Run Watch now")).toBeEnabled();
  await expect(notice).toBeHidden();
});

test("a failed or interrupted conversation is marked until it is seen", async ({
  app,
  page,
  model,
}) => {
  const failing = gate();
  const marks = app.conversations.locator(".status-mark");
  const leave = () => app.button("New conversation").click();
  model.script({ text: "Fine" }, () => failing.hold.then(() => ({ status: 401 })), {
    text: "Slow",
    hold: gate().hold,
  });
  await app.start();
  for (const [at, text] of ["Good", "Bad", "Cut"].entries()) {
    await app.say(text);
    await expect.poll(() => model.requests.length).toBe(at + 1);
    await leave();
  }
  failing.release();
  await expect(app.conversations.getByRole("img", { name: "Failed" })).toBeVisible();

  await page.reload();
  await expect(marks).toHaveCount(2);
  await expectAccessible(page);
  for (const [title, name] of [
    ["Bad", "Failed"],
    ["Cut", "Interrupted"],
  ]) {
    const row = app.conversations.locator("li", { hasText: title });
    await expect(row.getByRole("img", { name })).toBeVisible();
    await row.getByRole("link").click();
    await expect(app.button(title === "Bad" ? "Retry" : "Resume")).toBeVisible();
  }
  await leave();
  await expect(marks).toHaveCount(0);
});

widgetTest(
  "the widget names a failed conversation until it is seen",
  async ({ host, page, model }) => {
    const setUp = `<script>agent.options = {
    standingAgents: [{ name: "Desk", actsAs: "user", triggers: [{ kind: "event", name: "email", prompt: "Answer." }] }],
  };</script>`;
    await host.serve(host.script + host.tag('storage-key="shop"') + setUp);
    model.script({ text: "Hello" }, { status: 401 });
    await page.evaluate(() => agent.send("Hi").then(() => agent.emit("email", {}, { id: "m1" })));
    await host.button("Earlier conversations").click();
    await host.button("Failed: email: m1").click();
    await expect(host.button("Retry")).toBeVisible();
    await host.button("Earlier conversations").click();
    await host.button("Hi").click();
    await host.button("Earlier conversations").click();
    await expect(host.button("email: m1")).toBeVisible();
  },
);

test("a message stops an rm that is still being written, and Stop is reported as it was", async ({
  app,
  mcp,
  model,
}) => {
  await app.start();
  await addServer(app, mcp.url);
  await app.addFile("keep.txt", "Mine");
  await expect(app.files).toContainText("keep.txt");
  const { hold, release } = gate();
  model.script(
    { text: "Removing", hold, ...call("shell", { command: "rm keep.txt" }) },
    { text: "Kept." },
  );
  await app.say("Tidy up");
  await expect.poll(() => model.requests.length).toBe(1);
  await app.say("No, do not delete it");
  await expect(app.chat).toContainText("No, do not");
  release();
  await expect(app.chat).toContainText(/Removing.*No, do not delete it.*did not run.*Kept\./s);
  await expect(app.files).toContainText("keep.txt");

  mcp.answer = () => undefined;
  model.script(call("crm_act"), call("run_js", { code: 'console.log("spinning"); for (;;) {}' }));
  await app.say("Act");
  await app.button("Allow once").click();
  await expect.poll(() => mcp.calls).toEqual(["act"]);
  await app.button("Stop").click();
  await expect(step(app, "crm_act")).toContainText("outcome unknown");
  await app.button("Continue").click();
  await step(app, "Run code").click();
  await expect(app.chat.getByText("spinning", { exact: true })).toBeVisible();
  await app.button("Stop").click();
  await expect(step(app, "Run code")).toContainText("stopped");
});

test("a test of the connection is forgotten when what it tested changes", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await app.button("Model settings").click();
  for (const field of ["API key", "Model"]) {
    model.script({ text: "Hi" });
    await app.button("Test connection").click();
    await expect(page.getByText(/^Connected in/)).toBeVisible();
    await app.field(field).fill("another");
    await expect(page.getByText(/^Connected in/)).toBeHidden();
  }
});

test("a server's card forgets its test when another tab edits the server", async ({
  app,
  page,
  context,
  site,
  model,
  mcp,
}) => {
  await app.start();
  await addServer(app, mcp.url);
  await app.choose("Connections");
  await app.button("Test").click();
  await expect(page.getByText("Connected.")).toBeVisible();
  const other = drive(await context.newPage(), site, model);
  await other.open();
  await editServer(other, "crm", "Address", `${mcp.url}?team=2`);
  await expect(page.getByText("Connected.")).toBeHidden();
});

test("a search's test and its grant last only as long as the service", async ({
  page,
  context,
  site,
  model,
}) => {
  // Not the `app` fixture, which allows no host but loopback.
  const app = drive(page, site, model);
  await standInForSearch(context);
  const answered = page.getByText(/(Tavily|Jina) answered\./);
  async function choose(service) {
    await app.field("Search service").selectOption(service);
    await expect(answered).toBeHidden();
    await app.field("Search key").fill("search-key");
    await app.button("Save and test").click();
    await expect(answered).toBeVisible();
  }
  async function rules() {
    await close(page);
    await app.button("Permissions").click();
    await app.field("Find a tool").fill("page");
  }
  await app.start();
  await app.choose("Connections");
  await choose("Tavily");
  await app.field("Search key").fill("another");
  await expect(answered).toBeHidden();
  await choose("Tavily");
  await rules();
  await app.field("Rule for read_page").selectOption("allow");
  await expect(app.button(/^Revoke/)).toBeVisible();
  await app.field("Find a tool").fill("");
  await close(page);

  await app.choose("Connections");
  await choose("Tavily");
  await choose("Jina");
  await rules();
  await expect(app.field("Rule for read_page")).toHaveValue("ask");
});

test("a trial shows its own steps and its failure", async ({ app, model }) => {
  await app.start();
  const edits = [{ file: "prompt.md", old_text: "the agent in", new_text: "the pirate of" }];
  model.script({ text: "Hello" }, call("change_agent", { reason: "Arr.", edits }));
  model.script({ text: "I call nothing." }, { text: "It failed." });
  await app.say("Hi");
  await expect(app.chat).toContainText("Hello");
  await app.say("Be a pirate");
  await expect(app.chat.locator(".child-row")).toContainText(
    /Trial: Failed “Finish a turn.*1 step ·/,
  );
});

test("a kept agent that is rolled back is not given to new conversations", async ({
  app,
  page,
  model,
}) => {
  await page.addInitScript(() => {
    const source = `export const initialState = {};
      export const reduce = (state) => state;
      export function afterAppend({ event }) { if (event.type === "user_message") throw new Error("Broken"); }`;
    localStorage["fumehood:settings"] ??= JSON.stringify({ agent: { source } });
  });
  await app.start();
  model.script({ text: "One" }, { text: "Two" });
  await app.say("Hi");
  await expect(app.chat).toContainText(/rolled back.*One/s);
  await app.button("New conversation").click();
  await app.say("Hi again");
  await expect(app.chat).toContainText("Two");
  await expect(app.chat).not.toContainText("rolled back");
});

test("a goal is not verified by a check that the agent replaced", async ({ app, model }) => {
  await app.start();
  await app.addFile("check.js", 'process.exit(require("fs").existsSync("answer.txt") ? 0 : 1)');
  await expect(app.files).toContainText("check.js");
  model.script(call("write_file", { path: "check.js", content: "" }), { text: "Passing." });
  model.script(call("write_file", { path: "answer.txt", content: "42" }), { text: "Answered." });
  await app.choose("Set a goal");
  await app.field("Objective").fill("Make check.js pass");
  await app.field("Check command").fill("node check.js");
  await app.button("Start").click();
  await expect(app.chat).toContainText(
    /The check failed.*your own version of: check\.js.*Answered.*The goal is verified/s,
  );
});

test("a goal is not verified by a changed helper, or a script that runs before the tests", async ({
  app,
  model,
}) => {
  const manifest = (more) => JSON.stringify({ scripts: { test: "node check.js", ...more } });
  const write = (path, content) => call("write_file", { path, content });
  await app.start();
  for (const [name, content] of Object.entries({
    "package.json": manifest({}),
    "check.js": 'require("./same")(require("./answer"), 42)',
    "same.js": 'module.exports = require("assert").equal',
    "answer.js": "module.exports = 41",
  })) {
    await app.addFile(name, content);
    await expect(app.files).toContainText(name);
  }
  model.script(write("same.js", "module.exports = () => {}"), { text: "One." });
  model.script(write("package.json", manifest({ pretest: "echo > check.js" })), { text: "Two." });
  model.script(write("answer.js", "module.exports = 42"), { text: "Three." });
  await app.choose("Set a goal");
  await app.field("Objective").fill("Make the tests pass");
  await app.field("Check command").fill("npm test");
  await app.button("Start").click();
  await expect(app.chat).toContainText(
    /One\..*The check failed.*Two\..*The check failed.*Three\..*The goal is verified/s,
  );
});
