// A folder on disk, with two tabs, a reload during a write, and a restored backup.
import { open, provideDisk } from "./support/disk";
import { expect, openLibrary, test } from "./support/fixtures";

/** Loads the page afresh, with a stored conversation. */
async function reopen(page, site, model, id) {
  await openLibrary(page, site);
  await page.evaluate(provideDisk);
  await page.evaluate(
    async ([model, id]) => {
      window.playground = await fumehood.openPlayground({ model, storageKey: "folder" });
      window.conversation = await playground.open(id);
    },
    [model.options, id],
  );
  return page;
}

/** Starts `writing`, and holds it until `go()` once the file `name` is checked but not written. */
const writeUpTo = (page, name) =>
  page.evaluate(
    (name) =>
      new Promise((held) => {
        const { createWritable } = FileSystemFileHandle.prototype;
        FileSystemFileHandle.prototype.createWritable = async function () {
          if (this.name === name)
            await new Promise((go) => held(void Object.assign(window, { go })));
          return createWritable.call(this);
        };
        window.writing = conversation.folder.write();
      }),
    name,
  );

test("two tabs that write at once do not overwrite each other", async ({
  library,
  context,
  site,
  model,
}) => {
  await open(library, model, { "a.txt": "a" });
  const fork = await library.evaluate(async () => {
    const fork = await conversation.fork();
    await edit({ "a.txt": "first" });
    await edit({ "a.txt": "second" }, fork);
    return fork.id;
  });
  const other = await reopen(await context.newPage(), site, model, fork);
  await writeUpTo(library, "a.txt");
  await other.evaluate(async () => {
    let isOver = false;
    window.writing = conversation.folder.write().finally(() => {
      isOver = true;
    });
    const isWaiting = async () =>
      (await navigator.locks.query()).pending.some(({ name }) => name.includes("disk"));
    while (!isOver && !(await isWaiting()));
  });
  expect(await library.evaluate(() => go() ?? writing)).toEqual({ conflicts: [], skipped: [] });
  expect((await other.evaluate(() => writing)).skipped).toEqual([
    { path: "a.txt", reason: "It has changed on disk meanwhile." },
  ]);
  expect(await other.evaluate(() => disk.read())).toEqual({ "a.txt": "first" });
  expect((await other.evaluate(() => conversation.folder.write())).conflicts).toEqual(["a.txt"]);
});

test("a review that another tab has outdated writes nothing", async ({
  library,
  context,
  site,
  model,
}) => {
  await open(library, model, { "a.txt": "a" });
  const id = await library.evaluate(async () => {
    await edit({ "a.txt": "reviewed" });
    window.plan = await (await conversation.folder.load()).plan();
    return conversation.id;
  });
  const other = await reopen(await context.newPage(), site, model, id);
  await other.evaluate(async () => {
    await conversation.files.write("a.txt", "later");
    await conversation.folder.write();
  });
  const refusal = await library.evaluate(() =>
    plan.carryOut("write", {}).catch(({ code }) => code),
  );
  expect(refusal).toBe("changed_meanwhile");
  expect(await other.evaluate(() => disk.read())).toEqual({ "a.txt": "later" });
});

test("a reload during a write loses nothing, and the rest waits to be asked for", async ({
  library,
  site,
  model,
}) => {
  await open(library, model, { "a.txt": "a", "b.txt": "b", "old.txt": "moved" });
  const id = await library.evaluate(async () => {
    await edit({ "a.txt": "A", "b.txt": "B", "new.txt": "moved", "old.txt": null });
    return conversation.id;
  });
  await writeUpTo(library, "b.txt");
  await reopen(library, site, model, id);
  await library.evaluate(() => conversation.folder.pull());
  const read = () => library.evaluate(() => disk.read());
  expect(await read()).toEqual({ "a.txt": "A", "b.txt": "b", "old.txt": "moved" });

  // The browser makes a new file empty, before it is written.
  await writeUpTo(library, "new.txt");
  await reopen(library, site, model, id);
  expect(await read()).toEqual({ "a.txt": "A", "b.txt": "B", "new.txt": "", "old.txt": "moved" });
  await library.evaluate(() => conversation.folder.write());
  expect(await read()).toEqual({ "a.txt": "A", "b.txt": "B", "new.txt": "moved" });
});

test("a restored backup undoes no later work, and gives no access elsewhere", async ({
  library,
  model,
}) => {
  await open(library, model, { "a.txt": "a", "b.txt": "b" });
  const result = await library.evaluate(async (model) => {
    await edit({ "b.txt": "unwritten" });
    const backup = await playground.backup();
    const restoreIn = async (place) => place.open((await place.restore(backup))[0].id);
    await playground.delete(conversation.id);
    await disk.write({ "a.txt": "later", "mine.txt": "m" });

    const here = await restoreIn(playground);
    const { folder } = await restoreIn(
      await fumehood.openPlayground({ model, storageKey: "other" }),
    );
    const refusal = await folder.write().catch(({ code }) => code);
    await folder.open(await showDirectoryPicker());
    const { conflicts } = await folder.write();
    const before = await disk.read();
    await here.folder.write();
    return { refusal, conflicts, before, after: await disk.read() };
  }, model.options);
  expect(result).toEqual({
    refusal: "no_folder",
    conflicts: ["a.txt", "b.txt"],
    before: { "a.txt": "later", "b.txt": "b", "mine.txt": "m" },
    after: { "a.txt": "later", "b.txt": "unwritten", "mine.txt": "m" },
  });
});
