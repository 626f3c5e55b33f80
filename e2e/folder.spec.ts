// A folder on disk. A test cannot answer the browser's picker or its questions, so the folder is in
// the browser's private file system, which has the same handles.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lacking } from "../scripts/extras.js";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { documented } from "./support/manual.js";
import { call } from "./support/model-server.js";

/** Gives the page `disk`, and has the picker choose it. */
function provideDisk() {
  const root = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
  async function read(folder, prefix) {
    const entries = [];
    for await (const [name, handle] of folder)
      if (handle.kind === "file")
        entries.push([prefix + name, await (await handle.getFile()).text()]);
      else entries.push(...(await read(handle, `${prefix}${name}/`)));
    return entries;
  }
  window.showDirectoryPicker = root;
  window.disk = {
    read: async () => Object.fromEntries(await read(await root(), "")),
    async write(files) {
      for (const [path, data] of Object.entries(files)) {
        const names = path.split("/");
        let folder = await root();
        for (const name of names.slice(0, -1))
          folder = await folder.getDirectoryHandle(name, { create: true });
        if (data === null) await folder.removeEntry(names.at(-1), { recursive: true });
        else {
          const file = await folder.getFileHandle(names.at(-1), { create: true });
          await new Blob([Array.isArray(data) ? new Uint8Array(data) : data])
            .stream()
            .pipeTo(await file.createWritable());
        }
      }
    },
  };
}

const LINES = "one\ntwo\nthree\nfour\nfive\n";
const edited = (...words) =>
  words.reduce((text, word) => text.replace(word, word.toUpperCase()), LINES);

async function open(library, model, files, own = {}) {
  await library.evaluate(provideDisk);
  return library.evaluate(
    async ([model, files, own]) => {
      await disk.write(files);
      window.playground = await fumehood.openPlayground({ model, storageKey: "folder" });
      window.conversation = await playground.create({ files: own });
      window.edit = async (changes, { files } = conversation) => {
        for (const [path, text] of Object.entries(changes))
          await (text === null ? files.remove(path) : files.write(path, text));
      };
      window.workspace = async ({ files } = conversation) =>
        Object.fromEntries(
          await Promise.all(
            (await files.list()).map(async (path) => [path, await files.readText(path)]),
          ),
        );
      return (await conversation.folder.open(await showDirectoryPicker())).skipped.map(
        ({ path }) => path,
      );
    },
    [model.options, files, own],
  );
}

const inPage = (library) => (work, given) => library.evaluate(work, given);

test("both sides' edits survive, and nothing is written unasked", async ({ library, model }) => {
  const start = { "a.txt": LINES, "old/b.txt": "b", "c.txt": "c", "é.txt": "e", swap: "file" };
  await open(library, model, start);
  const run = inPage(library);
  await run(
    (a) =>
      edit({ "a.txt": a, "old/b.txt": null, "new/deep/d.txt": "d", swap: null, "swap/in": "x" }),
    edited("one"),
  );
  await run((a) => disk.write({ "a.txt": a, "c.txt": null, "mine.txt": "m" }), edited("five"));
  const before = await run(() => disk.read());

  expect(await run(() => conversation.folder.pull())).toEqual({ conflicts: [], skipped: [] });
  expect(await run(() => disk.read())).toEqual(before);
  // The version that the next merge starts from was never in the workspace.
  await run((a) => disk.write({ "a.txt": a }), edited("three", "five"));
  expect(await run(() => conversation.folder.write())).toEqual({ conflicts: [], skipped: [] });
  const both = {
    "a.txt": edited("one", "three", "five"),
    "mine.txt": "m",
    "new/deep/d.txt": "d",
    "swap/in": "x",
    "é.txt": "e",
  };
  expect(await run(() => Promise.all([disk.read(), workspace()]))).toEqual([both, both]);
  expect(
    await run(async () => Array.fromAsync((await showDirectoryPicker()).keys())),
  ).not.toContain("old");
});

test("a conflict changes nothing until it is settled", async ({ library, model }) => {
  await open(
    library,
    model,
    { "a.txt": LINES, "both.txt": "disk", "same.txt": "s" },
    { "both.txt": "here", "same.txt": "s" },
  );
  const run = inPage(library);
  await run(() =>
    Promise.all([
      edit({ "a.txt": "ours\n", "b.txt": "b", "same.txt": "t" }),
      disk.write({ "a.txt": null }),
    ]),
  );
  const before = await run(() => Promise.all([disk.read(), workspace()]));
  expect((await run(() => conversation.folder.write())).conflicts).toEqual(["a.txt", "both.txt"]);
  expect(await run(() => Promise.all([disk.read(), workspace()]))).toEqual(before);

  // The user is still typing in another program while they choose.
  const { skipped } = await run(() =>
    conversation.folder.write({
      resolve: ({ ours }) => disk.write({ "same.txt": "typed" }).then(() => ours),
    }),
  );
  expect(skipped).toEqual([{ path: "same.txt", reason: "It has changed on disk meanwhile." }]);
  expect(await run(() => disk.read())).toEqual({
    "a.txt": "ours\n",
    "b.txt": "b",
    "both.txt": "here",
    "same.txt": "typed",
  });
  expect((await run(() => conversation.folder.write())).conflicts).toEqual(["same.txt"]);
});

test("secrets, ignored files and git's data are neither taken nor replaced", async ({
  library,
  model,
}) => {
  const start = { ".gitignore": "dist\n", ".env": "KEY=1", "dist/x.js": "built", "a.txt": "a" };
  expect(await open(library, model, start)).toEqual([".env", "dist/"]);
  const run = inPage(library);
  await run(() =>
    edit({
      ".env": "KEY=2",
      "x.pem": "empty",
      "dist/y.js": "y",
      ".GIT/hooks/pre-commit": "evil",
      ".git/config": "evil",
    }),
  );
  const { skipped } = await run(() => conversation.folder.write());
  expect(skipped.map(({ path }) => path)).toEqual([".env", ".GIT/hooks/pre-commit"]);
  expect(await run(() => disk.read())).toEqual({ ...start, "x.pem": "empty", "dist/y.js": "y" });

  await run(() => disk.write({ "x.pem": "a real key", ".gitignore": "dist\na.txt\n" }));
  await run(() => edit({ "dist/x.js": "other" }));
  expect((await run(() => conversation.folder.pull())).conflicts).toEqual(["dist/x.js"]);
  await run(() => edit({ "dist/x.js": null }).then(() => conversation.folder.pull()));
  expect(await run(() => workspace())).toMatchObject({ "x.pem": "empty", "a.txt": "a" });
});

test("a rewind, a fork and an archive never undo what is on disk", async ({ library, model }) => {
  await open(library, model, { "a.txt": LINES });
  const run = inPage(library);
  const result = await run(
    async ([five, one]) => {
      const to = (await conversation.events()).at(-1).seq;
      const fork = await conversation.fork();
      await disk.write({ "a.txt": five, "mine.txt": "m" });
      await conversation.folder.pull();
      await conversation.rewind({ to });
      await conversation.folder.write();
      await edit({ "a.txt": one }, fork);
      await fork.folder.write();
      const copy = await playground.import(await conversation.export());
      const refusal = await copy.folder.write().catch(({ code }) => code);
      const files = await disk.read();
      await (await navigator.storage.getDirectory()).removeEntry("shop", { recursive: true });
      return [files, refusal, await fork.folder.pull().catch(({ code }) => code)];
    },
    [edited("five"), edited("one")],
  );
  expect(result).toEqual([
    { "a.txt": edited("one", "five"), "mine.txt": "m" },
    "no_folder",
    "folder_unreadable",
  ]);
});

test("git's history comes in, and follows the user's commits", async ({ library, model }, info) => {
  test.skip(...lacking("git"));
  const cwd = info.outputPath("repository");
  mkdirSync(cwd, { recursive: true });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], { cwd });
  function commit(message) {
    writeFileSync(join(cwd, "a.txt"), message);
    git("add", ".");
    git("commit", "--no-gpg-sign", "-m", message);
    const paths = readdirSync(cwd, { recursive: true }).filter((path) =>
      statSync(join(cwd, path)).isFile(),
    );
    return Object.fromEntries(
      paths.map((path) => [path.replaceAll("\\", "/"), [...readFileSync(join(cwd, path))]]),
    );
  }
  git("init", "-q");
  await open(library, model, commit("First"));
  const output = await library.evaluate(async (files) => {
    await disk.write(files);
    await conversation.folder.pull();
    const options = { signal: new AbortController().signal, onOutput() {} };
    return (await conversation.shell.run("git log --format=%s; git status -s", options)).stdout;
  }, commit("Second"));
  expect(output).toBe("Second\nFirst\n");
});

test("in the app: open, work, review, settle and write, also after a reload", async ({
  app,
  page,
  model,
}, info) => {
  await page.addInitScript(provideDisk);
  await app.start();
  await page.evaluate((text) => disk.write({ "a.txt": text, "b.txt": "b\n" }), LINES);
  await app.button("work on your disk").click();
  await expect(app.files).toContainText("a.txt");
  model.script(
    call("shell", { command: "sed -i s/one/ONE/ a.txt; echo agent > b.txt; echo c > c.txt" }),
    { text: "Done." },
  );
  await app.say("Go");
  await expect(app.chat).toContainText("Done.");
  await page.evaluate((text) => disk.write({ "a.txt": text, "b.txt": "user\n" }), edited("five"));

  await page.reload();
  await app.button("Sync with shop").click();
  const dialog = page.getByRole("dialog", { name: "Sync with shop" });
  await expect(dialog).toContainText("2 files to change in shop");
  await expect(dialog).toContainText("1 file to take in from shop");
  await expect(app.button("Write to the folder")).toBeDisabled();
  await expectAccessible(page);
  await app.button("Use this, from shop").click();
  await page.screenshot({ path: info.outputPath("review.png") });
  await app.button("Write to the folder").dblclick();
  await expect(dialog).toContainText("The workspace and the folder have the same files.");
  await expect(dialog).toContainText("Wrote the changes to shop.");
  expect(await page.evaluate(() => disk.read())).toEqual({
    "a.txt": edited("one", "five"),
    "b.txt": "user\n",
    "c.txt": "c\n",
  });
});

test("the manual's example", async ({ library, model }) => {
  await open(library, model, { "a.txt": "wrong" });
  model.script(call("write_file", { path: "a.txt", content: "right" }), { text: "Done." });
  const [code] = documented("docs/files.md", "js");
  expect(
    await library.evaluate(
      `(async () => { ${code}\n return [conflicts, skipped, await disk.read()] })()`,
    ),
  ).toEqual([[], [], { "a.txt": "right" }]);
});
