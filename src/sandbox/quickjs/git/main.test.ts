// Runs the same commands with real git on a folder, and with ours on an import of that folder.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { bash, ENV, makeProject } from "../../../../e2e/git/real-git.js";
import { SESSIONS } from "../../../../e2e/git/sessions.js";
import { lacking } from "../../../../scripts/extras.js";
import { readFolder } from "../../../cli/read-folder";
import { storeProject } from "../../../workspace/transfer/repositories";
import { FileTree } from "../../file-tree";
import { resolveLimits } from "../../limits";
import { runShell } from "../shell/main";
import { tools } from "../shell/tools";
import { Run } from "../worker/run";
import { git } from "./main";

tools.set("git", git);
const top = realpathSync(mkdtempSync(join(tmpdir(), "git-")));
const newFolder = () => join(mkdtempSync(join(top, "case-")), "project");
beforeEach(({ skip }) => skip(...lacking("git")));
beforeEach(({ skip }) => skip(...lacking("POSIX")));
afterAll(() => rmSync(top, { recursive: true }));

async function imported(folder) {
  const tree = new FileTree();
  const { files, skipped } = await readFolder(folder, { withHistory: true });
  await storeProject(files, skipped, async (part) => {
    for (const { path, read } of part) tree.set(path, await read());
    return { entries: new Map(part.map(({ path }) => [path, {}])), skipped: [] };
  });
  tree.takeChanges();
  async function shell(command) {
    const run = new Run({ limits: resolveLimits() }, undefined, tree, () => {});
    const printed = { stdout: "", stderr: "" };
    run.print = (stream, data) => {
      printed[stream] += Buffer.from(data);
    };
    const { exitCode } = await runShell(command, { cwd: "/workspace", env: ENV }, { run });
    return { exitCode, ...printed };
  }
  return { tree, shell };
}

test.for(Object.entries(SESSIONS))("%s", async ([, { setup, commands }]) => {
  const folder = makeProject(newFolder(), setup);
  const { tree, shell } = await imported(folder);
  for (const command of commands)
    expect.soft(await shell(command), command).toEqual(bash(command, folder));

  const copy = newFolder();
  for (const path of tree.descendants("").filter((each) => tree.get(each) !== "folder")) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), tree.get(path));
  }
  const check =
    "git fsck --strict --no-dangling && git log --all --format=%H && git ls-files -s && git status -s";
  expect(bash(check, copy)).toMatchObject({ exitCode: 0, stdout: bash(check, folder).stdout });
});

test("reading changes no file, and packages are never untracked", async () => {
  const { tree, shell } = await imported(makeProject(newFolder()));
  await shell("mkdir -p node_modules/a; touch node_modules/a/b.js; echo x >> run.sh");
  tree.takeChanges();
  expect((await shell("git status -s; git diff --name-only; git log -p >/dev/null")).stdout).toBe(
    " M run.sh\nrun.sh\n",
  );
  expect(tree.takeChanges()).toEqual([]);
});

test("a secret that was left out stays committed, and is not shown or restored", async () => {
  const setup = "git checkout -q side; git rm -q .env; commit -m Gone; git checkout -q main";
  const { shell } = await imported(makeProject(newFolder(), setup));
  const { stdout, stderr } = await shell(
    "git log -p; git show HEAD:.env; git restore .env; git checkout side; git checkout main; git restore .; cat .env .git/config",
  );
  expect(stdout).not.toContain("hunter2");
  expect(stderr).toContain("reading .env is not supported");
  expect((await shell("echo mine > .env; git status -s")).stdout).toBe(" M .env\n");
});

test("a secret that only older commits have is not shown", async () => {
  const setup =
    "echo hunter3 > old.pem; git add old.pem; commit -m Key; git rm -q old.pem; commit -m Gone";
  const { shell } = await imported(makeProject(newFolder(), setup));
  const { stdout, stderr } = await shell("git log -p -2; git diff HEAD~; git show HEAD~:old.pem");
  expect(stdout).toContain("The content is not shown.");
  expect(stdout).not.toContain("hunter3");
  expect(stderr).toContain("reading old.pem is not supported");
  const back =
    "git checkout -q HEAD~; cat old.pem; git status -s; git checkout -q -; git restore -s HEAD~ old.pem; cat old.pem";
  expect((await shell(back)).stdout).toBe("");
  const fixture =
    "git checkout -qb keys; echo test > t.pem; git add t.pem; git commit -qm Key; git checkout -q -; git checkout -q keys; cat t.pem";
  expect((await shell(fixture)).stdout).toBe("test\n");
  const own = "echo mine > a.pem; git add a.pem; rm a.pem; git restore a.pem; git diff --cached";
  expect((await shell(own)).stdout).toContain("+mine");
});

test("CRLF that a setting outside the repository made is no change", async () => {
  const setup = "git ls-files -z | xargs -0 rm -rf; git -c core.autocrlf=true checkout -q .";
  const { shell } = await imported(makeProject(newFolder(), setup));
  expect((await shell("grep -c $'\\r' run.sh; git status -s")).stdout).toBe("1\n");
});

test("a .mailmap that is not applied is named", async () => {
  const { shell } = await imported(makeProject(newFolder(), "touch .mailmap"));
  expect((await shell("git log -1")).stderr).toContain(".mailmap is not applied");
  expect((await shell("git log -1 --oneline")).stderr).toBe("");
});

test("notes that are not shown are named", async () => {
  const setup = "git -c user.name=A -c user.email=a@example.com notes add -m Reviewed";
  const { shell } = await imported(makeProject(newFolder(), setup));
  expect((await shell("git log -1")).stderr).toContain("notes, which are not shown");
  expect((await shell("git log -1 --oneline")).stderr).toBe("");
});

test("what it does not do is refused by name", async () => {
  const { shell } = await imported(makeProject(newFolder(), "git update-index --split-index"));
  const cases = {
    "git stash": "the command stash",
    "git --git-dir=x log": "--git-dir",
    "git log --graph": "--graph",
    "git log --format=%G?": "%G",
    "git log --oneline=3": "--oneline",
    "git show HEAD@{1}": "HEAD@{1}",
    "git status --porcelain=v2": "v2",
    "git add -p": "-p",
    "git status": "split index",
  };
  for (const [command, name] of Object.entries(cases)) {
    const { exitCode, stdout, stderr } = await shell(command);
    expect([exitCode > 0, stdout], command).toEqual([true, ""]);
    expect(stderr).toContain(name);
    expect(stderr).toContain("not supported here");
  }
});
