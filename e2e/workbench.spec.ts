import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { lacking } from "../scripts/extras.js";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { call, gate, lastText } from "./support/model-server.js";
import { makeZip, zipOf } from "./support/zip.js";

const PROJECT = {
  ".gitignore": "node_modules\n*.log\n",
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  "src/total.js":
    'import { round } from "cents";\n\nexport const total = (prices) => round(prices.reduce((sum, price) => sum - price, 0));\n',
  "test/total.test.js":
    'import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport { total } from "../src/total.js";\n\ntest("adds up", () => assert.equal(total([0.1, 0.2]), 0.3));\n',
  "node_modules/cents/index.js": "exports.round = (amount) => Math.round(amount * 100) / 100;\n",
  "debug.log": "",
};
const FIX = `*** Begin Patch
*** Update File: src/total.js
-export const total = (prices) => round(prices.reduce((sum, price) => sum - price, 0));
+export const total = (prices) => round(prices.reduce((sum, price) => sum + price, 0));
*** End Patch`;

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, data]) => [`${folder}/${path}`, data]));
const entry = (app, name) => app.files.getByRole("button", { name: new RegExp(`^${name}`) });
const editor = (app) => app.files.getByRole("textbox", { name: "Text of" });

function onDisk(folder, files) {
  for (const [path, data] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), data);
  }
  return folder;
}

async function exported(app, item) {
  await app.button("Export").click();
  const [download] = await Promise.all([
    app.page.waitForEvent("download"),
    app.button(item).click(),
  ]);
  return readFileSync(await download.path());
}

async function workspace(app) {
  const files = Object.entries(unzipSync(await exported(app, "The workspace, as a zip")));
  return Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]));
}

test("a project with a failing test comes in as a zip, is fixed, and leaves as a patch", async ({
  app,
  page,
  model,
}, { outputDir }) => {
  test.skip(...lacking("git"));
  model.script(
    call("shell", { command: "npm test" }),
    call("apply_patch", { patch: FIX }),
    call("shell", { command: "npm test" }),
    { text: "Fixed." },
  );
  await app.start();
  await app.addFile("shop-main.zip", zipOf(inFolder("shop-main", PROJECT)));
  await page.getByLabel("Keep node_modules").check();
  await app.button("Add").click();
  await expect(page.getByRole("dialog", { name: "Added 5 files" })).toContainText(
    /gitignore names it.debug\.log/,
  );
  await app.button("Done").click();
  await app.say("Fix the test");
  await expect(app.chat.getByText("Fixed.")).toBeVisible();
  expect(lastText(model.requests[1])).toMatch(/adds up.*fail 1.*-0\.3.*Exit code 1/s);
  expect(lastText(model.requests[3])).toMatch(/pass 1.*fail 0/s);

  const cwd = onDisk(outputDir, PROJECT);
  const env = { ...process.env, GIT_CEILING_DIRECTORIES: dirname(cwd) };
  expect(() => execFileSync("node", ["test/total.test.js"], { cwd })).toThrow();
  execFileSync("git", ["apply"], {
    cwd,
    env,
    input: await exported(app, "The changes, as a git patch"),
  });
  execFileSync("node", ["test/total.test.js"], { cwd });
});

test("a folder is brought in by picking or dropping it, and adding to a workspace asks first", async ({
  app,
  page,
  context,
}, { outputDir }) => {
  const folder = onDisk(join(outputDir, "shop"), { ...PROJECT, ".git/HEAD": "" });
  await app.open();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    app.button("a folder").click(),
  ]);
  await chooser.setFiles(folder);
  await app.button("Add").click();
  await expect(page.getByRole("dialog", { name: "Added 4 files" })).toContainText("node_modules/");
  await app.button("Done").click();

  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
  await expect(page.getByRole("dialog")).toContainText("This replaces 4 files");
  await page.getByLabel("Keep the folder shop").check();
  await app.button("Add").click();
  await app.button("Done").click();
  const ofGit = [".git/HEAD", ".git/objects/", ".git/refs/"];
  const kept = [...ofGit, ".gitignore", "package.json", "src/total.js", "test/total.test.js"];
  expect(Object.keys(await workspace(app)).sort()).toEqual(
    [...kept, ...kept.map((path) => `shop/${path}`)].sort(),
  );
});

test("a large import shows progress and can be cancelled, and a bad zip says why", async ({
  app,
  page,
}) => {
  await app.open();
  await app.button("an empty workspace").click();
  await app.addFile(
    "many.zip",
    makeZip(Array.from({ length: 40_000 }, (_, n) => ({ name: `${n}`, data: `${n}`, method: 0 }))),
  );
  await expect(page.getByText(/\d of 40,000/)).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await expect(app.files).toContainText("Drop files");

  await app.addFile("broken.zip", "plain text");
  await expect(page.getByRole("alert")).toContainText("broken.zip: This is not a zip file");
});

test("files are made, edited, moved and deleted, and the model is told", async ({
  app,
  page,
  model,
}) => {
  model.script({ text: "One" }, { text: "Two" });
  await app.start();
  await app.addFile("dos.txt", "\uFEFFa\r\nb\r\n");
  await app.addFile("mixed.txt", "a\r\nb\n");
  await app.addFile("doomed.txt", "");
  await app.say("Hello");
  await expect(app.chat.getByText("One")).toBeVisible();

  for (const name of ["dos.txt", "mixed.txt"]) {
    await entry(app, name).click();
    await app.files.getByRole("textbox", { name }).click();
    await page.keyboard.press("Control+End");
    await page.keyboard.type("c\n");
  }
  await app.button("New file").click();
  await page.keyboard.type("src/new.js\n");
  await expect(app.files.getByRole("textbox", { name: "src/new.js" })).toBeFocused();
  await page.keyboard.type("let a = 1");
  await expect(app.files.getByText("Saved")).toBeVisible();
  await entry(app, "src").press("F2");
  await page.keyboard.type("lib\n");
  await expect(app.files.getByRole("heading")).toHaveText("lib/new.js");
  await entry(app, "doomed.txt").press("Delete");
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await entry(app, "dos.txt").press("F2");
  await page.keyboard.type("mixed.txt\n");
  await expect(page.getByRole("alert")).toContainText("mixed.txt already exists");
  const address = page.url();
  await app.button("New conversation").click();
  await expect(app.files).toBeHidden();
  await expect(page.getByRole("alert")).toBeHidden();
  await page.goto(address);
  await expect(entry(app, "dos.txt")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();

  await page.reload();
  expect(await workspace(app)).toEqual({
    "dos.txt": "\uFEFFa\r\nb\r\nc\r\n",
    "mixed.txt": "a\r\nb\nc\n",
    "lib/new.js": "let a = 1",
  });
  await app.say("What changed?");
  await expect(app.chat.getByText("Two")).toBeVisible();
  expect(
    lastText(model.requests[1])
      .match(/^\w+ ".*"/gm)
      .sort(),
  ).toEqual([
    'added "lib/new.js"',
    'modified "dos.txt"',
    'modified "mixed.txt"',
    'removed "doomed.txt"',
  ]);
});

test("undo outlasts a look at the view, and a file that the agent deletes is closed", async ({
  app,
  page,
  model,
}) => {
  model.script(call("shell", { command: "rm b.md" }), { text: "Removed" });
  await app.start();
  await app.addFile("a.txt", "stays");
  await app.addFile("b.md", "# Title");
  await entry(app, "b.md").click();
  await app.button("Source").click();
  await editor(app).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("s");
  await app.button("View").click();
  await expect(app.files.getByRole("heading", { name: "Titles" })).toBeVisible();
  await app.button("Source").click();
  await editor(app).press("Control+z");
  await expect(editor(app)).toHaveText("# Title");
  await expect(app.files.getByText("Saved")).toBeVisible();

  await app.say("Remove it");
  await expect(editor(app)).toHaveText("stays");
});

test("the editor follows the agent, and keeps what the user typed meanwhile", async ({
  app,
  page,
  model,
}) => {
  const { hold, release } = gate();
  model.script(
    {
      text: "Editing now",
      hold,
      ...call("edit_file", { path: "a.txt", old_text: "one", new_text: "agent" }),
    },
    { text: "Edited" },
  );
  await app.start();
  await app.addFile("a.txt", "one\ntwo\nthree");
  await app.say("Edit it");
  await editor(app).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" and");
  release();
  await page.keyboard.type(" the user too", { delay: 60 });
  await expect(editor(app)).toHaveText("agenttwothree and the user too");
  await expect(app.files.getByText("Saved")).toBeVisible();
  expect(await workspace(app)).toEqual({ "a.txt": "agent\ntwo\nthree and the user too" });
});

test("the terminal keeps its folder, recalls, completes, stops on Ctrl-C and logs its changes", async ({
  app,
  page,
  model,
}) => {
  const screen = page.locator(".xterm-rows");
  const rows = screen.locator("> div").filter({ hasText: /\S/ });
  const type = (text) => page.keyboard.type(text);
  model.script({ text: "Seen" });
  await app.start();
  await app.addFile("project.zip", zipOf({ "my notes/long name.txt": "hello\n", top: "" }));
  await app.button("Terminal").click();
  await expect(screen).toContainText("/workspace $");

  await type("cd my");
  await page.keyboard.press("Tab");
  await type("\ngre");
  await page.keyboard.press("Tab");
  await type("-c hello lo");
  await page.keyboard.press("Tab");
  await type(">> count\n");
  await page.keyboard.press("ArrowUp");
  await type("\necho $(cat count) ");
  await page.keyboard.insertText("déjà");
  await type(" done\n");
  await expect(screen).toContainText("1 1 déjà done");

  await type(`node -e 'fs.writeFileSync("lost", ""); console.log(6 * 7); for (;;);'\n`);
  await expect(rows.last()).toHaveText("42");
  await page.keyboard.press("Control+c");
  await expect(rows.last()).toHaveText("/workspace/my notes $");
  await type("ls\n");
  await expect(rows.nth(-3)).toHaveText("count");
  await expect(rows.nth(-2)).toHaveText("long name.txt");

  await expectAccessible(page);
  await page.keyboard.press("Shift+Tab");
  await expect(app.button("Widen")).toBeFocused();
  await app.say("Look");
  await expect(app.chat.getByText("Seen")).toBeVisible();
  expect(lastText(model.requests[0])).toContain('added "my notes/count" (4 bytes)');
});

test("leaving with unsaved typing is questioned, and the typing is then saved", async ({
  app,
  page,
}) => {
  await app.open();
  await app.addFile("a.txt", "");
  await editor(app).waitFor();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await editor(app).pressSequentially("unsaved");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  await (await asked).dismiss();
  await page.clock.resume();
  await expect(app.files.getByText("Saved", { exact: true })).toBeVisible();
});

test("a file that is moved while it is typed in stays one file, and keeps the cursor", async ({
  app,
  page,
  model,
}) => {
  await app.start();
  await app.addFile("notes.txt", "");
  await entry(app, "notes.txt").click();
  await app.button("Rename or move").click();
  await app.field("New path").fill("mine.txt");
  // Leaving the name's box is what renames.
  await editor(app).click();
  await page.keyboard.type("One, ");
  await expect(app.field("Text of mine.txt")).toBeFocused();

  const paused = gate();
  model.script(
    { ...call("shell", { command: "mkdir docs && mv mine.txt docs/" }), hold: paused.hold },
    { text: "Moved." },
  );
  await app.say("Tidy up");
  await editor(app).click();
  await page.keyboard.press("End");
  await page.keyboard.type("two, ");
  paused.release();
  let typed = "One, two, ";
  while (!(await app.chat.getByText("Moved.").isVisible())) {
    await page.keyboard.type("and ", { delay: 20 });
    typed += "and ";
  }
  await expect(app.field("Text of docs/mine.txt")).toBeFocused();
  await page.keyboard.type("three");
  await expect.poll(() => workspace(app)).toEqual({ "docs/mine.txt": `${typed}three` });
});
