// A folder on disk. A test cannot answer the browser's picker or its questions, so what is written is
// in the browser's private file system, which has the same handles.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "../scripts/chromium.js";
import { lacking } from "../scripts/extras.js";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { open, provideDisk } from "./support/disk";
import { openLibrary } from "./support/fixtures";
import { documented } from "./support/manual.js";
import { call } from "./support/model-server.js";

const LINES = "one\ntwo\nthree\nfour\nfive\n";
const edited = (...words) =>
  words.reduce((text, word) => text.replace(word, word.toUpperCase()), LINES);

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
    // As on Windows, where the setting is outside the repository.
    writeFileSync(join(cwd, "a.txt"), `${message}\r\n`);
    git("-c", "core.autocrlf=true", "-c", "core.safecrlf=false", "add", ".");
    git("-c", "core.autocrlf=true", "commit", "--no-gpg-sign", "-m", message);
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

test("a write that fails halfway loses no moved file, and a rewind still tells of it", async ({
  library,
  model,
}) => {
  await open(library, model, { "a.txt": "a", "b.txt": "b", "c.txt": "c", ".env": "KEY=1" });
  const result = await library.evaluate(async () => {
    const at = (await conversation.events()).at(-1).seq;
    await edit({ "a.txt": null, "full.txt": "a", "b.txt": null, ".env": "b", "c.txt": null });
    const { createWritable } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.createWritable = () => Promise.reject(new Error("No room."));
    const { skipped } = await conversation.folder.write();
    const halfway = await disk.read();
    Object.assign(FileSystemFileHandle.prototype, { createWritable });
    await conversation.folder.write();
    const { effects } = (await (await conversation.fork({ at })).events()).find(
      ({ type }) => type === "forked",
    );
    return [skipped.map(({ path }) => path), halfway, await disk.read(), effects];
  });
  expect(result).toEqual([
    [".env", "full.txt", "a.txt", "b.txt"],
    { "a.txt": "a", "b.txt": "b", ".env": "KEY=1" },
    { "full.txt": "a", "b.txt": "b", ".env": "KEY=1" },
    ['Files were written to the folder "shop".'],
  ]);
});

test("a file and a folder swap, and a name changes its case", async ({ library, model }) => {
  await open(library, model, { "d/a": "a", "name.js": "n", "both/a": "a" });
  const result = await library.evaluate(async () => {
    await edit({ "d/a": null, d: "file", "name.js": null, "Name.js": "n", "both/b": "b" });
    await disk.write({ both: null });
    await disk.write({ both: "theirs" });
    const { conflicts } = await conversation.folder.write();
    await conversation.folder.write({ resolve: ({ ours }) => ours });
    return [conflicts, await disk.read(), await workspace()];
  });
  const files = { d: "file", "Name.js": "n", "both/b": "b" };
  expect(result).toEqual([["both"], files, files]);
});

test("opening it again, an unreadable file and a coarse clock hide no edit", async ({
  library,
  model,
}) => {
  await open(library, model, { "a.txt": "a", "b.txt": "b", "c.txt": "1" });
  const files = await library.evaluate(async () => {
    const [now, { arrayBuffer }] = [Date.now() + 60_000, Blob.prototype];
    Object.defineProperty(File.prototype, "lastModified", { get: () => now });
    File.prototype.arrayBuffer = function () {
      return this.name === "locked" ? Promise.reject(new Error("No.")) : arrayBuffer.call(this);
    };
    await conversation.folder.pull();
    await edit({ "a.txt": null });
    await disk.write({ "b.txt": null, "c.txt": "2", locked: "l" });
    await conversation.folder.open(await showDirectoryPicker());
    return workspace();
  });
  expect(files).toEqual({ "c.txt": "2" });
});

test("after old versions are dropped, a write still shows what it replaces", async ({
  library,
  model,
}) => {
  await open(library, model, { "a.txt": "first" });
  const result = await library.evaluate(async () => {
    await edit({ "a.txt": "second" });
    await playground.dropOldVersions(conversation.id);
    const { theirs } = await (await conversation.folder.load()).plan();
    const replaced = await theirs.readText("a.txt");
    await conversation.folder.write();
    return [replaced, await disk.read()];
  });
  expect(result).toEqual(["first", { "a.txt": "second" }]);
});

/** Gives the page `dropped`, a handle to a real folder. */
async function drop(page, folder) {
  await page.evaluate(() => {
    addEventListener("dragover", (event) => event.preventDefault());
    window.dropped = new Promise((resolve) =>
      addEventListener("drop", (event) => {
        event.preventDefault();
        resolve(event.dataTransfer.items[0].getAsFileSystemHandle());
      }),
    );
  });
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data });
}

test("what the browser hides in a real folder is named, and is no deletion to git", async ({
  library,
  model,
}, info) => {
  test.skip(...lacking("git"));
  test.skip(...lacking("POSIX"));
  const cwd = info.outputPath("real");
  mkdirSync(cwd, { recursive: true });
  const setup =
    "git init -q; touch a.txt aux.js gone; ln -s a.txt link; git add .; git -c user.name=A -c user.email=a@example.com commit --no-gpg-sign -qm One; rm gone";
  execFileSync("sh", ["-c", setup], { cwd });
  await drop(library, cwd);
  const result = await library.evaluate(async (model) => {
    const conversation = await (await fumehood.openPlayground({ model })).create();
    const { skipped } = await conversation.folder.open(await dropped);
    const options = { signal: new AbortController().signal, onOutput() {} };
    const { stdout } = await conversation.shell.run("git status -s", options);
    return [skipped.map(({ path }) => path), stdout];
  }, model.options);
  expect(result).toEqual([["aux.js", "link"], " D gone\n"]);
});

test("on a real disk, a write keeps modes and goes through no link", async ({
  playwright,
  site,
  model,
}, info) => {
  test.skip(...lacking("POSIX"));
  const cwd = info.outputPath();
  const sh = (command) => execFileSync("sh", ["-c", command], { cwd, encoding: "utf8" });
  sh(`mkdir -p profile/Default outside shop/old; cd shop; touch run.sh fixed old/a ../outside/a
    chmod 755 run.sh; chmod 444 fixed; ln -s ../outside/a link; ln -s ../outside linked`);
  // As if the user had answered the browser's question.
  const exceptions = { file_system_write_guard: { [`${site.url},*`]: { setting: 1 } } };
  writeFileSync(
    join(cwd, "profile/Default/Preferences"),
    JSON.stringify({ profile: { content_settings: { exceptions } } }),
  );
  const context = await playwright.chromium.launchPersistentContext(join(cwd, "profile"), {
    executablePath: findChromium(),
  });
  const page = await context.newPage();
  await openLibrary(page, site);
  await drop(page, join(cwd, "shop"));
  const { skipped } = await page.evaluate(async (model) => {
    const { files, folder } = await (await fumehood.openPlayground({ model })).create();
    await folder.open(await dropped);
    for (const path of ["run.sh", "new/b", "link", "linked/c", "fixed", "aux.js"])
      await files.write(path, "new ");
    await files.remove("old/a");
    return folder.write();
  }, model.options);
  await context.close();
  expect(skipped.map(({ path, reason }) => `${path}: ${reason}`)).toEqual(
    [/^aux.js: .*its name/, /^fixed: .*read-only/, /^link: .*a link/, /^linked.c: .*a link/].map(
      (text) => expect.stringMatching(text),
    ),
  );
  expect(
    sh("test -x shop/run.sh && cat shop/run.sh shop/new/b shop/fixed outside/*; ls shop"),
  ).toBe("new new fixed\nlink\nlinked\nnew\nrun.sh\n");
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
  await page.keyboard.press("Escape");
  await expect(app.chat).toContainText("Changed 2 files in shop.");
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
