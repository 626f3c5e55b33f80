// What is drawn must not grow with what is stored. bench/benchmarks/scale.js has the times.
import { expect, test } from "./support/app";
import { delta, gate, sse } from "./support/model-server.js";

test("a long chat draws a stretch of its rows, wherever the reader is", async ({
  app,
  page,
  site,
  model,
}) => {
  await page.goto(site.url);
  const id = await page.evaluate(async (model) => {
    const { openPlayground } = await import("/lib/index.js");
    const { id, journal } = await (
      await openPlayground({ model, storageKey: "fumehood" })
    ).create();
    const outcome = { status: "done", text: "", usage: { inputTokens: 0, outputTokens: 0 } };
    await journal.write(() => {
      for (let n = 1; n <= 250; n++) {
        journal.appendQuietly("user", { type: "user_message", text: `Message ${n}.` });
        journal.appendQuietly("agent", { type: "turn_end", outcome });
      }
    });
    return id;
  }, model.options);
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

test("the list draws the latest conversations and the open one, and more when asked", async ({
  app,
  page,
  site,
  model,
}) => {
  await page.goto(site.url);
  const oldest = await page.evaluate(async (model) => {
    const { openPlayground } = await import("/lib/index.js");
    const playground = await openPlayground({ model, storageKey: "fumehood" });
    const { id } = await playground.create();
    await Promise.all(Array.from({ length: 119 }, () => playground.create()));
    return id;
  }, model.options);

  await page.goto(`${site.url}/app/#/c/${oldest}`);
  await expect(app.listed).toHaveCount(101);
  await expect(app.listed.last()).toHaveAttribute("aria-current", "page");
  await app.button("Show more of 120").click();
  await expect(app.listed).toHaveCount(120);
});
