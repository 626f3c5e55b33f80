import { expect, testInSharedPage as test } from "./support/sandbox";

test("runs TypeScript with imports, top-level await and unimported built-ins", async ({ run }) => {
  const code = `
    import { readFile } from "node:fs/promises";
    interface Row { n: number }
    const rows: Row[] = JSON.parse(await readFile("/workspace/in/rows.json", "utf8"));
    fs.writeFileSync(path.resolve("sum.txt"), String(rows.reduce((sum, row) => sum + row.n, 0)));
    console.error(process.cwd());`;
  expect(await run({ code, files: { "in/rows.json": '[{"n":1},{"n":2}]' } })).toEqual({
    exitCode: 0,
    stdout: "",
    stderr: "/workspace\n",
    files: [["sum.txt", "3"]],
    fresh: true,
  });
});

test("prints the last value only when nothing else was printed", async ({ runAll }) => {
  const results = await runAll(["({ a: 1 })", "console.log(1); 2", "undefined", "host.echo(5)"]);
  expect(results.map(({ stdout }) => stdout)).toEqual(["{ a: 1 }\n", "1\n", "", "5\n"]);
});

test("a printed error shows its message and only the code's frames", async ({ run }) => {
  const { stdout } = await run("\ntry { fs.readFileSync('a') } catch (e) { console.log(e) }");
  expect(stdout).toMatch(/^Error: ENOENT.*\n +at .*<code>:2:\d+\) \{\n +errno: -2,/);
});

test("files holds exactly what changed, also when the run fails", async ({ runAll }) => {
  const code = `
    fs.writeFileSync("same", "1"); fs.writeFileSync("temporary", ""); fs.rmSync("temporary");
    fs.renameSync("d", "e"); fs.rmSync("file"); fs.mkdirSync("file");
    fs.writeFileSync("__proto__", "p"); fs.writeFileSync("./e/../e\\u0301", "nfc");
    throw new Error("late");`;
  const [failed, next] = await runAll([
    { code, files: { same: "1", "d/a": "2", file: "3" } },
    { code: "fs.readdirSync('.').join()", files: { "e/a": null } },
  ]);
  expect(failed.exitCode).toBe(1);
  expect(failed.files).toEqual([
    ["__proto__", "p"],
    ["d/a", null],
    ["e/a", "2"],
    ["file", null],
    ["é", "nfc"],
  ]);
  expect(next).toMatchObject({ stdout: "__proto__,file,same,é\n", files: [] });
});

test("a path that a workspace cannot hold is refused", async ({ runAll }) => {
  const paths = ["/tmp/a", "../a", "/workspace/../a", "./c:", "a\nb", "a".repeat(2000)];
  const results = await runAll(
    paths.map((path) => `fs.writeFileSync(${JSON.stringify(path)}, "")`),
  );
  for (const result of results) {
    expect(result).toMatchObject({ stderr: expect.stringContaining("EACCES"), files: [] });
  }
  expect(results[0].stderr).toContain("is outside the workspace");
});

test("host calls pass JSON, run side by side and reject", async ({ run }) => {
  const { stdout } = await run(`
    const all = await Promise.all(Array.from({ length: 500 }, (_, n) => host.echo({ n, s: "\\0é" })));
    console.log(all.every(({ n, s }, index) => n === index && s === "\\0é"), await host.echo());
    host.never();
    for (const call of [host.refuse, host.missing, () => host.echo("x".repeat(9e6))]) {
      await call().catch((error) => console.log(error.message));
    }
    let replied = false;
    host.echo().then(() => { replied = true; });
    while (!replied) await new Promise(setImmediate);
    process.exit();`);
  expect(stdout.split("\n")).toEqual([
    "true undefined",
    "Not allowed",
    "host.missing does not exist. Host functions: echo, never, refuse.",
    "The input of host.echo is over 8.0 MB.",
    "",
  ]);
});

test("nothing of the browser is in reach, and a broken runtime is replaced", async ({ runAll }) => {
  const [probe, tampered, next] = await runAll([
    `Function("return [typeof importScripts, typeof self, typeof postMessage, typeof bridge].join()")()`,
    `Array.prototype.toJSON = () => [{}, {}, {}]; fs.writeFileSync("a", "b")`,
    "1 + 1",
  ]);
  expect(probe.stdout).toBe("undefined,undefined,undefined,undefined\n");
  expect(tampered).toMatchObject({ exitCode: 1, files: [] });
  expect(tampered.stderr).not.toContain("crashed");
  expect(next.stdout).toBe("2\n");
});

const ERRORS = {
  syntax: ["const a = ;", "SyntaxError: Unexpected token"],
  TypeScript: ["let a: Array<number = 1;", "SyntaxError"],
  "null property": ["const a: number = (null as never).b;", "TypeError"],
  "unknown name": ["const a = missing;", "ReferenceError"],
  "thrown text": ["setTimeout(() => { throw 'text' });", "Uncaught text"],
  "sync fs": ["fs.readFileSync('none');", "ENOENT"],
  "promised fs": ["await fs.promises.readFile('none');", "ENOENT"],
  "callback fs": ["fs.readFile('none', (error) => { throw error });", "ENOENT"],
  "bad JSON": ["JSON.parse('{');", "SyntaxError"],
  rejection: ["await Promise.reject({ a: 1 });", "Uncaught { a: 1 }"],
  "unawaited call": ["(async () => { await 0; null.a })();", "TypeError"],
  "host rejection": ["await host.refuse();", "Not allowed"],
  "missing module": ["import pad from 'left-pad';", "Cannot find module 'left-pad'"],
  "missing export": ["import { nope } from 'path';", "does not provide an export named 'nope'"],
  "lost rejection": ["[1].forEach(async () => { await 0; null.a });", "TypeError"],
  "absent module": ["require('node:http').createServer();", "WebContainer"],
  assertion: ["assert.ok(1 > 2);", "falsy"],
  "awaited assertion": ["await assert.rejects(async () => {});", "Missing expected rejection"],
  recursion: ["(function f() { f() })();", "stack overflow"],
  "endless wait": ["await new Promise(() => {});", "can never settle"],
};

test("an error names its line, and no other frame", async ({ runAll }) => {
  const preamble = "import {\n  join,\n} from 'path';\ntype T = 1;\n";
  const cases = Object.entries(ERRORS);
  const results = await runAll(cases.map(([, [line]]) => `${preamble}${line}\nconst end = 1;`));
  for (const [index, [name, [line, message]]] of cases.entries()) {
    const [heading, ...frames] = results[index].stderr.trimEnd().split("\n");
    expect.soft(results[index].exitCode, name).toBe(1);
    expect.soft(heading, name).toContain(message);
    const places = new Set(frames.map((frame) => frame.replace(/, in \w+/, "")));
    expect.soft([...places], name).toEqual([`    at line 5: ${line}`]);
  }
});

test("an error lists the calls that led to it", async ({ run }) => {
  const { stderr } = await run("function first(row) {\n  return row.cells[0];\n}\nfirst({});");
  expect(stderr.split("\n").slice(1)).toEqual([
    "    at line 2, in first: return row.cells[0];",
    "    at line 4: first({});",
    "",
  ]);
});

test("a warning has its type, code and detail", async ({ run }) => {
  const { stdout, stderr } = await run(`
    process.on("warning", ({ name, code, detail }) => console.log(name, code, detail));
    process.emitWarning("a", "Old", "X1");
    process.emitWarning("b", { code: "X2", detail: "More" });
    process.emitWarning("c")`);
  expect(stdout).toBe("Old X1 undefined\nWarning X2 More\nWarning undefined undefined\n");
  expect(stderr).toBe(
    "(node:1) [X1] Old: a\n(node:1) [X2] Warning: b\nMore\n(node:1) Warning: c\n",
  );
});
