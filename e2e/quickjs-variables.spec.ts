import { expect, testInNode as test } from "./support/sandbox";

const printed = (results) => results.map(({ stdout, stderr }) => (stdout + stderr).trim());

test("variables last, and anything can be declared again", async ({ runAll }) => {
  const results = await runAll([
    `import { join as j } from "path"; const a = 1; class C { n = 1 }
     function inner() { return 1 } const outer = () => inner() + a + new C().n;`,
    "outer() + j('a', 'b')",
    "const a = 10, j = 'j'; class C { n = 20 } function inner() { return 30 } outer() + j",
    "import { sep as a } from 'path'; a",
  ]);
  expect(printed(results)).toEqual(["", "3a/b", "60j", "/"]);
  expect(results.map(({ fresh }) => fresh)).toEqual([true, false, false, false]);
});

test("a name hides a global from the code alone", async ({ runAll }) => {
  const results = await runAll([
    "const host = 1, fs = 2, process = 3, JSON = 4, Promise = 5; class Set {} class Map {} function Error() {}",
    {
      code: "import sizes from './a.js'; console.log({ host, sizes }, await globalThis.host.echo(7))",
      files: { "a.js": "export default [new Set([1]).size, typeof process.cwd, typeof require]" },
    },
  ]);
  expect(printed(results)).toEqual(["", "{ host: 1, sizes: [ 1, 'function', 'undefined' ] } 7"]);
});

test("variables outlast a failure, an exit and a command, but not a stop", async ({ runAll }) => {
  const results = await runAll(
    [
      "let n = 1; null.a; const path = 0",
      "n++; process.exit(2)",
      "const = ;",
      { command: "node -p 'typeof n'; node -e 'null.a' 2> /dev/null" },
      "n + path.sep",
      { command: "yes" },
      "typeof n",
    ],
    { outputBytes: 1000 },
  );
  expect(results.slice(3)).toMatchObject([
    { stdout: "undefined\n" },
    { stdout: "2/\n", fresh: false },
    { stoppedBy: "output" },
    { stdout: "undefined\n", fresh: true },
  ]);
});

test("nothing that a run left pending reaches the next", async ({ runAll }) => {
  const leftovers = `
    const leak = () => console.log("leak");
    setInterval(leak, 1); setTimeout(leak, 5).unref(); process.nextTick(leak);
    host.echo().then(leak); host.never(); Promise.resolve().then(leak); Promise.reject(1);
    process.on("beforeExit", leak); process.exitCode = 5; console.group(); fs.mkdirSync("d", { recursive: true }); process.chdir("d");`;
  const next =
    "await host.echo(); await new Promise((done) => setTimeout(done, 30)); process.cwd()";
  const results = await runAll([`${leftovers} process.exit()`, next, `${leftovers} null.a`, next]);
  const clean = { exitCode: 0, stdout: "/workspace\n", stderr: "", fresh: false };
  expect(results).toMatchObject([{ exitCode: 5 }, clean, { exitCode: 1 }, clean]);
});

test("an edited module and its importers are fresh, and the others keep their state", async ({
  runAll,
}) => {
  const code = `
    import { word } from "./top.js"; import { next } from "./counter.js";
    [word, require("./middle.cjs").n, next()].join()`;
  const files = {
    "top.js": "export * from './leaf.js'",
    "leaf.js": "export const word = 'old'",
    "middle.cjs": "module.exports = require('./data.json')",
    "data.json": '{ "n": 1 }',
    "counter.js": "let n = 0; export const next = () => ++n",
  };
  const results = await runAll([
    { code, files },
    { code, files: { "leaf.js": "export const word = 'new'" } },
    { command: "sed -i s/1/2/ data.json" },
    code,
    { code, files: { "leaf.js": null } },
    { code, files: { "leaf.js": "export const word = 'back'" } },
  ]);
  expect(printed(results)).toEqual([
    "old,1,1",
    "new,1,2",
    "",
    "new,2,3",
    expect.stringContaining("Cannot find module './leaf.js'"),
    "back,2,4",
  ]);
});

test("an error in a function of an earlier run does not quote this one", async ({ runAll }) => {
  const [, { stderr }] = await runAll(["function f() { null.a }", "f()"]);
  expect(stderr.split("\n").slice(1)).toEqual([
    "    at line 1 of an earlier run, in f",
    "    at line 1: f()",
    "",
  ]);
});

test("within a run, const and let keep their rules", async ({ runAll }) => {
  const results = await runAll([
    "const total = rate * 2; const rate = 3",
    "const a = 1; [0].forEach(() => { a += 1 })",
    "const b = 1; b++",
    "const c = 1; for (let c = 0; c < 2; c++); ((c) => (c = 5))(); let d; d = c; d",
    "const c = c + 1; c",
  ]);
  expect(printed(results).map((text) => text.split("\n")[0])).toEqual([
    "ReferenceError: Cannot access 'rate' before initialization",
    "TypeError: Assignment to constant variable.",
    "TypeError: Assignment to constant variable.",
    "1",
    "2",
  ]);
});
