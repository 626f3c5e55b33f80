// What is drawn must not grow with what is stored. bench/benchmarks/scale.js has the times.
import { expectAccessible } from "./support/accessible";
import { test as base, expect } from "./support/app";
import { delta, gate, sse } from "./support/model-server.js";

const test = base.extend({
  /** A handle to the library's playground, on the database that the app opens. */
  playground: async ({ page, site, model }, use) => {
    await page.goto(site.url);
    const playground = await page.evaluateHandle(async (model) => {
      localStorage.setItem("fumehood:settings", JSON.stringify({ model }));
      const { openPlayground } = await import("/lib/index.js");
      return openPlayground({ model, storageKey: "fumehood" });
    }, model.options);
    await use(playground);
  },
});

const shownPage = (within) => within.locator(".pager option:checked");

test("a long chat draws a stretch of its rows, wherever the reader is", async ({
  app,
  page,
  site,
  playground,
}) => {
  const id = await playground.evaluate(async (playground) => {
    const { id, journal } = await playground.create();
    const outcome = { status: "done", text: "", usage: { inputTokens: 0, outputTokens: 0 } };
    await journal.write(() => {
      for (let n = 1; n <= 250; n++) {
        journal.appendQuietly("user", { type: "user_message", text: `Message ${n}.` });
        journal.appendQuietly("agent", { type: "turn_end", outcome });
      }
    });
    return id;
  });
  const message = (n) => app.chat.getByText(`Message ${n}.`);
  const messages = app.chat.locator(".user-message");
  const scrollDown = () => app.chat.evaluate((chat) => chat.scrollTo(0, chat.scrollHeight));

  await page.goto(`${site.url}/app/#/c/${id}/2`);
  await expect(messages).toHaveCount(150);
  await expect(message(1)).toBeInViewport();
  await expect(app.button("Show later messages")).toBeAttached();

  await scrollDown();
  await expect(message(180)).toBeAttached();
  await expect(message(1)).not.toBeAttached();
  await expect(message(150)).toBeInViewport();

  await expect(async () => {
    await scrollDown();
    await expect(message(250)).toBeInViewport({ timeout: 100 });
  }).toPass({ intervals: [50] });
  expect(await messages.count()).toBeLessThanOrEqual(150);
});

test("a long reply is not drawn anew when it is saved", async ({ app, page, model }) => {
  await app.start();
  const text = Array.from({ length: 40 }, (_, n) => `## Part ${n}\n\n${"Words. ".repeat(40)}\n\n`);
  const { hold, release } = gate();
  model.script({ raw: sse(delta({ content: text.join("") }, "stop")), hold });
  await app.say("At length");
  const headings = app.chat.getByRole("heading");
  await expect(headings).toHaveCount(40);
  const first = await headings.first().elementHandle();

  release();
  await expect(app.button("Ask again")).toBeVisible();
  expect(await first.evaluate(({ isConnected }) => isConnected)).toBe(true);
  await page.reload();
  await expect(headings).toHaveCount(40);
  await expect(headings.last()).toBeInViewport();
});

test("the conversations are listed a page at a time, starting at the open one", async ({
  app,
  page,
  site,
  playground,
  model,
}) => {
  const oldest = await playground.evaluate(async (playground) => {
    const { id } = await playground.create();
    await Promise.all(Array.from({ length: 119 }, () => playground.create()));
    return id;
  });

  await page.goto(`${site.url}/app/#/c/${oldest}`);
  await expect(app.listed).toHaveCount(20);
  await expect(app.listed.last()).toHaveAttribute("aria-current", "page");
  await expect(app.button("Next page")).toBeDisabled();
  await expectAccessible(page);

  await app.button("Previous page").press("Enter");
  await expect(app.listed).toHaveCount(50);
  await expect(shownPage(page)).toHaveText("51–100 / 120");
  await expect(app.button("Previous page")).toBeFocused();

  await app.listed.first().hover();
  await app.button("Delete").first().click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(shownPage(page)).toHaveText("51–100 / 119");

  await app.field("Page").selectOption("101–119 / 119");
  model.script({ text: "Hello." });
  await app.say("Back to the oldest");
  await expect(shownPage(page)).toHaveText("1–50 / 119");
  await expect(app.listed.first()).toHaveAttribute("aria-current", "page");
});

test("a folder's files and the facts have pages too, which turn to what is added and lose no edit", async ({
  app,
  page,
  site,
  playground,
}) => {
  const id = await playground.evaluate(async (playground) => {
    for (let n = 1; n <= 60; n++) await playground.memory.stores.facts.save(`Customer ${n} pays.`);
    const files = Array.from({ length: 250 }, (_, n) => [`${1001 + n}.txt`, "Text"]);
    return (await playground.create({ files: Object.fromEntries(files) })).id;
  });
  await page.goto(`${site.url}/app/#/c/${id}`);

  const rows = app.files.locator(".tree-row");
  await expect(rows).toHaveCount(100);
  await rows.last().scrollIntoViewIfNeeded();
  await app.button("Next page").click();
  await expect(rows.first()).toContainText("1101.txt");
  await expect(rows.first()).toBeInViewport();
  await app.field("Page").selectOption("201–250 / 250");
  await expect(rows).toHaveCount(50);
  await app.button("New file").click();
  await app.field("Path of the new file").fill("1150-new.txt");
  await page.keyboard.press("Enter");
  await expect(shownPage(app.files)).toHaveText("101–200 / 251");

  await app.button("Memory").click();
  const memory = page.getByRole("dialog");
  await memory.getByLabel("Next page").click();
  await expect(memory.getByRole("listitem")).toHaveCount(10);
  await memory.getByLabel("Edit").last().click();
  await app.field("Text of the fact").fill("Half a thought");
  await app.field("New fact").fill("The newest.");
  await app.button("Add").click();
  await expect(memory.getByRole("listitem").first()).toContainText("The newest.");
  await expect(shownPage(memory)).toHaveText("1–50 / 61");
  await memory.getByLabel("Next page").press("Enter");
  await expect(app.field("Text of the fact")).toHaveValue("Half a thought");
  await expect(memory.getByLabel("Next page")).toBeFocused();
});

test("a long comparison has pages of files and of lines", async ({
  app,
  page,
  site,
  playground,
}) => {
  const id = await playground.evaluate(async (playground) => {
    const conversation = await playground.create({ files: { "a.txt": "Old" } });
    const fork = await conversation.fork();
    const lines = Array.from({ length: 500 }, (_, n) => `Line ${n + 1}.`);
    await fork.files.write("a.txt", lines.join("\n"));
    for (let n = 100; n < 210; n++) await fork.files.write(`b${n}.txt`, "New");
    return fork.id;
  });
  await page.goto(`${site.url}/app/#/c/${id}`);
  await app.button("Compare or merge").click();
  await app.button("Merge…").click();
  const changes = page.getByRole("region", { name: "Changes to merge" });
  const next = (name) => changes.getByRole("group", { name }).getByLabel("Next page").click();

  await next("Pages of a.txt");
  await expect(changes.getByText("Line 401.")).toBeInViewport();
  await next("Pages of files");
  await expect(changes.locator("summary")).toHaveCount(11);
  await expect(changes.getByText("b199.txt")).toBeInViewport();
});
