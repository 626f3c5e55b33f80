// Search by meaning, with the real model. Keyword search is tested beside its source.
import { cpSync, readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";
import { MODEL_FOLDER, serveEmbeddingModel } from "./support/embedding-model.js";
import { buildSearch } from "./support/search-bundle.js";
import { listen, serveSite } from "./support/site.js";

const DOG = "The user has a dog called Rex.";
const MEAT = "The user is vegetarian.";
const CITY = "The user lives in Lisbon.";
const DINNER = "Suggest a dinner without meat";
const WEIGHTS = "/onnx/model_quantized.onnx";

const test = base.extend({
  folder: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern
    async ({}, use, { project, workerIndex }) => {
      const folder = `${project.outputDir}/search-site-${workerIndex}`;
      await buildSearch(`${folder}/app/search`);
      await use(folder);
    },
    { scope: "worker" },
  ],
  site: async ({ folder }, use) => {
    const site = await serveSite({ folder });
    await use(site);
    site.close();
  },
  /** A test may set `intercept` on it. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  hub: async ({}, use) => {
    const hub = await serveEmbeddingModel({ intercept: (...call) => hub.intercept?.(...call) });
    await use(hub);
    hub.close();
  },
  page: async ({ page, site, hub }, use) => {
    await page.goto(site.url);
    await setUp(page, site.url, hub.baseURL);
    await use(page);
  },
});

/** Gives the page `meaning`, `index` and short ways to use them. A passage's id is its text. */
function setUp(page, origin, baseURL) {
  return page.evaluate(
    async ([origin, baseURL]) => {
      const { Meaning } = await import(`${origin}/app/search/meaning.js`);
      const { SearchIndex } = await import(`${origin}/app/search/search-index.js`);
      const stored = new Map();
      const meaning = new Meaning({
        read: async () => new Map(stored),
        async write(_, changes) {
          for (const [key, bytes] of changes) bytes ? stored.set(key, bytes) : stored.delete(key);
        },
      });
      const statuses = [];
      meaning.onChange.add(() => statuses.push(meaning.status));
      Object.assign(window, {
        stored,
        meaning,
        statuses,
        index: new SearchIndex("test", meaning),
        reopen() {
          index.close();
          window.index = new SearchIndex("test", meaning);
        },
        start: () => meaning.start({ baseURL }),
        update: (texts) => index.update(texts.map((text) => ({ id: text, text }))),
      });
    },
    [origin, baseURL],
  );
}

const start = (page) => page.evaluate(() => start());
const update = (page, texts) => page.evaluate((texts) => update(texts), texts);
const search = (page, query) => page.evaluate((query) => index.search(query, { limit: 5 }), query);
const find = async (page, query) => (await search(page, query)).map(({ id }) => id);
const status = (page) => page.evaluate(() => meaning.status);
const storedCount = (page) => page.evaluate(() => stored.size);
const isKept = (page) => page.evaluate(() => caches.has("fumehood-embedding-model"));

test("loads nothing until started, then finds by meaning and offers nothing unrelated", async ({
  page,
  context,
  hub,
}) => {
  await hub.route(context);
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await update(page, [DOG, MEAT, CITY, "他家的小猫很可爱", "Москва большая"]);
  expect(await find(page, "dogs")).toEqual([DOG]);
  expect(await find(page, DINNER)).toEqual([]);
  expect(requested).toEqual([]);

  await page.evaluate(() => meaning.start());
  expect(await search(page, DINNER)).toEqual([{ id: MEAT, close: true }]);
  expect(await find(page, "小猫")).toEqual(["他家的小猫很可爱"]);
  for (const query of ["Why did the Roman Empire fall?", "我想学习数学", "Починить кран", ""]) {
    expect(await find(page, query)).toEqual([]);
  }
  await expect.poll(() => status(page)).toEqual({ state: "ready" });
  const statuses = await page.evaluate(() => statuses);
  const shares = statuses.flatMap((s) => (s.state === "downloading" ? s.done / s.total : []));
  expect(shares.some((share) => share > 0.1 && share < 0.9)).toBe(true);
  expect(shares.at(-1)).toBeGreaterThan(0.99);

  await update(page, [`${CITY} ${"It is a city of hills. ".repeat(5000)}`]);
  expect(await find(page, "What is there to see in Portugal? ".repeat(3000))).toHaveLength(1);
  await page.evaluate((text) => index.update([{ id: "tool", text, keywordOnly: true }]), MEAT);
  expect(await find(page, DINNER)).toEqual([]);
  expect(await find(page, "vegetarians")).toEqual(["tool"]);
});

test("a backlog holds up neither a query nor a new entry, and starts from its end", async ({
  page,
}) => {
  const backlog = Array.from({ length: 5000 }, (_, n) => `Invoice ${n} was paid on time.`);
  await start(page);
  await update(page, [...backlog, CITY]);
  await expect.poll(() => find(page, "Portugal")).toEqual([CITY]);
  await update(page, [MEAT, ...backlog, CITY]);
  expect(await find(page, DINNER)).toEqual([MEAT]);
  expect(await status(page)).toMatchObject({ state: "indexing" });

  await page.evaluate(() => meaning.stop());
  expect(await find(page, "vegetarian")).toEqual([MEAT]);
  expect(await status(page)).toEqual({ state: "off" });
});

test("vectors are stored, reused and deleted, and a broken store does no harm", async ({
  page,
}) => {
  await start(page);
  await update(page, [DOG, MEAT, CITY]);
  await expect.poll(() => storedCount(page)).toBe(3);

  await page.evaluate(() => {
    reopen();
    statuses.length = 0;
  });
  await update(page, [MEAT, CITY]);
  expect(await find(page, DINNER)).toEqual([MEAT]);
  expect(await page.evaluate(() => statuses)).toEqual([]);
  await expect.poll(() => storedCount(page)).toBe(2);

  await page.evaluate(() => {
    for (const key of stored.keys()) stored.set(key, new Uint8Array(3));
    meaning.vectors.write = () => Promise.reject(new Error("The disk is full"));
    reopen();
  });
  await update(page, [MEAT]);
  expect(await find(page, DINNER)).toEqual([MEAT]);

  await page.evaluate(() => {
    meaning.vectors.read = () => Promise.reject(new Error("The database is closed"));
    reopen();
  });
  await update(page, [MEAT]);
  expect(await find(page, DINNER)).toEqual([MEAT]);
});

test("the vector of a deleted passage goes even while the model is off", async ({ page }) => {
  await page.evaluate(() => stored.set("from an earlier visit", new Uint8Array(384)));
  await update(page, [DOG]);
  await expect.poll(() => storedCount(page)).toBe(0);
});

test("a bad download is named and not kept, and a later try works", async ({ page, hub }) => {
  const weights = readFileSync(MODEL_FOLDER + WEIGHTS);
  const faults = [
    [WEIGHTS, /model_quantized.*HTTP 503/, (response) => response.writeHead(503).end()],
    [WEIGHTS, /model_quantized.*cut short/, (response) => response.end(weights.subarray(0, 1e6))],
    [
      WEIGHTS,
      /model_quantized.onnx did not download/,
      (response) => response.write(weights.subarray(0, 1e6), () => response.destroy()),
    ],
    ["/tokenizer.json", /could not start.*JSON/, (response) => response.end("<h1>Sign in</h1>")],
  ];
  await update(page, [DOG, MEAT]);
  for (const [path, cause, answer] of faults) {
    hub.intercept = ({ url }, response) => {
      if (url === path) answer(response);
      return url === path;
    };
    await expect(start(page)).rejects.toThrow(cause);
    expect(await status(page)).toEqual({ state: "failed", message: expect.stringMatching(cause) });
    expect(await isKept(page)).toBe(false);
    expect(await find(page, "dog")).toEqual([DOG]);
  }
  hub.intercept = undefined;
  await start(page);
  expect(await find(page, DINNER)).toEqual([MEAT]);
});

test("stop cancels a download", async ({ page, hub }) => {
  let dropped = false;
  hub.intercept = ({ url }, response) => {
    if (url === WEIGHTS) response.on("close", () => (dropped = true)).write("a beginning");
    return url === WEIGHTS;
  };
  const starting = page.evaluate(() => start().catch(({ code }) => code));
  await expect.poll(() => hub.requests).toContain(WEIGHTS);
  await update(page, [DOG]);
  expect(await find(page, "dog")).toEqual([DOG]);
  await page.evaluate(() => meaning.stop());
  expect(await starting).toBe("cancelled");
  await expect.poll(() => dropped).toBe(true);
  expect(await status(page)).toEqual({ state: "off" });
  expect(await isKept(page)).toBe(false);
});

test("runs from another origin than the page's", async ({ page, folder, hub }) => {
  const files = sirv(folder, { dev: true });
  const other = await listen((request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    files(request, response);
  });
  await setUp(page, other.url, hub.baseURL);
  await start(page);
  await update(page, [DOG, MEAT]);
  expect(await find(page, DINNER)).toEqual([MEAT]);
  other.close();
});

test.describe("in the app", () => {
  test.use({ serviceWorkers: "allow" });

  test("it is not precached, runs isolated, and then starts offline until removed", async ({
    page,
    folder,
    site,
    hub,
  }) => {
    cpSync("dist/app", `${folder}/app`, { recursive: true });
    await page.goto(`${site.url}/app/`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.reload();
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    expect(readFileSync("dist/app/service-worker.js", "utf8")).not.toMatch(
      /(ort-wasm|embedding-worker)-[\w-]+\.(js|wasm)/,
    );

    await setUp(page, site.url, hub.baseURL);
    await start(page);
    site.close();
    hub.close();
    await page.evaluate(() => meaning.stop());
    await start(page);
    await update(page, [DOG, MEAT]);
    expect(await find(page, DINNER)).toEqual([MEAT]);

    await page.evaluate(() => meaning.removeDownload());
    expect(await isKept(page)).toBe(false);
    await expect(start(page)).rejects.toThrow(/did not download/);
  });
});
