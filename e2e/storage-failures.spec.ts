// A full disk and upgrades, in real IndexedDB.
import { build } from "rolldown";
import { dumpDatabase } from "./support/database.js";
import { expect, test } from "./support/fixtures";
import { call, gate } from "./support/model-server.js";

/** Sets `playground`, and `conversation` to the latest or a new one. */
const open = (page, model) =>
  page.evaluate(async (model) => {
    await loadLibrary();
    window.playground = await fumehood.openPlayground({ model, storageKey: "test" });
    const [latest] = await playground.list();
    window.conversation = await (latest ? playground.open(latest.id) : playground.create());
  }, model.options);

test.describe("on a full disk", () => {
  const noise =
    "new Uint8Array(Uint32Array.from({ length: 5e5 }, () => Math.random() * 2 ** 32).buffer)";

  /** A conversation of 2 MB, and a turn in another that needs 2 MB more than the 3 MB allow. */
  test.beforeEach(async ({ library: tab, model, site }) => {
    const browser = await tab.context().newCDPSession(tab);
    await browser.send("Storage.overrideQuotaForOrigin", {
      origin: site.url,
      quotaSize: 3_000_000,
    });
    await open(tab, model);
    await tab.evaluate(
      `playground.create({ files: { big: ${noise} } }).then((made) => void (window.large = made))`,
    );
    model.script(call("run_js", { code: `fs.writeFileSync("big", ${noise})` }), { text: "Saved." });
    expect(await tab.evaluate(() => conversation.send("Go"))).toMatchObject({
      status: "failed",
      error: { code: "storage_full", message: expect.stringContaining("storage is full") },
    });
    expect(model.requests).toHaveLength(1);
  });

  test("export and delete work, and the turn resumes once there is room", async ({
    library: tab,
    model,
  }) => {
    const result = await tab.evaluate(async () => {
      const status = conversation.status;
      const elsewhere = await fumehood.openPlayground({ model: { baseURL: "/", name: "none" } });
      const copy = await elsewhere.import(await large.export());
      const restored = await elsewhere.restore(await playground.backup());
      await copy.files.write("other", (await copy.files.read("big")).reverse());
      const refusal = await playground.import(await copy.export()).catch(({ code }) => code);
      await playground.delete(large.id);
      return [status, restored.length, refusal, (await playground.list()).length];
    });
    expect(result).toEqual(["interrupted", 1, "storage_full", 1]);

    // Chromium can be slow to give back the room of a large value that this page has read.
    await tab.reload();
    await open(tab, model);
    await expect
      .poll(() => tab.evaluate(async () => (await conversation.resume()).text))
      .toBe("Saved.");
    expect(await tab.evaluate(() => conversation.files.list())).toEqual(["big"]);
  });

  test("erasing works", async ({ library: tab }) => {
    await tab.evaluate(() => playground.erase());
    const { stores } = await tab.evaluate(dumpDatabase, "test");
    expect(Object.values(stores).flatMap(({ records }) => records)).toEqual([]);
  });
});

test.describe("an upgrade", () => {
  /** A second tab with `upgrade(rewrite)`, which goes to a format that only this test knows. */
  async function newerTab(context, site) {
    const page = await context.newPage();
    await page.goto(site.url);
    for (const name of ["database", "migrations"]) {
      const options = { input: `src/storage/${name}.ts`, output: { format: "iife", name } };
      const { output } = await build({ ...options, write: false });
      await page.addScriptTag({ content: output[0].code });
    }
    await page.evaluate(() => {
      window.upgrade = (event) =>
        database
          .openDatabase("test", () => {}, [
            ...migrations.MIGRATIONS,
            { stores: (database) => void database.createObjectStore("added"), event },
          ])
          .then(
            (opened) => opened.close(),
            ({ code, message }) => ({ code, message }),
          );
    });
    return page;
  }

  /** More events than a migration reads at once. */
  const lengthen = (tab) =>
    tab.evaluate(() =>
      conversation.journal.write(() => {
        for (let data = 0; data < 1100; data++)
          conversation.journal.append("user", { type: "custom", name: "n", data });
      }),
    );

  test("during an old tab's turn neither hangs nor loses data", async ({
    library: old,
    context,
    site,
    model,
  }) => {
    await open(old, model);
    await lengthen(old);
    model.script(call("write_file", { path: "a", content: "kept" }), {
      text: "Never ends",
      ...gate(),
    });
    const turn = old.evaluate(() => conversation.send("Go"));
    await expect.poll(() => model.requests.length).toBe(2);
    const tab = await newerTab(context, site);
    const before = await tab.evaluate(dumpDatabase, "test");

    expect(
      await tab.evaluate(() => upgrade((event) => ({ ...event, marked: true }))),
    ).toBeUndefined();
    expect(await turn).toMatchObject({ status: "failed", error: { code: "storage_closed" } });
    await expect
      .poll(() => tab.evaluate(async () => (await navigator.locks.query()).held))
      .toEqual([]);

    expect(before.stores.events.records).toHaveLength(
      await old.evaluate(async () => (await conversation.events()).length),
    );
    for (const { value } of before.stores.events.records) value.marked = true;
    expect(await tab.evaluate(dumpDatabase, "test")).toEqual({
      version: before.version + 1,
      stores: { ...before.stores, added: { keyPath: null, indexes: {}, records: [] } },
    });
    await expect(open(old, model)).rejects.toThrow("A newer version of Fumehood");
  });

  test("that throws leaves the old format whole", async ({
    library: old,
    context,
    site,
    model,
  }) => {
    await open(old, model);
    await lengthen(old);
    const tab = await newerTab(context, site);
    const before = await tab.evaluate(dumpDatabase, "test");
    const failure = await tab.evaluate(() =>
      upgrade((event) => {
        if (event.seq > 1050) throw new Error("A faulty step");
        return { ...event, marked: true };
      }),
    );
    expect(failure).toEqual({
      code: "upgrade_failed",
      message: expect.stringContaining("A faulty step"),
    });
    expect(await tab.evaluate(dumpDatabase, "test")).toEqual(before);
    await open(old, model);
    model.script({ text: "Fine." });
    expect(await old.evaluate(() => conversation.send("Go"))).toMatchObject({ text: "Fine." });
  });

  test("that an old tab blocks says so, and works once that tab is gone", async ({
    library: old,
    context,
    site,
    model,
  }) => {
    await open(old, model);
    await old.evaluate(async () => {
      window.deaf = indexedDB.open("test");
      await new Promise((opened) => (deaf.onsuccess = opened));
      window.asked = new Promise((resolve) => (deaf.result.onversionchange = () => resolve()));
    });
    await context.clock.install();
    const tab = await newerTab(context, site);
    const upgrading = tab.evaluate(() => upgrade());
    await old.evaluate(() => asked);
    await context.clock.fastForward(10_000);
    expect(await upgrading).toEqual({
      code: "storage_blocked",
      message: expect.stringContaining("Close the other tabs"),
    });
    await old.close();
    expect(await tab.evaluate(() => upgrade())).toBeUndefined();
    expect((await tab.evaluate(dumpDatabase, "test")).stores.events.records).toHaveLength(1);
  });
});

test("a read that is cut off rejects, and leaves no unhandled rejection", async ({
  library,
  model,
}) => {
  const found = await library.evaluate(async (model) => {
    const playground = await fumehood.openPlayground({ model, storageKey: "test" });
    const unhandled = [];
    const heard = Promise.withResolvers();
    addEventListener("unhandledrejection", ({ reason }) =>
      reason === "last" ? heard.resolve() : unhandled.push(String(reason)),
    );
    const { getAll } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.getAll = function (...given) {
      // Rejections are reported in order, so this one comes after any other.
      this.transaction.addEventListener("abort", () => setTimeout(() => Promise.reject("last")));
      queueMicrotask(() => this.transaction.abort());
      return getAll.apply(this, given);
    };
    const failed = await playground.list().then(
      () => false,
      () => true,
    );
    await heard.promise;
    return { failed, unhandled };
  }, model.options);
  expect(found).toEqual({ failed: true, unhandled: [] });
});
