import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { lacking } from "../scripts/extras.js";
import { bash } from "./git/real-git.js";
import { expectAccessible } from "./support/accessible";
import { expect, test } from "./support/app";
import { open } from "./support/disk";
import { storedUnder } from "./support/host-page";
import { call, lastText } from "./support/model-server.js";

const PROJECT = {
  "shop/app.js": "",
  "shop/.env": "KEY=1",
  "shop/.env.example": "",
  "shop/.npmrc": "",
};

const zipOf = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))),
  );

const fileNamed = (app, name) =>
  app.files.getByRole("button", { name: new RegExp(`^${name}(?![.\\w])`) });

test("a project's secrets are left out, and offered even if git ignores them", async ({
  app,
  page,
}) => {
  await app.start();
  await app.addFile("shop.zip", zipOf(PROJECT));
  await expect(page.getByLabel("Also add the secrets: .env, .npmrc")).not.toBeChecked();
  await expectAccessible(page);
  await app.button("Add").click();
  await expect(page.getByRole("dialog", { name: "Added 2 files" })).toContainText(
    /holds secrets.\.env\s\.npmrc/,
  );
  await app.button("Done").click();
  await expect(fileNamed(app, ".env.example")).toBeVisible();
  await expect(fileNamed(app, ".env")).toBeHidden();

  await app.addFile("shop.zip", zipOf({ ...PROJECT, "shop/.gitignore": ".env" }));
  await page.getByLabel("Also add the secrets").check();
  await app.button("Add").click();
  await expect(fileNamed(app, ".env")).toBeVisible();
});

test("a secret that is added by itself waits for a yes", async ({ app, page }) => {
  await app.start();
  const files = ["id_rsa", "notes.txt"].map((name) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from("1"),
  }));
  await app.field("Add files").setInputFiles(files);
  await expect(page.getByRole("dialog", { name: "Add id_rsa?" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(fileNamed(app, "notes.txt")).toBeVisible();
  await expect(fileNamed(app, "id_rsa")).toBeHidden();
  await app.addFile("id_rsa", "1");
  await app.button("Add anyway").click();
  await expect(fileNamed(app, "id_rsa")).toBeVisible();
});

test("a secret stays out of skills and documents, and is named", async ({ app, page }) => {
  const buffer = zipOf({
    "brew/SKILL.md": "---\nname: brew\ndescription: Tea\n---\nSteps.",
    "brew/.env": "KEY=made-up",
  });
  await app.start();
  await app.button("Memory").click();
  for (const [section, button, report] of [
    ["Skills", "Import a zip or file", "Imported 1 skill."],
    ["Documents", "Add documents", "Added 1 document."],
  ]) {
    await app.button(section).click();
    const choosing = page.waitForEvent("filechooser");
    await app.button(button).click();
    await (await choosing).setFiles({ name: "brew.zip", mimeType: "", buffer });
    await expect(page.getByText(report)).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("brew/.env: Its name says");
  }
  expect(JSON.stringify(await storedUnder(page, "fumehood"))).not.toContain("made-up");
});

/** The files of a packed repository, in which only an older commit has a secret. */
function withPastSecret(cwd) {
  test.skip(...lacking("git"));
  test.skip(...lacking("POSIX"));
  mkdirSync(cwd, { recursive: true });
  const save = "git add -A; git -c user.name=A -c user.email=a@example.com commit -qm";
  bash("printf '@a:registry=https://a.invalid\\n_authToken=TOKEN' > .npmrc", cwd);
  bash(`git init -q --template=; touch a.txt .env; ${save} One; rm .env; ${save} Two; git gc`, cwd);
  const paths = bash("find * .git .npmrc -type f", cwd).stdout.trim().split("\n");
  return paths.map((path) => [path, readFileSync(join(cwd, path))]);
}

async function expectPrinted({ app, model }, command, text) {
  model.script(call("shell", { command }), (body) => ({
    text: `Got ${lastText(body).replace(/\s+/g, " ")}`,
  }));
  await app.say("Look");
  await expect(app.chat).toContainText(`Got ${text}`);
}

const NOTHING_SECRET = ["ls -A; grep -c TOKEN .npmrc; grep -c @a: .npmrc", ".npmrc a.txt 0 1"];

test("a zip's history stays out if an older commit has a secret", async ({
  app,
  page,
  model,
}, info) => {
  const files = withPastSecret(info.outputPath("shop"));
  await app.start();
  await app.addFile("shop.zip", Buffer.from(zipSync(Object.fromEntries(files))));
  await expect(page.getByLabel("Also add git's history, which holds .env")).not.toBeChecked();
  await app.button("Add").click();
  await expect(page.getByRole("dialog")).toContainText("may hold secrets: .env");
  await app.button("Done").click();
  await expectPrinted({ app, model }, ...NOTHING_SECRET);
});

test("a folder's history with a secret waits for a yes", async ({ app, page, model }, info) => {
  const files = withPastSecret(info.outputPath("shop")).map(([path, data]) => [path, [...data]]);
  await page.addInitScript(() => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("shop", { create: true });
  });
  await app.start();
  await page.evaluate(async (files) => {
    for (const [path, data] of files) {
      let folder = await showDirectoryPicker();
      for (const name of path.split("/").slice(0, -1))
        folder = await folder.getDirectoryHandle(name, { create: true });
      const file = await folder.getFileHandle(path.split("/").at(-1), { create: true });
      await new Blob([new Uint8Array(data)]).stream().pipeTo(await file.createWritable());
    }
  }, files);
  await app.button("work on your disk").click();
  await expect(page.getByRole("dialog", { name: "Add git's history?" })).toContainText(".env");
  await app.button("Leave out").click();
  await app.button("Done").click();
  await expectPrinted({ app, model }, ...NOTHING_SECRET);

  await app.button("Import").click();
  await page.getByText("A folder to write back to").click();
  await app.button("Add anyway").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(() =>
    expectPrinted({ app, model }, "git add -A; git status -s; git log --format=%s", "Two One"),
  ).toPass();
});

test("a sync leaves out a history that has since gained a secret", async ({
  library,
  model,
}, info) => {
  test.skip(...lacking("git"));
  test.skip(...lacking("POSIX"));
  const cwd = info.outputPath("shop");
  mkdirSync(cwd, { recursive: true });
  const save = "git add -A; git -c user.name=A -c user.email=a@example.com commit -qm";
  const after = (command) =>
    Object.fromEntries(
      bash(`${command}; find * .git -type f`, cwd)
        .stdout.trim()
        .split("\n")
        .map((path) => [path, [...readFileSync(join(cwd, path))]]),
    );
  await open(library, model, after(`git init -q --template=; touch a.txt; ${save} One`));
  const { skipped, printed } = await library.evaluate(
    async (files) => {
      await disk.write(files);
      const { skipped } = await conversation.folder.pull();
      let printed = "";
      await conversation.shell.run("git log --format=%s; ls", {
        signal: new AbortController().signal,
        onOutput: (text) => {
          printed += text;
        },
      });
      return { skipped, printed };
    },
    after(`echo KEY > .env; ${save} Two; rm .env; touch b.txt; ${save} Three`),
  );
  expect(skipped).toEqual([{ path: ".git/", reason: expect.stringContaining(".env") }]);
  expect(printed).toBe("One\na.txt\nb.txt\n");
});
