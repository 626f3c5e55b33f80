// A repository's way through a conversation. Each command is compared with real git in the unit tests.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { unzipSync } from "fflate";
import { lacking } from "../scripts/extras.js";
import { bash, makeProject } from "./git/real-git.js";
import { expect, test as inPage } from "./support/app";
import { inNode } from "./support/in-node";
import { call, lastText } from "./support/model-server.js";
import { makeZip } from "./support/zip.js";

const test = inNode(inPage).extend({
  folder: ({ library: _ }, use, info) => use(makeProject(info.outputPath("project"))),
  /** Starts a conversation with a zip of these entries. */
  open: async ({ library: _, model }, use) => {
    globalThis.playground = await fumehood.openPlayground({ model: model.options });
    await use(async (entries) => {
      const conversation = await playground.create();
      return { conversation, ...(await conversation.files.importZip(makeZip(entries))) };
    });
  },
});
inPage.skip(...lacking("git"));
inPage.skip(...lacking("POSIX"));

const entriesOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const mode = entry.isSymbolicLink() ? 0o120777 : 0o100644;
      return { name: relative(folder, path), data: readFileSync(path), mode };
    });

async function run({ shell }, command) {
  const options = { signal: new AbortController().signal, onOutput() {} };
  const { exitCode, stdout, stderr } = await shell.run(command, options);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

/** What real git says in an export, which must be sound. */
async function inExport({ files }, command) {
  const folder = test.info().outputPath(crypto.randomUUID());
  for (const [name, bytes] of Object.entries(unzipSync(await files.exportZip()))) {
    mkdirSync(dirname(join(folder, `${name}.`)), { recursive: true });
    if (name.endsWith("/")) mkdirSync(join(folder, name), { recursive: true });
    else writeFileSync(join(folder, name), bytes);
  }
  const fsck = "git --git-dir=.git fsck --strict --no-dangling";
  const { exitCode, stdout, stderr } = bash(`${fsck} && ${command}`, folder);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

test("the agent commits, nobody is shown .git, and real git reads the export", async ({
  open,
  folder,
  model,
}) => {
  bash(
    "git config http.extraHeader 'Authorization: hunter2'; echo x > .git/hooks/pre-push; git pack-refs --all",
    folder,
  );
  const { conversation, skipped } = await open(entriesOf(folder));
  expect(skipped.map(({ path }) => path)).toEqual(["link", ".git/hooks/"]);
  expect(await inExport(conversation, "git status -s")).toBe("");
  const start = (await conversation.events()).length;

  model.script(
    call("shell", { command: "echo x >> run.sh; git add -A; git commit -qm Mine" }),
    call("list_files", {}),
    call("search_files", { pattern: "refs/heads" }),
    (body) => ({ text: JSON.stringify(body.messages) }),
  );
  const { text } = await conversation.send("Commit");
  const seen = [
    text,
    await conversation.files.list(),
    await conversation.files.exportPatch(),
  ].join();
  expect(seen).toContain("run.sh");
  expect(seen).not.toContain(".git/");

  await run(
    conversation,
    "mkdir .git/hooks; echo x > .git/hooks/post-checkout; echo '[core] pager = x' >> .git/config",
  );
  const check =
    "git status -s; git show --format=%s --raw; ! grep -e hunter2 -e pager .git/config && ! ls .git/hooks";
  expect(await inExport(conversation, check)).toMatch(/^Mine\n\n:100755 100755 .* M\trun.sh\n$/);

  const copy = await playground.import(await conversation.export());
  expect(await run(copy, "git log -1 --format=%s")).toBe("Mine\n");
  await conversation.rewind({ to: start });
  expect(await run(conversation, "git log -1 --format=%s; git status -s")).toBe(
    "Add a submodule\n",
  );
});

test("forks that both committed merge with no conflict, and lose no commit", async ({
  open,
  folder,
}) => {
  const { conversation } = await open(entriesOf(folder));
  const commit = (side, name) =>
    run(side, `echo ${name} > ${name}; git add ${name}; git commit -m ${name}`);
  const [first, second] = [await conversation.fork(), await conversation.fork()];
  await commit(first, "one");
  await commit(second, "two");
  await run(second, "git checkout -b extra");
  await commit(second, "three");

  expect(await conversation.merge(first)).toEqual({ conflicts: [] });
  expect(await run(conversation, "git log -1 --format=%s; git status -s")).toBe("one\n");
  expect(await conversation.merge(second)).toEqual({ conflicts: [] });
  const state =
    "git status -s; git branch --format='%(HEAD)%(refname:short) %(subject)' --list 'main*' extra";
  expect(await inExport(conversation, state)).toMatch(
    /^\?\? three\n\?\? two\n extra three\n\*main one\n main-fork-\w{7} two\n$/,
  );

  // The user's own copy comes in again.
  await conversation.files.importZip(makeZip(entriesOf(folder)));
  expect(
    await inExport(conversation, "git log -1 --format=%s; git log --branches --format=%s"),
  ).toMatch(/^Add a submodule\n(?=.*one\n)(?=.*two\n)(?=.*three\n)/s);
});

test("a commit in the terminal during the agent's own is kept", async ({ open, folder, model }) => {
  const { conversation } = await open(entriesOf(folder));
  model.script(
    call("shell", { command: "git commit --allow-empty -m Agent; echo begun; sleep 3" }),
    (body) => ({ text: lastText(body) }),
  );
  await run(conversation, "git status");
  const started = new Promise((resolve) =>
    conversation.subscribe(({ type }) => type === "tool_start" && resolve()),
  );
  const turn = conversation.send("Commit");
  await started;
  await run(conversation, "git commit --allow-empty -m User");
  expect((await turn).text).toContain("main-fork-");
  expect(await inExport(conversation, "git log --branches --format=%s")).toMatch(
    /^(Agent\nUser|User\nAgent)\n/,
  );
});

test("a .git that cannot come in whole is named, and the rest comes in", async ({
  open,
  folder,
}) => {
  const entries = entriesOf(folder).filter(({ name }) => name !== "link");
  const withPack = (change) =>
    entries.map((each) => (each.name.endsWith(".pack") ? { ...each, ...change } : each));
  const large = [1, 2, 3, 4, 5, 6].map((n) => ({ name: `.git/objects/pack/${n}.pack`, size: 9e7 }));
  const cases = {
    "at most 100 MB": withPack({ size: 6e8 }),
    damaged: withPack({ crc: 1 }),
    "more than 500 MB": [...entries, ...large],
    worktree: [{ name: "run.sh" }, { name: ".git", data: "gitdir: ../elsewhere" }],
  };
  for (const [reason, zip] of Object.entries(cases)) {
    const { conversation, skipped } = await open(zip);
    expect(skipped.at(-1)).toEqual({
      path: expect.stringMatching(/^\.git\/?$/),
      reason: expect.stringContaining(reason),
    });
    expect(await run(conversation, "ls run.sh; test ! -e .git")).toBe("run.sh\n");
  }
});

test("a new repository has an author, and is sound even when empty", async ({ open }) => {
  const { conversation } = await open([{ name: "a.txt", data: "a" }]);
  await run(conversation, "git init -b main");
  expect(await inExport(conversation, "git status -s")).toBe("?? a.txt\n");
  await run(conversation, "git add . && git commit -m Start");
  expect(await inExport(conversation, "git log --format='%an %s'")).toBe("Fumehood Start\n");
});

inPage(
  "a dropped folder brings its history to the agent",
  async ({ app, page, context, model }, info) => {
    const folder = makeProject(info.outputPath("shop"));
    await app.start();
    const browser = await context.newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await browser.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
    await expect(page.getByRole("dialog")).not.toContainText("and git's history");
    await page.getByLabel("Also add git's history, which holds .env").check();
    await expect(page.getByRole("dialog")).toContainText("and git's history");
    await app.button("Add").click();
    await expect(page.getByRole("dialog")).toContainText("history in .git still holds it");
    await app.button("Done").click();

    const command =
      "echo x >> run.sh; git add -A; git commit -qm Mine; git log -2 --format=%s --name-only";
    model.script(call("shell", { command }), (body) => ({
      text: `Got ${lastText(body).replace(/\s+/g, " ")}`,
    }));
    await app.say("Commit");
    await expect(page.getByText("Got Mine run.sh Add a submodule").first()).toBeVisible();
    await expect(app.files).toContainText("run.sh");
    await expect(app.files.getByText(/^(\.git|HEAD)$/)).toHaveCount(0);
  },
);
