// What cannot be compared with Node: `node-parity.spec.ts` has the rest.
import { builtinModules } from "node:module";
import { expect, testInNode as test } from "./support/sandbox";

test("what is absent can be imported, and fails when used", async ({ run }) => {
  const { stdout, stderr } = await run(`
    import { fork } from "node:child_process";
    import https from "https";
    import { isMainThread } from "worker_threads";
    class Pool extends https.Agent {}
    console.log(isMainThread);
    const uses = [() => fetch("/"), () => new WebSocket("/"), () => new Pool(),
      () => fork("a.js"), () => require("net").unheardOf(), () => fs.watch("."), () => crypto.scryptSync()];
    for (const use of uses) try { await use() } catch (error) { console.log(error.message) }`);
  const names =
    "fetch WebSocket https.Agent child_process.fork net.unheardOf fs.watch crypto.scryptSync";
  const advice =
    "is absent from the QuickJS sandbox. If there is no other way, ask the user to switch to a sandbox that has it, such as WebContainer.";
  expect(stderr).toBe("");
  const messages = names.split(" ").map((name) => `${name} ${advice}`);
  expect(stdout.split("\n")).toEqual(["true", ...messages, ""]);
});

test("every module of Node can be imported", async ({ run }) => {
  const names = builtinModules.filter((name) => !/^(_|module$)/.test(name));
  const code = `for (const name of ${JSON.stringify(names)}) await import("node:" + name);`;
  expect(await run(code)).toMatchObject({ exitCode: 0, stderr: "" });
});

test("a failed test shows its message and line, and the next run starts afresh", async ({
  runAll,
}) => {
  const [failed, next] = await runAll([
    `const { test, mock } = require("node:test");
    test("sum", () => {
      assert.deepStrictEqual({ sum: 1 }, { sum: 2 });
    });
    mock.method(Math, "random", () => 7);`,
    `require("node:test")("other", () => assert(Math.random() < 1));`,
  ]);
  expect(failed.exitCode).toBe(1);
  expect(failed.stdout).toMatch(/test at .*:2:\d+\n✖ sum .*\n.*strictly deep-equal/);
  expect(failed.stdout).toMatch(/\+ {3}sum: 1\n +- {3}sum: 2\n +\}\n +at .*:3:\d+\)\n$/);
  expect(next).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("tests 1\n") });
});

test("only needs no flag, and a failed hook fails its tests", async ({ runAll }) => {
  const [only, hook] = await runAll([
    `import { describe, it } from "node:test";
    describe("a", () => { it("b", () => assert.fail()); it.only("c", () => {}); });
    it("d", () => assert.fail());`,
    `import { before, describe, it } from "node:test";
    describe("a", () => { before(() => { throw new Error("no database") }); it("b", () => {}); });`,
  ]);
  expect(only).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/pass 1\n.*skipped 2/s),
  });
  expect(hook).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/cancelled 1\n.*no database/s),
  });
});

test("an error outside every test fails the run and is shown", async ({ runAll }) => {
  const results = await runAll([
    'require("node:test")("a", () => {}); throw new Error("outside");',
    'require("node:test").after(() => { throw new Error("outside") });',
  ]);
  for (const { exitCode, stdout, stderr } of results) {
    expect(exitCode).toBe(1);
    expect(stdout + stderr).toContain("Error: outside\n");
  }
});

test("a sort asks the worker about each text, not about each pair", async ({ run }) => {
  // Every system call serialises its arguments, which `toJSON` can count.
  const { stdout } = await run(`
    const texts = Array.from({ length: 5000 }, (_, n) => "é" + ((n * 7919) % 5000));
    let calls = 0;
    Array.prototype.toJSON = function () { calls += Number(this[1] === "compare"); return this; };
    // The shortcut keeps the sort from learning the texts beforehand.
    texts.sort((a, b) => (a === b ? 0 : a.localeCompare(b)));
    delete Array.prototype.toJSON;
    calls`);
  expect(Number(stdout)).toBeGreaterThan(0);
  expect(Number(stdout)).toBeLessThan(3 * 5000);
});

test("the worker's services refuse what would swell outside the memory cap", async ({ runAll }) => {
  const cases = {
    'new URL("a:" + "é".repeat(3e6))': "at most 2000000 characters",
    'new Intl.Segmenter().segment("a".repeat(5e6))': "at most 4000000 characters",
    'new Intl.ListFormat().formatToParts(Array(2e5).fill(""))': "at most 100000 items",
    'for (let n = 0; ; n++) new Intl.PluralRules("en-x-" + n)': "at most 2000 different",
    'fs.writeSync(fs.openSync("a", "w"), "x", 1e12)': "EFBIG",
    'fs.truncateSync("a", 1e12)': "EFBIG",
  };
  const results = await runAll(Object.keys(cases));
  expect(results.map(({ stderr }) => stderr)).toEqual(
    Object.values(cases).map((text) => expect.stringContaining(text)),
  );
});

test("what a workspace cannot know or do fails, and gives no wrong answer", async ({ runAll }) => {
  const cases = {
    'Date.now() - fs.statSync("given").mtimeMs > 1e9': "does not keep the times",
    'fs.statSync("given").mtime.toISOString()': "does not keep the times",
    '/(a)/.test("a") && RegExp.$1': "Use what exec or match returns",
    'fs.chownSync("given", 1, 1)': "fs.chownSync is absent",
    'const fd = fs.openSync("given"); fs.rmSync("given"); fs.writeFileSync("given", "new"); fs.readFileSync(fd)':
      "ESTALE",
  };
  const results = await runAll(Object.keys(cases).map((code) => ({ code, files: { given: "" } })));
  expect(results.map(({ stderr }) => stderr)).toEqual(
    Object.values(cases).map((text) => expect.stringContaining(text)),
  );
});

test("a long sort by text calls the code's function about twice an item", async ({ run }) => {
  const { stdout } = await run(`
    const texts = Array.from({ length: 5000 }, (_, n) => "é" + ((n * 7919) % 5000));
    let calls = 0;
    texts.sort((a, b) => (calls++, b.localeCompare(a, "de")));
    calls`);
  expect(Number(stdout)).toBeGreaterThan(5000);
  expect(Number(stdout)).toBeLessThan(3 * 5000);
});

test("in a module package, only require takes a file with no extension for CommonJS", async ({
  runAll,
}) => {
  const files = {
    "package.json": '{ "type": "module" }',
    old: "module.exports = 1",
    "old.txt": "module.exports = 2",
    modern: "export default 3",
    either: "console.log(typeof require)",
  };
  const results = await runAll([
    { files, code: '[require("./old"), require("./old.txt"), require("./modern").default].join()' },
    'await import("./either"); void 0',
    { command: "node either; node old" },
  ]);
  expect(results.map(({ stdout }) => stdout)).toEqual(["1,2,3\n", "undefined\n", "undefined\n"]);
  expect(results[2].stderr).toMatch(/^ReferenceError: .*module/);
});

test("a store that an await has lost is refused, and not undefined", async ({ run }) => {
  const { stdout, stderr } = await run(`
    const storage = new (require("async_hooks").AsyncLocalStorage)();
    await storage.run(1, async () => { for (;;) await console.log(storage.getStore()) })`);
  expect(stdout).toBe("1\n");
  expect(stderr).toContain("store outside run(), as after an await, is absent");
});
