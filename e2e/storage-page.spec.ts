import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { zipSync } from "fflate";
import { expectAccessible } from "./support/accessible";
import { drive, expect, test } from "./support/app";
import { textOf, unpack } from "./support/archive.js";
import { dumpDatabase, loadDatabase } from "./support/database.js";
import { downloadFrom } from "./support/download";
import { call } from "./support/model-server.js";

const fixture = (name) => readFileSync(new URL(`fixtures/format-1/${name}`, import.meta.url));
const zip = (buffer) => ({ name: "archive.zip", mimeType: "application/zip", buffer });
const openStorage = (page) => page.getByRole("button", { name: "Stored in this browser" }).click();
const settingsOf = (page) =>
  page.evaluate(() => JSON.parse(localStorage["fumehood:settings"] ?? "{}"));
const grantsOf = async (page) =>
  (await page.evaluate(dumpDatabase, "fumehood")).stores.grants.records.map(({ key }) => key);

async function choose({ page, button }, name, bytes) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(name).click()]);
  await chooser.setFiles(zip(bytes));
}

test("an exported conversation is offered as one when it is added as a file", async ({
  app,
  page,
  model,
}) => {
  model.script({ text: "An answer" });
  await app.start();
  await app.say("Costs: 1/2?");
  await expect(app.chat.getByText("An answer")).toBeVisible();
  await app.conversations.getByRole("listitem").hover();
  const { name, bytes } = await downloadFrom(app.button("Export conversation"));
  expect(name).toBe("Costs 1 2.fumehood.zip");

  const accept = page.getByRole("dialog").getByRole("button", { name: "Import", exact: true });
  const [links, first] = [app.listed, page.url()];
  await app.field("Add files").setInputFiles(zip(bytes));
  await accept.click();
  await expect(links).toHaveCount(2);
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(page.url()).not.toBe(first);
  await expect(app.chat.getByText("An answer")).toBeVisible();
  expect((await page.evaluate(dumpDatabase, "fumehood")).stores.objects.records).toEqual([]);

  await app.field("Add files").setInputFiles(zip(fixture("backup.zip")));
  await accept.click();
  await app.button("Keep mine").click();
  await expect(page.getByText("Restored 2 conversations.")).toBeVisible();
  await choose(app, "Import a conversation", fixture("backup.zip"));
  await expect(page.getByRole("alert")).toContainText("Use restore");
  await choose(app, "Import a conversation", fixture("conversation.zip"));
  await expect(app.chat.getByText("Paid Ann and wrote 70 files.")).toBeVisible();
});

test("an unpacked archive is not taken for a project, and comes in once zipped again", async ({
  app,
  page,
}, info) => {
  const { files } = unpack(fixture("conversation.zip"));
  for (const [path, bytes] of Object.entries(files)) {
    const file = info.outputPath("Talk", path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
  await app.open();
  await app.addFile("a.txt", "a");
  await app.button("Import").click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    app.button("A folder…").click(),
  ]);
  await chooser.setFiles(info.outputPath("Talk"));
  await expect(page.getByRole("alert")).toContainText("Talk is an unpacked Fumehood archive");

  await app.field("Add files").setInputFiles(zip(Buffer.from(zipSync({ Talk: files }))));
  await page.getByRole("dialog").getByRole("button", { name: "Import", exact: true }).click();
  await expect(app.chat.getByText("Paid Ann and wrote 70 files.")).toBeVisible();
});

test("a backup holds no key, and outlasts erasing everything", async ({
  app,
  page,
  context,
  site,
  model,
}) => {
  model.script({ text: "An answer" });
  await app.open();
  await app.connect("sk-session");
  await app.say("A question");
  await expect(app.chat.getByText("An answer")).toBeVisible();
  const other = drive(await context.newPage(), site, model);
  await other.open();
  await other.connect("sk-other-tab");
  await page.evaluate(() => {
    const settings = localStorage["fumehood:settings"];
    localStorage["fumehood:settings"] = settings
      .replace("//", "//me:sk-user@")
      .replace("/v1", "/v1?key=sk-query");
    localStorage["fumehood:keys:http://127.0.0.1:1"] = "sk-remembered";
    localStorage.neighbour = "kept";
  });

  await openStorage(page);
  await expect(page.getByText("1 conversation", { exact: true })).toBeVisible();
  const { bytes } = await downloadFrom(app.button("Back up everything"));
  expect(textOf(bytes)).toContain(`"${model.options.baseURL}"`);
  expect(textOf(bytes)).not.toContain("sk-");

  await app.button("Erase everything").click();
  await Promise.all([page.waitForEvent("load"), app.button("Erase").click()]);
  await expect(page.getByText("Your conversations appear here.")).toBeVisible();
  const kept = (tab) => tab.evaluate(() => Object.keys({ ...localStorage, ...sessionStorage }));
  for (const tab of [page, other.page]) await expect.poll(() => kept(tab)).toEqual(["neighbour"]);

  await openStorage(page);
  await choose(app, "Restore a backup", bytes);
  await app.button("Keep mine").click();
  await expect(page.getByText("Restored 1 conversation.")).toBeVisible();
  await choose(app, "Restore a backup", bytes);
  await app.button("Keep mine").click();
  await expect(page.getByText("1 conversation was here already.")).toBeVisible();
  await expect(other.listed).toHaveText(["A question"]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a backup's settings wait for a tick, and axe finds nothing (${colorScheme})`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await app.open();
    await openStorage(page);
    await choose(app, "Restore a backup", fixture("backup.zip"));
    const offer = page.getByRole("dialog", { name: "Apply the backup's settings?" });
    await expect(offer).toContainText(/127\.0\.0\.1:8080\/v1.*20 steps.*download_file/);
    await expect(app.button("Apply settings")).toBeDisabled();
    expect([await settingsOf(page), await grantsOf(page)]).toEqual([{}, []]);
    await expectAccessible(page);

    await page.getByLabel("I trust this backup").check();
    await app.button("Apply settings").click();
    await expect(page.getByText("The settings are applied.")).toBeVisible();
    await expectAccessible(page);
    expect(await settingsOf(page)).toMatchObject({
      model: { name: "scripted-a" },
      limits: { steps: 20 },
    });
    expect(await grantsOf(page)).toEqual(["download_file"]);
  });
}

test("collecting says what it freed, and losing the storage is told at once", async ({
  app,
  page,
  site,
}) => {
  const database = JSON.parse(fixture("database.json"));
  database.stores.objects.records.push({ key: "0".repeat(64), utf8: "x".repeat(2048) });
  await page.goto(site.url);
  await page.evaluate(loadDatabase, ["fumehood", database]);
  await app.open();
  await openStorage(page);
  await expect(page.getByText("2 conversations, including 2 forks")).toBeVisible();
  await app.button("Collect garbage").click();
  await expect(page.getByText("Freed 2.0 kB.")).toBeVisible();
  await expect(app.button("Collect garbage")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByText("There was nothing to free.")).toBeVisible();

  const browser = await page.context().newCDPSession(page);
  await browser.send("Storage.clearDataForOrigin", { origin: site.url, storageTypes: "indexeddb" });
  await expect(page.getByRole("dialog", { name: "This tab can no longer save" })).toBeVisible();
  await app.button("Reload").click();
  await expect(page.getByText("Your conversations appear here.")).toBeVisible();
});

test("saved variables are counted, and can be cleared", async ({ app, page, site }) => {
  await page.goto(site.url);
  await page.evaluate(loadDatabase, ["fumehood", JSON.parse(fixture("database.json"))]);
  await app.open();
  await openStorage(page);
  await expect(page.getByText(/Variables: [\d.]+ kB/)).toBeVisible();
  await app.button("Clear saved variables").click();
  await expect(page.getByText("Variables: 0 B")).toBeVisible();
  await expect(page.getByText("2 conversations")).toBeVisible();
});

test("a backup has the connections, without their secrets", async ({ app, page }) => {
  const address = "http://127.0.0.1:1/mcp";
  const stored = {
    "fumehood:mcp-servers": JSON.stringify([
      { name: "crm", address, shortened: true, on: false, remembered: true },
    ]),
    "fumehood:web": JSON.stringify({ origins: ["http://127.0.0.1:2"], service: "tavily" }),
  };
  const secrets = Object.fromEntries(
    ["token", "full address", "sign-in"].map((kind) => [
      `fumehood:keys:${address} (${kind} of crm)`,
      `${address}?sk-${kind}`,
    ]),
  );
  await app.open();
  await page.evaluate((items) => void Object.assign(localStorage, items), {
    ...stored,
    ...secrets,
  });
  await openStorage(page);
  const { bytes } = await downloadFrom(app.button("Back up everything"));
  expect(textOf(bytes)).not.toContain("sk-");

  await page.evaluate(() => localStorage.clear());
  await choose(app, "Restore a backup", bytes);
  await expect(page.getByRole("dialog", { name: "Apply the backup's settings?" })).toContainText(
    /crm at http:.*tavily.*127.0.0.1:2/,
  );
  const kept = () => page.evaluate(() => ({ ...localStorage }));
  expect(await kept()).toEqual({});
  await page.getByLabel("I trust this backup").check();
  await app.button("Apply settings").click();
  await expect.poll(kept).toMatchObject(stored);
});

test("it shows what each conversation takes, and drops one's old versions", async ({
  app,
  page,
}) => {
  await app.open();
  await page.evaluate(async () => {
    const { openPlayground } = await import("/lib/index.js");
    const model = { baseURL: "/", name: "none" };
    const playground = await openPlayground({ model, storageKey: "fumehood" });
    const rows = () => Array.from({ length: 30_000 }, () => crypto.randomUUID()).join("\n");
    await playground.rename((await playground.create()).id, "Empty");
    const sales = await playground.create({ files: { "a.csv": rows() } });
    await playground.rename(sales.id, "Sales");
    await sales.files.write("a.csv", rows());
    await sales.files.write("a.csv", `${await sales.files.readText("a.csv")}\nLast`);
    window.read = () => sales.files.readText("a.csv").then((text) => text.slice(-4));
  });
  await openStorage(page);
  const rows = page
    .getByRole("region", { name: "What each conversation takes" })
    .getByRole("listitem");
  await expect(rows).toHaveText([
    /Sales2\.[12] MB, of which 1.1 MB is old versions/,
    /Empty\d+ B$/,
  ]);
  await expectAccessible(page);
  await app.button("Drop old versions of Sales").click();
  await app.button("Drop").click();
  await expect(page.getByText("Freed 1.1 MB.")).toBeVisible();
  await expect(rows.first()).toHaveText("Sales1.1 MB");
  await app.button("Collect garbage").click();
  await expect(page.getByText("There was nothing to free.")).toBeVisible();
  expect(await page.evaluate(() => read())).toBe("Last");
});

test("what needs a dropped version says so, and the rest still shows", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await app.addFile("a.txt", "one");
  model.script(call("shell", { command: "echo two > a.txt; echo fresh > b.txt" }), {
    text: "Written.",
  });
  await app.say("Write");
  await expect(app.chat).toContainText("Written.");
  await expect(app.button("Stop")).toBeHidden();
  await openStorage(page);
  await page.getByRole("button", { name: /^Drop old versions of/ }).click();
  await app.button("Drop").click();
  await expect(page.getByText("Freed 3 B.")).toBeVisible();
  await page.reload();

  await app.chat.locator("summary").first().click();
  await expect(app.chat.locator(".diff")).toHaveText([/a.txt.*no longer stored/, /b.txt.*fresh/s]);
  await app.button("Ask again").click();
  await expect(page.getByRole("alert")).toContainText("were dropped");

  await app.button("Timeline").click();
  const timeline = page.getByRole("dialog", { name: "Timeline" });
  const button = (name) => timeline.getByRole("button", { name, exact: true });
  await timeline.getByRole("option", { name: "Added a.txt" }).click();
  await button("Files").click();
  await button("Download").click();
  await expect(timeline.getByText("Nothing was downloaded.")).toBeVisible();
  await button("More actions").click();
  await button("Start a conversation with these files").click();
  await expect(timeline).toContainText("Nothing was changed.");
  await expect(app.listed).toHaveCount(1);
});

test("on a phone, a long title leaves the buttons in view", async ({ app, page }) => {
  await app.open();
  await page.evaluate(async () => {
    const { openPlayground } = await import("/lib/index.js");
    const model = { baseURL: "/", name: "none" };
    const playground = await openPlayground({ model, storageKey: "fumehood" });
    await playground.rename((await playground.create()).id, "Quarterly revenue ".repeat(4));
  });
  await openStorage(page);
  await page.setViewportSize({ width: 375, height: 700 });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Quarterly");
  expect(await dialog.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);
});
