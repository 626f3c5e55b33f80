// A conversation's variables through reloads, forks, rewinds and stops, with a scripted model.
import { build } from "rolldown";
import { test as base, expect } from "./support/fixtures";
import { call } from "./support/model-server.js";

const TOLD = /^undefined\n.*variables from earlier runs were gone/;

/** Sets `playground` and `conversation`. */
const open = (page, model, { id, storageKey = "test" } = {}) =>
  page.evaluate(
    async ([model, id, storageKey]) => {
      window.fumehood = await import(`${location.origin}/lib/index.js`);
      const whoami = {
        name: "whoami",
        description: "Names the conversation.",
        parameters: {},
        needsApproval: false,
        run: (_, { conversationId }) => conversationId,
      };
      window.playground = await fumehood.openPlayground({
        model,
        storageKey: storageKey || undefined,
        tools: [whoami],
        sandboxes: [fumehood.quickjs({ outputBytes: 1000 })],
      });
      window.conversation = await (id ? playground.open(id) : playground.create());
      return conversation.id;
    },
    [model.options, id, storageKey],
  );

const test = base.extend({
  /** One turn, in which the model makes one call and repeats its result. */
  run: async ({ library, model }, use) => {
    await use(async (code, { on = "conversation", page = library } = {}) => {
      model.script(typeof code === "string" ? call("run_js", { code }) : code, (body) => ({
        text: body.messages.findLast(({ role }) => role === "tool").content,
      }));
      return (await page.evaluate((on) => window[on].send("Go"), on)).text;
    });
  },
  reload: async ({ library, model }, use) => {
    await use(async (id) => {
      await library.reload();
      await open(library, model, { id });
    });
  },
});

const lastSeq = (page) => page.evaluate(async () => (await conversation.events()).length);
const fork = (page, at) =>
  page.evaluate(async (at) => {
    window.fork = await conversation.fork({ at });
    return fork.id;
  }, at);
const imageBytes = (page) => page.evaluate(() => playground.storage.heaps.size());

test("variables and modules come back after a reload, but not an edited module", async ({
  library: tab,
  model,
  run,
  reload,
}) => {
  const id = await open(tab, model);
  const write = (path, text) =>
    tab.evaluate(([path, text]) => conversation.files.write(path, text), [path, text]);
  await write("counter.js", "let n = 0; export const next = () => ++n");
  await write("word.js", "export default 'old'");
  const use = "import { next } from './counter.js'; import word from './word.js'; word + next()";
  expect(await run(`const kept = (() => { let n = 40; return () => ++n })(); ${use}`)).toBe("old1");
  await run(call("shell", { command: "echo \"export default 'new'\" > word.js" }));
  await reload(id);
  expect(await run(`${use} + ' ' + kept()`)).toBe("new2 41");
});

for (const [place, storageKey] of [
  ["IndexedDB", "test"],
  ["memory", ""],
]) {
  test(`a fork has the variables of its step, and goes its own way, in ${place}`, async ({
    library: tab,
    model,
    run,
  }) => {
    await open(tab, model, { storageKey });
    await run("const seen = [1], { whoami } = host");
    const at = await lastSeq(tab);
    await run("seen.push(2)");
    const id = await fork(tab, at);
    expect(await run("seen.push(await whoami()); seen.join()", { on: "fork" })).toBe(`1,${id}`);
    expect(await run("seen.join()")).toBe("1,2");
  });
}

test("a rewind takes variables back, and undoing it brings them again", async ({
  library: tab,
  model,
  run,
}) => {
  await open(tab, model);
  const rewind = (to) => tab.evaluate((to) => conversation.rewind({ to }), to);
  const start = await lastSeq(tab);
  await run("let n = 1");
  const one = await lastSeq(tab);
  await run("n = 2");
  const two = await lastSeq(tab);
  const seen = [];
  for (const to of [one, start, two]) {
    await rewind(to);
    seen.push(await run("typeof n === 'number' && n"));
  }
  expect(seen).toEqual(["1", "false", "2"]);
});

test("Stop and limits leave the variables of the last finished run", async ({
  library: tab,
  model,
  run,
}) => {
  await open(tab, model);
  await run("let n = 1");
  expect(await run("n = 2; for (;;) console.log(n)")).toMatch(/output limit.*variables/);
  expect(await run(call("shell", { command: "yes" }))).toContain("output limit");

  model.script(call("run_js", { code: "n = 3; await host.whoami(); for (;;);" }));
  const { status } = await tab.evaluate(() => {
    const end = conversation.subscribe(({ type }) => type === "tool_result" && conversation.stop());
    return conversation.send("Go").finally(end);
  });
  expect([status, await run("n")]).toEqual(["stopped", "1"]);
});

test("two tabs pick up each other's variables", async ({
  library: tab,
  context,
  site,
  model,
  run,
}) => {
  const id = await open(tab, model);
  const page = await context.newPage();
  await page.goto(site.url);
  await open(page, model, { id });
  await run("let n = 1");
  expect([await run("++n", { page }), await run("++n"), await run("++n", { page })]).toEqual([
    "2",
    "3",
    "4",
  ]);
});

for (const [part, pattern, change] of [
  // An empty custom section.
  ["wasm", "**/*.wasm", (body) => Buffer.concat([body, Buffer.of(0, 1, 0)])],
  [
    "guest code",
    "**/lib/assets/main-*.js",
    (body) => String(body).replace("can never settle", "may never settle"),
  ],
]) {
  test(`an image from a build with other ${part} gives a fresh start`, async ({
    library: tab,
    context,
    model,
    run,
    reload,
  }) => {
    const id = await open(tab, model);
    await run("let n = 1");
    await context.route(pattern, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: change(await response.body()) });
    });
    await reload(id);
    expect(await run("typeof n")).toMatch(TOLD);
  });
}

test("a damaged or cleared image gives a fresh start, and later ones are whole", async ({
  library: tab,
  model,
  run,
  reload,
}) => {
  const id = await open(tab, model);
  await run("let n = 1");
  await tab.evaluate(async () => {
    const { image } = (await conversation.events()).find(({ image }) => image);
    const { target } = await new Promise((done) => (indexedDB.open("test").onsuccess = done));
    const transaction = target.result.transaction("packs", "readwrite");
    transaction.objectStore("packs").put(new Blob(["damaged"]), image);
    await new Promise((done) => (transaction.oncomplete = done));
  });
  await reload(id);
  expect(await run("let m = 1; typeof n")).toMatch(TOLD);

  const clear = () => tab.evaluate(() => playground.storage.heaps.clear());
  await clear();
  expect([await imageBytes(tab), await run("++m")]).toEqual([0, "2"]);
  await reload(id);
  expect(await run("m")).toBe("2");
  await clear();
  await reload(id);
  expect(await run("typeof m")).toMatch(TOLD);
});

const noise = (bytes) => `Uint8Array.from({ length: ${bytes} }, () => Math.random() * 256)`;

test("deleting a conversation removes its images, but not those that a fork needs", async ({
  library: tab,
  model,
  run,
  reload,
}) => {
  const id = await open(tab, model);
  await run("let n = 1");
  await run("n++");
  const [at, shared] = [await lastSeq(tab), await imageBytes(tab)];
  await run(`const own = ${noise(1e5)}`);
  const forkId = await fork(tab, at);
  expect(await imageBytes(tab)).toBeGreaterThan(shared + 1e5);
  await tab.evaluate((id) => playground.delete(id), id);
  expect(await imageBytes(tab)).toBe(shared);
  await reload(forkId);
  expect(await run("n")).toBe("2");
  await tab.evaluate((id) => playground.delete(id), forkId);
  expect(await imageBytes(tab)).toBe(0);
});

/** In a private window, deleting gives no quota back. */
const onDisk = test.extend({
  context: async ({ playwright, launchOptions }, use) => {
    const context = await playwright.chromium.launchPersistentContext("", launchOptions);
    await use(context);
    await context.close();
  },
});

onDisk(
  "on a full disk, images give way to the log",
  async ({ library: tab, context, site, model, run }) => {
    const browser = await context.newCDPSession(tab);
    await browser.send("Storage.overrideQuotaForOrigin", {
      origin: site.url,
      quotaSize: 1_000_000,
    });
    await open(tab, model);
    expect(await run(`let big = ${noise(6e5)}; big.length`)).toBe("600000");
    expect(await imageBytes(tab)).toBeGreaterThan(6e5);
    expect(await run(`const more = ${noise(12e5)}; more.length`)).toBe("1200000");
    expect(await run("fs.writeFileSync('big', big); more.length")).toMatch(/^1200000\n\[files\]/);
    expect(await imageBytes(tab)).toBe(0);
  },
);

test("the cap evicts a conversation's oldest images, and the packs that only they used", async ({
  library: tab,
}) => {
  const { output } = await build({
    input: "src/storage/indexed-db.ts",
    platform: "browser",
    write: false,
    output: { format: "iife", name: "stores" },
  });
  await tab.addScriptTag({ content: output[0].code });
  const seen = await tab.evaluate(async () => {
    const { heaps: images } = await stores.indexedDbStorage("capped", 100);
    const write = (conversation, id, bytes, ...needs) =>
      images.write(conversation, { id, pack: new Blob([new Uint8Array(bytes)]), needs });
    const left = async () => {
      const ids = [..."abcdefg"];
      const packs = await Promise.all(ids.map((id) => images.read(id)));
      return [ids.filter((_, index) => packs[index]).join(""), await images.size()];
    };
    await write("parent", "a", 10);
    await write("parent", "b", 30, "a");
    await write("parent", "c", 30, "a");
    await write("fork", "d", 5, "a", "c");
    await write("parent", "e", 30, "a");
    const full = await left();
    await write("parent", "f", 30, "a");
    const evicted = await left();
    const refused = [await write("parent", "g", 1, "b"), await write("parent", "g", 101)];
    return { full, evicted, refused, forks: [...(await images.read("d")).keys()].sort() };
  });
  expect(seen).toEqual({
    full: ["abcde", 105],
    evicted: ["def", 105],
    refused: [false, false],
    forks: ["a", "c", "d"],
  });
});
