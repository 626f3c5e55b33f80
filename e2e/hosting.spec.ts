import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { createServer, preview } from "vite";
import { ISOLATION_HEADERS } from "../src/app/isolation";
import { drive, expect, test } from "./support/app";
import { call, gate, lastText } from "./support/model-server.js";
import { serveSite } from "./support/site.js";

test.use({ serviceWorkers: "allow" });

const isIsolated = (page) => page.evaluate(() => crossOriginIsolated);
const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("npm start, the dev server and the headers file isolate the app, and the servers leave out lab/", async () => {
  const address = { host: "127.0.0.1", port: 0 };
  const servers = [
    await preview({ preview: address, logLevel: "silent" }),
    await (
      await createServer({
        server: { ...address, watch: null },
        optimizeDeps: { noDiscovery: true },
        logLevel: "silent",
      })
    ).listen(),
  ];
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) {
    const expected = { "": value, "lab/isolated/": value, "lab/": null, "lab/index.html?x": null };
    for (const { resolvedUrls } of servers)
      for (const [path, header] of Object.entries(expected)) {
        const { status, headers } = await fetch(new URL(path, resolvedUrls.local[0]));
        expect([path, status, headers.get(name)]).toEqual([path, 200, header]);
      }
    expect(readFileSync("dist/app/_headers", "utf8")).toContain(`${name}: ${value}`);
  }
  await Promise.all(servers.map((server) => server.close()));
});

test("on a plain static host, one reload makes WebContainer work", async ({ app, page, model }) => {
  await app.start();
  expect(await isIsolated(page)).toBe(false);
  await app.useWebContainer();
  await Promise.all([page.waitForEvent("load"), app.button("Reload").click()]);
  expect(await isIsolated(page)).toBe(true);

  model.script(call("shell", { command: "echo 42 > answer.txt" }), { text: "Done" });
  await app.useWebContainer();
  await expect(app.chat).toContainText("Code now runs in WebContainer");
  await app.say("Go");
  await expect(app.chat.getByRole("button", { name: "answer.txt" })).toBeVisible();
});

test("after one visit the app runs code with its host gone, and has not fetched WebContainer", async ({
  app,
  page,
  site,
}) => {
  await app.open();
  await installed(page);
  site.close();
  await page.goto(`${site.url}/app/?from=a-link`);
  expect(await isIsolated(page)).toBe(true);
  await page.getByRole("button", { name: "Analyse a spreadsheet" }).click();
  await expect(app.chat.getByRole("row", { name: "North €" })).toBeVisible({ timeout: 40_000 });
  await app.button("Terminal").click();
  await expect(page.locator(".xterm-rows")).toContainText("$");
  await page.keyboard.type("wc -l < sales.csv\n");
  await expect(page.locator(".xterm-rows")).toContainText("245");
  expect(readFileSync("dist/app/service-worker.js", "utf8")).not.toMatch(
    /webcontainer-(client|sandbox)/,
  );
});

test("an update is offered, and waits for the turn", async ({ page, model }, {
  outputDir: folder,
}) => {
  cpSync("dist/app", `${folder}/app`, { recursive: true });
  const site = await serveSite({ folder });
  const app = drive(page, site, model);
  const { hold, release } = gate();
  model.script({ text: "Slowly done", hold });
  await app.start();
  await installed(page);
  await expect(app.button("Update")).toBeHidden();
  await app.say("Go");

  appendFileSync(`${folder}/app/service-worker.js`, "\n// A newer version");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await app.button("Update").click();
  await expect(page.getByText("A turn is running.")).toBeVisible();
  release();
  await expect(app.chat.getByText("Slowly done")).toBeVisible();
  await expect(app.button("Stop")).toBeHidden();
  await Promise.all([page.waitForEvent("load"), app.button("Update").click()]);
  await expect(app.chat.getByText("Slowly done")).toBeVisible();
  expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting)).toBeNull();
  site.close();
});

test("a tab goes on with its own version when another tab updates", async ({
  page,
  model,
  context,
}, { outputDir: folder }) => {
  cpSync("dist/app", `${folder}/app`, { recursive: true });
  const site = await serveSite({ folder });
  const other = await context.newPage();
  const [app, updating] = [drive(page, site, model), drive(other, site, model)];
  await app.start();
  await installed(page);
  await updating.open();

  // The next version has none of the workers and no engine under their present names.
  const assets = `${folder}/app/assets`;
  const gone = readdirSync(assets).filter((name) => /^main-|\.wasm$/.test(name));
  let worker = readFileSync(`${folder}/app/service-worker.js`, "utf8");
  for (const name of gone) {
    renameSync(`${assets}/${name}`, `${assets}/next-${name}`);
    worker = worker.replace(name, `next-${name}`);
  }
  writeFileSync(`${folder}/app/service-worker.js`, worker);
  await other.evaluate(() => dispatchEvent(new Event("focus")));
  await Promise.all([other.waitForEvent("load"), updating.button("Update").click()]);

  model.script(call("run_js", { code: "console.log(6 * 7)" }), { text: "Ran." });
  await app.say("Go");
  await expect(app.chat.getByText("Ran.")).toBeVisible();
  expect(lastText(model.requests[1])).toContain("42");

  await other.close();
  await page.goto(site.url);
  const old = `/app/assets/${gone.find((name) => name.startsWith("emscripten"))}`;
  const isKept = () => page.evaluate(async (url) => (await caches.match(url)) !== undefined, old);
  expect(await isKept()).toBe(true);
  await expect(async () => {
    await page.goto(site.url);
    await page.goto(`${site.url}/app/lab/`);
    expect(await isKept()).toBe(false);
  }).toPass();
  site.close();
});

test("the app can be installed under any path, and its icons load with its host gone", async ({
  app,
  page,
  site,
}) => {
  await app.open();
  await installed(page);
  site.close();
  const found = await page.evaluate(async () => {
    const link = (rel) => document.querySelector(`link[rel="${rel}"]`).href;
    const { start_url, display, icons } = await (await fetch(link("manifest"))).json();
    const whole = (path) => new URL(path, link("manifest")).href;
    async function sizeOf(src) {
      const { width, height } = await createImageBitmap(await (await fetch(whole(src))).blob());
      return `${width}x${height}`;
    }
    const pngs = icons.filter(({ type }) => type === "image/png");
    return {
      start: whole(start_url),
      display,
      stated: pngs.map(({ sizes }) => sizes),
      measured: await Promise.all(pngs.map(({ src }) => sizeOf(src))),
      apple: await sizeOf(link("apple-touch-icon")),
    };
  });
  const sizes = ["192x192", "512x512", "512x512"];
  expect(found).toEqual({
    start: `${site.url}/app/`,
    display: "standalone",
    stated: sizes,
    measured: sizes,
    apple: "512x512",
  });
});

test("an old browser is told which versions work, by the app, the lab and the widget", async ({
  context,
  site,
}) => {
  // Not `page`, which must throw nothing.
  const old = await context.newPage();
  await old.addInitScript(() => delete URL.parse);
  const message = old.getByText(
    "needs a newer browser: Safari 18, Chrome or Edge 126, or Firefox 128",
  );
  for (const path of ["app/", "app/lab/"]) {
    await old.goto(`${site.url}/${path}`);
    await expect(message).toBeVisible();
    await expect(old.getByRole("button")).toHaveCount(0);
  }
  await old.goto(site.url);
  await old.setContent(
    '<fumehood-agent></fumehood-agent><script type="module" src="/lib/widget.js"></script>',
  );
  await expect(message).toBeVisible();
});
