// Shared conversations in the app and the widget, on the real nats-server. The model is scripted.
import { mergeTests } from "@playwright/test";
import { lacking } from "../scripts/extras.js";
import { expectAccessible } from "./support/accessible";
import { test as appTest, drive, expect } from "./support/app";
import { test as hostTest, storedUnder } from "./support/host-page";
import { call, lastText } from "./support/model-server.js";
import { test as teamTest } from "./support/team.js";

const test = mergeTests(appTest, hostTest, teamTest).extend({
  /** The app in a second browser, which has no model. */
  device: async ({ browser, site, model }, use) => {
    const context = await browser.newContext({ serviceWorkers: "block" });
    const page = await context.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(drive(page, site, model));
    await context.close();
    expect(errors).toEqual([]);
  },
});

const never = new Promise(() => {});
/** Without the harness's notices, which come before the user's words. */
const echo = (body) => ({ text: `Got: ${lastText(body).replace(/<notice>.*<\/notice>\s*/s, "")}` });
function gate() {
  let resolve = () => {};
  const promise = new Promise((done) => (resolve = done));
  return { promise, resolve };
}
const download = call("download_file", { path: "a.txt" });
const inDialog = ({ page }, name) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true });

/** Tells whether the page has loaded sharing's code. A chunk's name does not say what is in it. */
function watchForClient(page) {
  const scripts = new Set();
  page.on("request", (request) => request.url().endsWith(".js") && scripts.add(request.url()));
  return async () => {
    const texts = await Promise.all([...scripts].map(async (url) => (await fetch(url)).text()));
    return texts.some((text) => text.includes("$JS.API") || text.includes("hold no password"));
  };
}

async function fillIn(app, { servers, user, password }, name) {
  await app.field("Server address").fill(servers);
  await app.field("User").fill(user);
  await app.field("Password").fill(password);
  await app.field("Your name").fill(name);
  await app.page.getByRole("region", { name: "Sharing server" }).getByLabel("Remember").check();
  await app.button("Connect the server").click();
}

async function connect(app, login, name) {
  await app.choose("Connections");
  await fillIn(app, login, name);
  await expect(app.page.getByText(/^Connected to 127/)).toBeVisible();
  await app.page.keyboard.press("Escape");
}

/** Ann shares a conversation that has a file and one turn. */
async function share(app, model, nats) {
  await app.start();
  await connect(app, nats.writer, "Ann");
  await app.addFile("a.txt", "one");
  model.script({ text: "Hello" });
  await app.say("First");
  await expect(app.chat.getByText("Hello")).toBeVisible();
  await app.choose("Share");
  await expect(app.page.getByRole("dialog")).toContainText("not end-to-end encrypted");
  await inDialog(app, "Share").dblclick();
  await expect(app.page.getByText("It is shared.")).toBeVisible();
  await app.button("Done").click();
}

test("a second tab steers, edits and approves, with no server", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  const hasClient = watchForClient(page);
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await app.start();
  const reply = gate();
  model.script({ text: "Looking now", hold: reply.promise }, download, { text: "Saved" });
  await app.say("Go");
  await expect(app.chat.getByText("Looking")).toBeVisible();
  const other = drive(await context.newPage(), site, model);
  await other.page.goto(page.url());
  await other.addFile("a.txt", "one");
  await other.say("And download it");
  await expect(app.chat).toContainText("And download it");
  reply.resolve();
  await expect(app.button("Always allow")).toBeVisible();
  await expect(other.button("Allow for this turn")).toBeVisible();
  await expect(other.button("Always allow")).toBeHidden();
  await other.button("Allow once").dblclick();
  await expect(other.chat.getByText("Saved")).toBeVisible();
  await expect(app.button("Allow once")).toBeHidden();
  await expect(other.page.getByRole("alert")).toBeHidden();
  expect(lastText(model.requests[2])).toContain("was given a.txt");
  expect([await hasClient(), sockets]).toEqual([false, []]);
});

test.describe("with a server", () => {
  test.skip(...lacking("NATS"));

  test("another person steers, approves and stops, until it is unshared", async ({
    app,
    device: bob,
    model,
    nats,
  }) => {
    await share(app, model, nats);
    await expect(app.conversations.getByRole("img", { name: "Shared" })).toBeVisible();
    const hasClient = watchForClient(bob.page);
    await bob.open();
    await connect(bob, nats.writer, "<b>Bob</b>");
    expect(await hasClient()).toBe(true);
    await bob.listed.click();
    await expect(bob.chat).toContainText(/Ann\s*First/);

    const reply = gate();
    model.script({ text: "Looking now", hold: reply.promise }, download);
    model.script({ text: "Saved and", hold: never });
    await app.say("Go");
    await expect(bob.chat.getByText("Looking")).toBeVisible();
    await bob.addFile("b.txt", "two");
    await bob.say("And download it");
    await expect(app.chat).toContainText(/<b>Bob<\/b>\s*b.txt.*<b>Bob<\/b>\s*And download it/);
    reply.resolve();
    await expect(bob.button("Allow once")).toBeVisible();
    await expectAccessible(bob.page);
    await bob.button("Allow once").click();
    await expect(app.chat).toContainText("allowed once by <b>Bob</b>");
    await bob.button("Continue on the runner").click();
    await expect(bob.page.getByRole("alert")).toContainText("No runner is connected");
    await bob.button("Stop").click();
    await expect(app.chat).toContainText("<b>Bob</b> stopped this turn.");
    await expect(bob.page.getByRole("alert")).toBeHidden();

    await bob.button("Delete").click();
    await expect(bob.page.getByRole("dialog")).toContainText("deleted for everyone");
    await bob.button("Cancel").click();
    await app.choose("Share");
    await inDialog(app, "Unshare").click();
    await expect(app.page.getByText("It is off the server")).toBeVisible();
    await app.page.keyboard.press("Escape");
    for (const each of [app, bob])
      await expect(each.conversations.getByRole("img", { name: "Shared" })).toBeHidden();
    await expect(app.chat).toContainText("And download it");
    expect(JSON.stringify(await storedUnder(app.page, "fumehood"))).not.toContain("write-secret");
  });

  test("two tabs of one browser take turns, and it opens with the server down", async ({
    app,
    page,
    context,
    site,
    model,
    nats,
  }) => {
    await share(app, model, nats);
    const other = drive(await context.newPage(), site, model);
    await other.page.goto(page.url());
    model.script(download, { text: "Saved" }, echo, echo);
    await app.say("Download");
    await other.button("Allow once").click();
    await expect(other.chat.getByText("Saved")).toBeVisible();
    await expect(other.button("Stop")).toBeHidden();
    await other.say("From the second");
    await expect(app.chat).toContainText("Got: From the second");
    await page.reload();
    await app.say("After a reload");
    await expect(other.chat).toContainText("Got: After a reload");
    await expect(app.button("Stop")).toBeHidden();
    await expect(app.listed).toHaveCount(1);

    await nats.kill();
    await expect(other.page.getByText(/cannot be reached.*goes into a fork/)).toBeVisible();
    await page.reload();
    await expect(app.chat).toContainText("Got: After a reload");
    await expect(page.getByText(/cannot be reached.*goes into a fork/)).toBeVisible();
    model.script(echo);
    await app.say("Alone");
    await expect(app.chat).toContainText(/only in this browser.*cannot be reached.*Got: Alone/, {
      timeout: 15_000,
    });
    await expect(app.listed).toHaveCount(2);

    await nats.start();
    await expect(other.page.getByText("goes into a fork")).toBeHidden();
    await expect(other.chat).not.toContainText("Alone");
    await app.choose("Connections");
    await app.button("Disconnect").click();
    await expect(other.page.getByText("its server is not connected")).toBeVisible();
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("write-secret");
  });

  test("a link asks first, follows live, and forks into the reader's browser", async ({
    app,
    device: reader,
    model,
    nats,
  }) => {
    await share(app, model, nats);
    await app.choose("Share");
    for (const { user, password } of [nats.writer, nats.reader]) {
      await app.field("User").fill(user);
      await app.field("Password").fill(password);
      await app.button("Make a link").click();
      await expect(
        app.page.getByText(`can ${user === "writer" ? "write" : "only read"}.`).first(),
      ).toBeVisible();
      await expect(app.field("Link")).toHaveCount(user === "writer" ? 0 : 1);
    }
    const link = await app.field("Link").inputValue();
    await expectAccessible(app.page);
    await app.button("Done").click();

    await reader.start();
    const own = JSON.stringify({ address: "ws://127.0.0.1:1", signIn: "token", user: "" });
    await reader.page.evaluate((own) => (localStorage["fumehood:sharing"] = own), own);
    const sockets = [];
    reader.page.on("websocket", (socket) => sockets.push(socket.url()));
    await reader.page.goto(link.slice(0, -9));
    await expect(reader.page.getByRole("dialog")).toContainText("damaged");
    await reader.page.goto("about:blank");
    await reader.page.goto(link);
    await expect(reader.page.getByRole("dialog")).toContainText(`127.0.0.1:${nats.port}`);
    expect([new URL(reader.page.url()).hash, sockets]).toEqual(["#/", []]);
    await reader.button("Connect and open").click();
    await expect(reader.chat).toContainText("Hello");
    await reader.page.reload();
    model.script(download, { text: "Not saved" });
    await app.say("Second");
    await expect(reader.chat).toContainText("Waiting for approval…");
    await expect(reader.field("Message")).toBeHidden();
    await app.button("Deny").click();
    await expect(reader.chat).toContainText("Not saved");

    await reader.button("Fork").click();
    model.script(call("read_file", { path: "a.txt" }), echo);
    await reader.say("Read");
    await expect(reader.chat).toContainText(/Got: .*one/);
    await expect(app.listed).toHaveCount(1);
    await reader.choose("Connections");
    await reader.button("Stop reading").click();
    await expect(reader.field("Server address")).toHaveValue("ws://127.0.0.1:1");
  });

  test("wrong credentials are not saved, and a runner goes on with a turn", async ({
    app,
    page,
    model,
    nats,
    team,
  }) => {
    await app.start();
    model.script({ text: "Hello" }, { text: "Working on", hold: never });
    await app.say("First");
    await expect(app.chat.getByText("Hello")).toBeVisible();
    await app.choose("Share");
    await fillIn(app, { ...nats.writer, password: "wrong" }, "Ann");
    await expect(page.getByText("did not accept these credentials")).toBeVisible();
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("wrong");
    await fillIn(app, nats.writer, "Ann");
    await inDialog(app, "Share").click();
    await page.keyboard.press("Escape");
    await expect(app.conversations.getByRole("img", { name: "Shared" })).toBeVisible();

    const runner = await team.runner();
    runner.model.script({ text: "From the runner" });
    await app.say("Go");
    await expect(app.chat.getByText("Working")).toBeVisible();
    await app.button("Continue on the runner").click();
    await expect(app.chat).toContainText("From the runner", { timeout: 15_000 });
    await expect(page.getByRole("alert")).toBeHidden();
  });

  test("on a phone, a typed login survives Escape, and edits, names and forks go both ways", async ({
    app,
    device: bob,
    model,
    nats,
  }) => {
    await share(app, model, nats);
    await bob.page.setViewportSize({ width: 360, height: 700 });
    await bob.start();
    const menu = bob.button("Conversations");
    await menu.click();
    await bob.choose("Connections");
    await bob.field("Server address").fill(nats.writer.servers);
    await bob.field("Your name").fill("Bo");
    await bob.page.keyboard.press("Escape");
    if (await bob.button("More pages").isHidden()) await menu.click();
    await bob.choose("Connections");
    await expect(bob.field("Server address")).toHaveValue(nats.writer.servers);
    await bob.page.reload();
    await menu.click();
    await bob.choose("Connections");
    await expect(bob.field("Your name")).toHaveValue("Bo");
    await fillIn(bob, nats.writer, "Bob");
    await expect(bob.page.getByText(/^Connected to 127/)).toBeVisible();
    await bob.page.reload();
    await menu.click();
    await bob.listed.click();
    await expect(bob.chat).toContainText("Hello");

    model.script({ text: "Looking now", hold: never });
    await app.say("Go");
    await expect(bob.chat.getByText("Looking")).toBeVisible();
    await bob.chat.getByRole("button", { name: /^a\.txt/ }).click();
    await bob.page.locator(".cm-content").fill("changed by Bob");
    await bob.page.keyboard.press("Control+s");
    await expect(app.page.locator(".cm-content")).toHaveText("changed by Bob");
    await expect(app.chat).toContainText(/Bob.*a\.txt/);
    await app.button("Stop").click();
    await bob.button("Chat").click();
    await expect(bob.chat).toContainText("Ann stopped this turn.");
    expect(await bob.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    await app.button("Rename").click();
    await app.page.keyboard.type("Ours\n");
    await expect(bob.page.getByRole("heading", { level: 1 })).toHaveText("Ours");
    await bob.button("Fork from here").last().click();
    await expect(app.conversations.getByRole("img", { name: "Shared" })).toHaveCount(2);
  });

  test("a widget shares from its page, and one that can only read forks", async ({
    host,
    page,
    site,
    model,
    nats,
    team,
  }) => {
    const serve = (key, login) =>
      host.serve(`${host.script}${host.tag(`storage-key="${key}"`)}<script type="module">
        import { nats } from "${site.url}/lib/index.js";
        agent.options = { sync: nats(${JSON.stringify({ ...login, name: "Bob" })}) };
      </script>`);
    await serve("writer", nats.writer);
    model.script(echo, echo);
    await host.say("First");
    await expect(host.chat).toContainText("Got: First");
    await page.evaluate(() => agent.conversation.share());

    await serve("reader", nats.reader);
    await host.button("Earlier conversations").click();
    await host.button("First").click();
    await expect(host.chat).toContainText(/Bob\s*First/);
    await expect(page.getByText("You can only read")).toBeVisible();
    await host.button("Fork").click();
    await host.say("Mine");
    await expect(host.chat).toContainText("Got: Mine");
    expect(await (await team.join("Ann")).list()).toMatchObject([{ title: "First" }]);
  });

  test("the widget shows names, approves, and moves to a fork when cut off", async ({
    host,
    page,
    site,
    model,
    nats,
    team,
  }) => {
    const tools = [
      { name: "mail", description: "Mails.", parameters: { type: "object" }, run() {} },
    ];
    const ann = await team.join("Ann", { tools, onApproval: () => never });
    const own = await ann.create();
    await own.share();
    ann.model.script(call("mail"), { text: "Sent and", hold: never });
    void own.send("Mail it");
    await host.serve(`${host.script}${host.tag('storage-key="chat"')}<script type="module">
      import { nats } from "${site.url}/lib/index.js";
      agent.options = { sync: nats(${JSON.stringify({ ...nats.writer, name: "Bob" })}) };
      agent.labels = { "{name} stopped this turn.": "Arrêté par {name}." };
    </script>`);
    await host.button("Earlier conversations").click();
    await host.button("Mail it").click();
    await expect(host.chat).toContainText(/Ann\s*Mail it/);
    await expect(host.button("Allow once")).toBeVisible();
    await host.button("Allow once").click();
    await expect(host.chat).toContainText("Sent");
    await own.stop();
    await expect(host.chat).toContainText("Arrêté par Ann.");

    await page.reload();
    model.script(echo, echo);
    await host.say("Again");
    await expect.poll(async () => (await own.events()).at(-1).outcome?.text).toBe("Got: Again");
    await nats.kill();
    await expect(page.getByText("goes into a fork")).toBeVisible();
    await host.say("Alone");
    await expect(host.chat).toContainText(/only in this browser.*Got: Alone/, { timeout: 15_000 });
  });
});
