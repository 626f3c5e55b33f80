// The built `fumehood` command, as a process of its own, on real folders.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { test as base, expect } from "@playwright/test";
import { openPlayground } from "fumehood";
import { lacking } from "../scripts/extras.js";
import { bash, makeProject } from "./git/real-git.js";
import { call, lastText, startModel } from "./support/model-server.js";
import { startRegistry } from "./support/registry.js";

const COMMAND = resolve(JSON.parse(fs.readFileSync("package.json", "utf8")).bin.fumehood);
const IS_POSIX = process.platform !== "win32";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.close();
  },
  /** Its parent stands for the rest of the disk. */
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  dir: async ({}, use, testInfo) => {
    fs.mkdirSync(testInfo.outputPath("project"));
    await use(testInfo.outputPath("project"));
  },
  fumehood: async ({ model, dir }, use) => {
    const flags = ["--base-url", model.options.baseURL, "--model", model.options.name];
    await use((name, args, env) => start([name, ...flags, ...args], dir, env));
  },
});

function start(args, cwd, env = {}) {
  const child = spawn(process.execPath, [COMMAND, ...args], { cwd, env });
  const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })),
    { child },
  );
}

function put(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(dir, path)), { recursive: true });
    fs.writeFileSync(join(dir, path), content);
  }
}

const filesIn = (dir) =>
  Object.fromEntries(
    fs
      .readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(dir, path).replaceAll("\\", "/"), fs.readFileSync(path, "utf8")]),
  );

const shell = (command) => call("shell", { command });
const writes = (files) => ({
  calls: Object.entries(files).map(([path, content]) => ({
    name: "write_file",
    input: { path, content },
  })),
});
const DONE = { text: "Done." };

test.skip(...lacking("POSIX"));

test("run prints only the answer, leaves the folder alone, and saves an archive", async ({
  fumehood,
  model,
  dir,
}) => {
  put(dir, { "src/a.txt": "old\n", "AGENTS.md": "Write in French." });
  model.script(shell("echo new > src/a.txt"), DONE);
  const { code, stdout, stderr } = await fumehood("run", ["Go", "--save", "../run.zip"], {
    FUMEHOOD_API_KEY: "made-up-key",
  });

  expect({ code, stdout }).toEqual({ code: 0, stdout: "Done.\n" });
  expect(stderr).toMatch(/> shell echo new.*modified src\/a.txt.*--write/s);
  expect(filesIn(dir)["src/a.txt"]).toBe("old\n");
  expect(model.headers[0].authorization).toBe("Bearer made-up-key");
  expect(JSON.stringify(model.requests[0])).toContain("Write in French.");

  const playground = await openPlayground({ model: model.options });
  const saved = await playground.import(fs.readFileSync(join(dir, "../run.zip")));
  expect(await saved.files.readText("src/a.txt")).toBe("new\n");
  expect(JSON.stringify(await saved.events())).not.toContain("made-up-key");
  await playground.close();
});

test("secrets, ignored files, a broken .git and links are not read", async ({
  fumehood,
  model,
  dir,
}) => {
  put(dir, {
    ".gitignore": "dist\nnode_modules/\n",
    ".env": "KEY=1",
    ".git/config": "",
    "dist/a.js": "",
    "lib/.gitignore": "*.log",
    "lib/a.log": "",
    "lib/a.js": "",
    "node_modules/x/dist/index.js": "",
    "../outside/private.txt": "",
  });
  fs.symlinkSync(join(dir, "../outside"), join(dir, "link"), "junction");
  async function seen(...flags) {
    model.script(shell("find . -type f | sort"), (body) => ({ text: lastText(body) }));
    const { stdout, stderr } = await fumehood("run", ["Go", ...flags]);
    expect(stderr).toContain("Left out .env: Its name says");
    return stdout.match(/(?<=^\.\/).*/gm);
  }
  const own = [".gitignore", "lib/.gitignore", "lib/a.js"];
  expect(await seen()).toEqual(own);
  expect(await seen("--node-modules")).toEqual([...own, "node_modules/x/dist/index.js"]);
});

test("--registry installs packages, of which only the lock file is written", async ({
  fumehood,
  model,
  dir,
}) => {
  const registry = await startRegistry();
  model.script(shell(`npm i -s ms && node -p 'require("ms")("1s")' > out.txt`), DONE);
  await fumehood("run", ["Go", "--write", "--registry", registry.url]);
  registry.close();
  expect(Object.keys(filesIn(dir)).sort()).toEqual([
    "out.txt",
    "package-lock.json",
    "package.json",
  ]);
  expect(filesIn(dir)["out.txt"]).toBe("1000\n");
});

test("--write adds, changes, moves and removes, and keeps modes and names", async ({
  fumehood,
  model,
  dir,
}) => {
  const decomposed = "cafe\u0301";
  put(dir, {
    "a.sh": "a\n",
    "b.sh": "b\n",
    "old/gone.txt": "x",
    was: "file",
    [`${decomposed}/menu`]: "",
  });
  for (const name of ["a.sh", "b.sh"]) fs.chmodSync(join(dir, name), 0o750);
  model.script(
    shell(
      "echo more >> a.sh; mv b.sh c.sh; rm -r old was; mkdir was; echo new | tee was/in old caf\u00e9/menu",
    ),
    DONE,
  );
  expect(await fumehood("run", ["Go", "--write"])).toMatchObject({ code: 0 });
  expect(filesIn(dir)).toEqual({
    "a.sh": "a\nmore\n",
    "c.sh": "b\n",
    old: "new\n",
    "was/in": "new\n",
    [`${decomposed}/menu`]: "new\n",
  });
  for (const name of IS_POSIX ? ["a.sh", "c.sh"] : [])
    expect(fs.statSync(join(dir, name)).mode & 0o777).toBe(0o750);
});

test("--write touches nothing outside the folder, in .git, or that the agent did not see", async ({
  fumehood,
  model,
  dir,
}) => {
  const outside = join(dir, "../outside");
  put(outside, { "hard.txt": "mine" });
  put(dir, {
    ".env": "KEY=1",
    ".git/config": "mine",
    "moved.txt": "mine",
    "locked.txt": "mine",
    "late/a.txt": "mine",
  });
  fs.chmodSync(join(dir, "locked.txt"), 0o444);
  fs.symlinkSync(outside, join(dir, "link"), "junction");
  fs.linkSync(join(outside, "hard.txt"), join(dir, "hard.txt"));
  const paths = [
    "../up.txt",
    "link/hard.txt",
    ".git/config",
    ".GIT/hooks/x",
    ".env",
    "hard.txt",
    "locked.txt",
    "late/b.txt",
  ];
  model.script(
    writes(Object.fromEntries(paths.map((path) => [path, "agent"]))),
    shell("mv moved.txt link/"),
    () => {
      fs.rmSync(join(dir, "late"), { recursive: true });
      fs.symlinkSync(outside, join(dir, "late"), "junction");
      return DONE;
    },
  );
  const { code, stderr } = await fumehood("run", ["Go", "--write"]);

  expect(code).toBe(1);
  expect(stderr).toContain("Did not change link/hard.txt: link is a symbolic link.");
  for (const link of ["link", "late"]) fs.unlinkSync(join(dir, link));
  expect(filesIn(dirname(dir))).toEqual({
    "outside/hard.txt": "mine",
    "project/.env": "KEY=1",
    "project/.env.conflict": "agent",
    "project/.git/config": "mine",
    "project/hard.txt": "agent",
    "project/locked.txt": "mine",
    "project/moved.txt": "mine",
  });
});

test("the agent reads the history, and its commit is reported but not written", async ({
  fumehood,
  model,
  dir,
}) => {
  test.skip(...lacking("git"));
  test.skip(...lacking("POSIX"));
  const before = filesIn(join(makeProject(dir), ".git"));
  const command =
    "echo x >> run.sh; git add -A; git commit -qm Mine; git log -2 --format=%s --name-only";
  model.script(shell(command), (body) => ({ text: lastText(body) }));
  const { code, stdout, stderr } = await fumehood("run", ["Go", "--write", "--secret-history"]);
  expect([code, filesIn(join(dir, ".git"))]).toEqual([0, before]);
  expect(stdout).toContain("Mine\n\nrun.sh\nAdd a submodule");
  expect(stderr).toContain("The agent committed, but .git/ is never written");
  expect(bash("git status -s", dir).stdout).toBe(" M run.sh\n");
});

test("what the user changed during the run is merged, or else wins", async ({
  fumehood,
  model,
  dir,
}) => {
  put(dir, { apart: "1\n2\n3\n", same: "1\n", removed: "1\n" });
  model.script(shell("sed -i s/1/agent/ apart same; rm removed"), () => {
    put(dir, { apart: "1\n2\nuser\n", same: "user\n", removed: "user\n" });
    return DONE;
  });
  expect(await fumehood("run", ["Go", "--write"])).toMatchObject({ code: 1, stdout: "Done.\n" });
  expect(filesIn(dir)).toEqual({
    apart: "agent\n2\nuser\n",
    same: "user\n",
    "same.conflict": "agent\n",
    removed: "user\n",
  });
});

test("a run that reaches a limit fails, and writes nothing", async ({ fumehood, model, dir }) => {
  model.script({ text: "First this.", ...writes({ "half.txt": "" }) });
  const { code, stdout, stderr } = await fumehood("run", ["Go", "--write", "--max-steps", "1"]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain("Ended as limit");
  expect(filesIn(dir)).toEqual({});
});

test("Ctrl-C stops running code, writes nothing, and still saves", async ({
  fumehood,
  model,
  dir,
}) => {
  model.script(writes({ "half.txt": "" }), call("run_js", { code: "for (;;);" }));
  const running = fumehood("run", ["Go", "--write", "--save", "../run.zip"]);
  await expect.poll(() => model.requests.length).toBe(2);
  await new Promise((resolve) => setTimeout(resolve, 500));
  running.child.kill("SIGINT");
  const { code, stderr } = await running;
  expect(filesIn(dir)).toEqual({});
  // Windows has no signal to send, and ends the process outright.
  if (!IS_POSIX) return;
  expect(code).toBe(130);
  expect(stderr).toContain("Ended as stopped");
  expect(fs.existsSync(join(dir, "../run.zip"))).toBe(true);
});

test("a second Ctrl-C quits a command that is stuck", async ({ fumehood, model, dir }) => {
  model.script({ text: "Never ends.", hold: new Promise(() => {}) });
  // Nobody reads this pipe, so saving waits for ever.
  if (IS_POSIX) execFileSync("mkfifo", [join(dir, "pipe")]);
  const running = fumehood("run", ["Go", "--save", "pipe"]);
  await expect.poll(() => model.requests.length).toBe(1);
  const pressing = setInterval(() => running.child.kill("SIGINT"), 300);
  await running.finally(() => clearInterval(pressing));
  expect(running.child.signalCode).toBe("SIGINT");
});

test("a model's escape codes do not reach the terminal", async ({ fumehood, model }) => {
  const codes = "\x1b]0;title\x07\x1b[2J\x9b31m\r\b\u202e";
  model.script(
    { text: `a${codes}`, ...call(`b${codes}`, { path: codes }) },
    { text: `one${codes}\n\ttwo %s` },
  );
  const { stdout, stderr } = await fumehood("run", ["Go"]);
  expect(stdout).toBe("one\n\ttwo %s\n");
  expect(stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test("a folder that is too large is refused before it is read", async ({
  fumehood,
  model,
  dir,
}) => {
  for (const name of "abcdef") {
    put(dir, { [name]: "" });
    fs.truncateSync(join(dir, name), 90 << 20);
  }
  const { code, stderr } = await fumehood("run", ["Go"]);
  fs.rmSync(dir, { recursive: true });
  expect([code, model.requests.length]).toEqual([1, 0]);
  expect(stderr).toContain("more than 500 MB");
});

test("bad usage is named, before any request", async ({ fumehood, model, dir }) => {
  const mistakes = [
    [start([], dir), "Begin with a command"],
    [start(["run", "Go"], dir), "--base-url URL and --model NAME"],
    [fumehood("run", ["Go", "--wirte"]), "--wirte"],
    [fumehood("run", ["Fix", "it"]), "in quotes"],
    [fumehood("run", ["Go", "--dir", "nowhere"]), "--dir takes a folder"],
    [fumehood("run", ["Go", "--save", "nowhere/a.zip"]), "--save cannot write"],
    [fumehood("run", ["Go", "--max-steps", "many"]), "--max-steps takes a whole number"],
    [fumehood("evals", ["nothing"]), "fix-median"],
    [fumehood("evals", ["fix-schedule"]), "Python runs only in a browser"],
  ];
  for (const [running, told] of mistakes)
    expect(await running).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(told) });
  expect(model.requests).toEqual([]);
});

test("a missing key and a dead server are explained", async ({ fumehood, model }) => {
  model.script({ status: 401 });
  expect(await fumehood("run", ["Go"])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("FUMEHOOD_API_KEY, which is not set"),
  });
  await model.close();
  const running = fumehood("run", ["Go"]);
  let told = "";
  running.child.stderr.on("data", (part) => (told += part));
  await expect
    .poll(() => told)
    .toMatch(/Could not reach 127.0.0.1:\d+. Check the base URL.*Trying again/);
  running.child.kill();
  await running;
});

test("evals passes a solved case, fails an unsolved one, and saves the trials", async ({
  fumehood,
  model,
  dir,
}) => {
  const code = fs.readFileSync("evals/fix-median/solution.mjs", "utf8");
  model.script(writes({ "solution.mjs": code }), shell("node solution.mjs"), DONE);
  const solved = await fumehood("evals", ["fix-median"]);
  expect(solved).toMatchObject({
    code: 0,
    stdout: "passed  fix-median  3 steps\n1 of 1 passed.\n",
  });

  model.script(DONE);
  const unsolved = await fumehood("evals", ["fix-median", "--save", "trials.json"]);
  expect(unsolved).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^failed .*\n0 of 1 passed/),
  });
  expect(JSON.parse(filesIn(dir)["trials.json"])).toMatchObject([
    { case: "fix-median", status: "failed" },
  ]);
});

test("evals gives up on a server that refuses everything", async ({ fumehood, model }) => {
  model.script(...Array(10).fill({ status: 401 }));
  const { code, stdout, stderr } = await fumehood("evals", []);
  expect(code).toBe(1);
  expect(stdout).toContain("Not runnable here: fix-schedule, mend-expenses.");
  expect(stdout).toContain("0 of 15 passed, 3 errors, 12 not run.");
  expect(stderr).toContain("FUMEHOOD_API_KEY");
});
