// Real wllama, on tiny GGUF files whose weights are scripted.
import { readFileSync } from "node:fs";
import { expectAccessible } from "./support/accessible";
import { test as base, expect } from "./support/app";
import { GGUF, serveGguf } from "./support/gguf-server.js";
import { listen, serveSite } from "./support/site.js";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
  hub: async ({}, use) => {
    const hub = await serveGguf();
    await use(hub);
    hub.close();
  },
});

const storedFiles = (page) =>
  page.evaluate(async () => {
    const names = (await caches.keys()).filter((name) => name.startsWith("fumehood-model"));
    const keys = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
    return keys.flat().map(({ url }) => url.split("/").at(-1));
  });

const open = (page, options) =>
  page.evaluate(async (options) => {
    window.progress = [];
    window.model = fumehood.browserModel({ ...options, onProgress: (...at) => progress.push(at) });
    window.playground = await fumehood.openPlayground({
      model,
      allowedTools: ["write_file"],
      limits: { steps: 1 },
    });
    window.conversation = await playground.create();
  }, options);

const send = (page, text = "Hi") => page.evaluate((text) => conversation.send(text), text);

test("from another origin, a model is sized, downloaded once, run and removed", async ({
  page,
  site,
  hub,
}) => {
  const host = await serveSite();
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto(host.url);
  await page.evaluate(async (url) => {
    window.fumehood = await import(url);
  }, `${site.url}/lib/index.js`);
  await open(page, { source: hub.at("caller") });
  const { length } = GGUF.caller;
  expect(await page.evaluate(() => model.downloadSize())).toBe(length);
  expect(urls.join()).not.toContain("wllama");

  await send(page);
  const note = await page.evaluate(async () => [...(await conversation.files.read("note.txt"))]);
  expect(Buffer.from(note).toString()).toBe("Written");
  expect(await page.evaluate(() => progress.at(-1))).toEqual([length, length]);
  expect(await page.evaluate(() => model.load())).toEqual({ callsTools: true });
  expect(await page.evaluate(() => model.downloadSize())).toBe(0);
  expect(hub.requests).toEqual(["HEAD /caller.gguf", "GET /caller.gguf"]);
  expect(urls.filter((url) => !/^(blob:)?http:\/\/127\.0\.0\.1:/.test(url))).toEqual([]);

  await page.evaluate(() => model.remove());
  expect(await storedFiles(page)).toEqual([]);
  host.close();
});

test("a second conversation waits its turn, and Stop frees the model", async ({
  library: tab,
  hub,
}) => {
  await open(tab, { source: hub.at("endless"), contextWindow: 200_000 });
  await tab.evaluate(async () => {
    // Counts what each request has streamed.
    window.streamed = [];
    const counting = async (url, init) => {
      const index = streamed.push(0) - 1;
      const transform = (chunk, next) => {
        if (new TextDecoder().decode(chunk).startsWith("data:")) streamed[index]++;
        next.enqueue(chunk);
      };
      const response = await model.fetch(url, init);
      return new Response(response.body.pipeThrough(new TransformStream({ transform })));
    };
    const both = await fumehood.openPlayground({
      model: { ...model, fetch: counting },
      allowedTools: [],
    });
    window.pair = [await both.create(), await both.create()];
    window.first = pair[0].send("Hi");
  });
  await tab.waitForFunction(() => streamed[0] > 5);
  await tab.evaluate(() => void pair[1].send("Hi"));
  await tab.waitForFunction(() => streamed.length === 2);
  const sofar = await tab.evaluate(() => streamed[0]);
  await tab.waitForFunction((sofar) => streamed[0] > sofar + 50, sofar);
  expect(await tab.evaluate(() => streamed[1])).toBe(0);
  await tab.evaluate(() => pair[0].stop());
  expect(await tab.evaluate(() => first)).toMatchObject({ status: "stopped" });
  await tab.waitForFunction(() => streamed[1] > 5);
});

test("an overflow is recognised", async ({ library: tab, hub }) => {
  await open(tab, { source: hub.at("hello"), contextWindow: 256 });
  expect(await send(tab, "x".repeat(300))).toMatchObject({ error: { code: "context_overflow" } });
});

test("a bad download is refused by name, and not kept", async ({ library: tab, hub }) => {
  const load = (source) =>
    tab.evaluate(
      async (source) => (await fumehood.browserModel({ source }).load().catch(Object)).message,
      source,
    );
  for (const [name, words] of Object.entries({
    page: "not a GGUF file",
    huge: "over 2 GB",
    dropped: "cut short, so it was not kept",
    short: "cut short, damaged",
    headless: "cut short, damaged",
    absent: "HTTP 404",
  })) {
    expect(await load(hub.at(name))).toContain(words);
    expect(await storedFiles(tab)).toEqual([]);
  }
  await open(tab, { source: hub.at("page") });
  expect(await send(tab)).toMatchObject({ status: "failed", error: { code: "bad_model" } });
});

test("a full disk is named", async ({ library: tab, context, site, hub }) => {
  const browser = await context.newCDPSession(tab);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: site.url, quotaSize: 20_000 });
  await open(tab, { source: hub.at("hello") });
  expect((await send(tab)).error.message).toContain("no room for this model");
  expect(await storedFiles(tab)).toEqual([]);
});

test("a content policy that blocks the engine is named", async ({ page, site, hub }) => {
  for (const policy of ["worker-src 'self'", "connect-src http:", "script-src http: blob:"]) {
    const headers = { "content-type": "text/html", "content-security-policy": policy };
    const host = await listen((_request, response) => response.writeHead(200, headers).end("Host"));
    await page.goto(host.url);
    const loading = page.evaluate(
      async ([library, source]) => (await import(library)).browserModel({ source }).load(),
      [`${site.url}/lib/index.js`, hub.at("hello")],
    );
    await expect(loading).rejects.toThrow("Content-Security-Policy");
    host.close();
  }
});

async function chooseInTab(app) {
  await app.open();
  await app.button("Connect a model").click();
  await app.field("Provider").selectOption("In this tab");
}

async function download(app, address) {
  await app.field("Address of a GGUF file").fill(address);
  await app.button("Check the size").click();
  await app.page.getByRole("button", { name: /^Download \d/ }).click();
}

test("a download can be cancelled, a file is kept, and a removed model stays removed", async ({
  app,
  page,
  hub,
}) => {
  const dialog = page.getByRole("dialog");
  const add = (name) =>
    app
      .field("Or a GGUF file on disk")
      .setInputFiles({ name: `${name}.gguf`, mimeType: "", buffer: GGUF[name] });
  await chooseInTab(app);
  await expect(app.field("Provider")).toBeFocused();
  await expect(dialog).toContainText("contact huggingface.co");
  await download(app, hub.at("stuck"));
  await expect(dialog.getByRole("progressbar")).toBeVisible();
  await app.button("Cancel").click();
  await expect(dialog.getByRole("progressbar")).toBeHidden();
  await add("page");
  await expect(dialog).toContainText("not a GGUF file");
  await expect(app.button("Save")).toBeDisabled();
  expect(await storedFiles(page)).toEqual([]);

  await add("talker");
  await expect(dialog).toContainText("its chat template ignores tools");
  await expectAccessible(page);
  await download(app, hub.at("hello"));
  await expect(dialog).toContainText("hello is ready");
  await app.button("Save").click();
  await app.button("Model settings").click();
  await app.button("Remove hello").click();
  await expect(dialog).toContainText("hello is removed");
  await expect(dialog.getByRole("radio")).toHaveAccessibleName(/^talker \(\d/);
  await page.keyboard.press("Escape");
  await app.say("Hi");
  await expect(app.chat).toContainText("hello is not stored in this browser");
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a stored model answers offline after a reload, until everything is erased", async ({
    app,
    page,
    site,
    hub,
  }) => {
    expect(readFileSync("dist/app/service-worker.js", "utf8")).not.toContain("assets/wllama-");
    await chooseInTab(app);
    await download(app, hub.at("hello"));
    await app.button("Save").click();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    site.close();
    hub.close();
    await page.reload();
    await app.say("Hi");
    await expect(app.chat).toContainText("Hello from the tab.");

    await page.getByRole("button", { name: "Stored in this browser" }).click();
    await app.button("Erase everything").click();
    await Promise.all([page.waitForEvent("load"), app.button("Erase").click()]);
    expect(await storedFiles(page)).toEqual([]);
  });
});
