// Standing agents in the app and the widget. The model is scripted, and the MCP server a stand-in.
import { unzipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { test as base, drive, expect } from "./support/app";
import { downloadFrom } from "./support/download";
import { storedUnder, test as widgetTest } from "./support/host-page";
import { mcpFixture, says } from "./support/mcp.js";
import { call, lastText } from "./support/model-server.js";

const test = base.extend(mcpFixture);
const echo = (body) => ({ text: lastText(body) });
const close = (page) => page.keyboard.press("Escape");

async function addAgent(app, name, actsAs) {
  await app.button("Add an agent").click();
  await app.field("Name").fill(name);
  await app.field("Instructions").fill(`You are ${name}.`);
  await app.field("It acts").selectOption(actsAs);
}

async function addServer(app, url, token) {
  await app.button("Add a server").click();
  await app.field("Name").fill("crm");
  await app.field("Address").fill(url);
  await app.field("Token").fill(token);
  await app.button("Save and test").click();
  await expect(app.page.getByText("Connected.")).toBeVisible();
  await close(app.page);
}

test("a schedule that was missed runs with the chosen model, and waits in the inbox", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  await context.clock.install({ time: new Date(2027, 0, 4, 8) });
  await app.open();
  await app.choose("Agents");
  await expect(page.getByRole("dialog")).toContainText("Nothing runs while all tabs are closed.");
  await addAgent(app, "Clerk", "user");
  await app.button("Add a schedule").click();
  await app.field("Title").fill("Digest");
  await app.field("What to do").fill("Write the digest.");
  await app.field("When").selectOption("By cron");
  await app.field("Cron").fill("0 99 * * *");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText('"Digest" cannot use "0 99 * * *"');
  await app.field("When").selectOption("Every day");
  await expectAccessible(page);
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("until you choose a model");
  await close(page);
  await app.connect();
  await app.choose("Agents");
  await expect(page.getByRole("article", { name: "Clerk" })).toContainText(
    /Every day at 09:00.*Next: Jan 4, 2027/,
  );
  await expectAccessible(page);

  await page.goto("about:blank");
  await context.clock.setSystemTime(new Date(2027, 0, 7, 12));
  model.script(
    call("write_file", { path: "digest.md", content: "All well" }),
    call("download_file", { path: "digest.md" }),
    { text: "It is in your downloads." },
  );
  await app.open();
  await expect(app.button("Inbox: 1")).toBeVisible();
  expect(model.requests[0]).toMatchObject({ model: "scripted-a" });
  expect(model.requests[0].messages[0].content).toContain("You are Clerk.");
  await app.conversations.getByRole("link", { name: "Clerk Digest" }).click();
  await expect(app.chat).toContainText(/Schedule: Digest.*This was due at Jan 4, 2027/s);
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.field("Message")).toHaveAttribute("placeholder", /cancels the waiting call/);
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 720 });
  expect((await page.locator(".page-header h1").boundingBox()).width).toBeGreaterThan(60);

  const other = drive(await context.newPage(), site, model);
  await other.open();
  await other.button("Inbox: 1").click();
  await expect(other.page.getByRole("dialog")).toContainText(/Clerk, on your behalf.*digest\.md/s);
  await expectAccessible(other.page);
  await downloadFrom(other.button("Allow once"));
  await expect(app.chat).toContainText(/Clerk, on your behalf.*It is in your downloads/s);
  await expect(app.button("Inbox: 1")).toBeHidden();
  expect(model.requests).toHaveLength(3);
  await expect(app.chat.getByText("download_file")).toBeInViewport();
});

test("a bad name is explained, and deleting an agent leaves another's chat open", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  model.script({ text: "Hello." });
  await app.say("Hi");
  await expect(app.chat).toContainText("Hello.");
  await app.choose("Agents");
  await addAgent(app, "Bot", "user");
  await app.button("Add a heartbeat").click();
  await app.field("Title").fill("x".repeat(81));
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toHaveText(/^“x+” cannot be used\. Use up to 80/);
  await app.field("Title").fill("What's new? (Q1/Q2, 100%)");
  await expect(page.getByRole("alert")).toBeHidden();
  await app.button("Save").click();
  await expect(app.button("Run What's new? (Q1/Q2, 100%) now")).toBeVisible();
  await addAgent(app, "Bot", "itself");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toHaveText("“Bot” is taken. Choose another.");
  await app.button("Cancel").click();

  await page.getByRole("article", { name: "Bot" }).getByText("Delete").click();
  await page
    .getByRole("dialog", { name: "Delete Bot?" })
    .getByText("Delete", { exact: true })
    .click();
  await expect(page.getByRole("article", { name: "Bot" })).toBeHidden();
  await close(page);
  await expect(app.chat).toContainText("Hello.");
});

test("an agent's token, grants and memory are its own, and go with it", async ({
  app,
  page,
  mcp,
  model,
}) => {
  const tokens = [];
  mcp.answer = (_, { headers }) => {
    tokens.push(headers.authorization);
    return { result: says(`Got ${headers.authorization}`) };
  };
  await app.start();
  await app.choose("Connections");
  await addServer(app, mcp.url, "secret-of-user");
  model.script(call("crm_act"), echo);
  await app.say("Act");
  await app.button("Always allow").click();
  await expect(app.chat).toContainText("Got Bearer [token]");

  await app.choose("Agents");
  await addAgent(app, "Bot", "itself");
  await app.button("Add a heartbeat").click();
  await app.field("Title").fill("Watch");
  await app.button("Save").click();
  const card = (name) =>
    page.getByRole("article", { name: "Bot" }).getByRole("button", { name, exact: true });
  await card("Connections").click();
  await addServer(app, mcp.url, "secret-of-bot");
  await card("Chat").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Bot");
  model.script(call("crm_act"), call("remember", { text: "Bot likes tea." }), { text: "Acted." });
  await app.say("Act too");
  await app.button("Always allow").click();
  await expect(app.chat).toContainText(/Bot, as itself.*Acted\./s);
  expect(tokens).toEqual(["Bearer secret-of-user", "Bearer secret-of-bot"]);
  expect(JSON.stringify(model.requests.at(-1).tools)).not.toContain("download_file");

  await app.button("Memory").click();
  await expect(page.getByRole("region", { name: "Facts" })).toBeVisible();
  await expect(page.getByRole("dialog")).not.toContainText("likes tea");
  await close(page);

  const botsChat = page.url();
  await app.button("New conversation").click();
  await app.button("Permissions").click();
  await expect(app.button("Revoke crm_act")).toBeVisible();
  await expect(app.button("Revoke crm_act for Bot")).toBeVisible();
  await close(page);
  await page.goto(botsChat);
  await page.getByRole("button", { name: "Stored in this browser" }).click();
  const { bytes } = await downloadFrom(page.getByRole("button", { name: /back ?up/i }).first());
  const backup = Buffer.concat(Object.values(unzipSync(bytes))).toString();
  expect(backup).toContain("Bot likes tea.");
  expect(backup + JSON.stringify(model.requests)).not.toContain("secret-of");
  await close(page);

  await app.choose("Agents");
  await card("Delete").click();
  await page
    .getByRole("dialog", { name: "Delete Bot?" })
    .getByText("Delete", { exact: true })
    .click();
  await expect(card("Chat")).toBeHidden();
  const left = JSON.stringify([
    await storedUnder(page, "fumehood"),
    await page.evaluate(() => [{ ...localStorage }, { ...sessionStorage }]),
  ]);
  expect(left).toContain("secret-of-user");
  expect(left).not.toMatch(/Bot|secret-of-bot/);
  await close(page);

  await app
    .field("Add files")
    .setInputFiles({ name: "b.zip", mimeType: "application/zip", buffer: bytes });
  await page.getByRole("dialog").getByRole("button").last().click();
  await page.getByLabel("I trust this backup").check();
  await app.button("Apply settings").click();
  await expect(page.getByText("The settings are applied.")).toBeVisible();
  await close(page);
  await app.choose("Agents");
  await expect(page.getByRole("checkbox", { name: "Watch" })).not.toBeChecked();
  await card("Memory").click();
  await expect(page.getByRole("dialog", { name: "Memory of Bot" })).toContainText("Bot likes tea.");
});

widgetTest(
  "a closed widget takes an event, and its inbox outlasts a reload",
  async ({ host, page, model }) => {
    const setUp = `<script>
    agent.addEventListener("fumehood-inbox-change", ({ detail }) => (window.held = detail.held));
    agent.options = {
      tools: [{ name: "reply", description: "Replies.", parameters: {}, run: () => "Sent." }],
      standingAgents: [{
        name: "Desk",
        actsAs: "user",
        triggers: [
          { kind: "event", name: "email", prompt: "Answer it." },
          { kind: "heartbeat", name: "Watch", everyMinutes: 60, checklist: "" },
        ],
      }],
    };
  </script>`;
    await host.serve(host.script + host.tag('launcher storage-key="shop"') + setUp);
    model.script(call("reply", { body: "Thanks" }), echo);
    await page.evaluate(() => agent.emit("email", { subject: "<b>Hi</b>" }, { id: "m1" }));
    await expect(page.getByRole("img", { name: "Needs your approval" })).toBeVisible();

    await page.reload();
    await expect
      .poll(() => page.evaluate(() => window.held?.[0].input))
      .toEqual({ body: "Thanks" });
    await host.button("Assistant").click();
    await host.chat.getByText("Event: email").click();
    await expect(host.chat).toContainText("<b>Hi</b>");
    await expectAccessible(page);
    await host.button("Inbox: 1").click();
    await page.getByRole("dialog").getByRole("button", { name: "Allow once" }).click();
    await expect(page.getByRole("dialog")).toContainText("Nothing waits");
    await expect(host.chat).toContainText("Sent.");
    expect(await page.evaluate(() => held)).toEqual([]);

    await page.evaluate(async () => {
      await agent.erase();
      agent.options = { ...agent.options };
      await agent.inbox.list();
    });
    expect(await storedUnder(page, "shop")).toEqual([]);
    expect(host.logged).toEqual([]);
  },
);
