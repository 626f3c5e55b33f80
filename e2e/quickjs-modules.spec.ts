import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lacking } from "../scripts/extras.js";
import { expect, testInNode as test } from "./support/sandbox";

const json = JSON.stringify;

/** The first file of each is the program. */
const SAME_AS_NODE = {
  "every form of import and export": {
    "main.mjs": `#!/usr/bin/env node
      console.log(early, typeof require, typeof module, this);
      import anonymous, { early, count, add, "a b" as spaced, inner, renamed, fromStar, Named } from "./a.mjs";
      import * as all from "./a.mjs";
      add(); console.log(count, all.count, anonymous.name, spaced, inner.fromStar, renamed, fromStar, Named.name);
      console.log(Object.keys(all), all === await import("./a.mjs"), inner);
      try { count = 5 } catch (error) { console.log(error.name) }
      console.log(import.meta.url.split("/").pop(), import.meta.filename === process.argv[1]);`,
    "a.mjs": `export const { early } = { early: 1 }; export let count = 0
      export function add() { count++ }
      const x = 2; export { x as "a b" }
      export default () => {}
      export * from "./b.mjs"; export * as inner from "./b.mjs";
      export { fromStar as renamed, default as Named } from "./b.mjs";`,
    "b.mjs": "export var fromStar = 3; export default class Named {}",
  },
  "calls of imported functions": {
    "main.mjs": `import { self, none } from "./a.mjs"; let local
      self()
      console.log(self(), none?.(), local?.(1), self?.(), [local ??= 1, local ||= 2])`,
    "a.mjs": "export function self() { return this } export let none",
  },
  "cycles of ES modules": {
    "main.mjs": `import { b } from "./b.mjs"; export function hoisted() { return c() } import { c } from "./c.mjs";
      export const late = 1; console.log(b());`,
    "b.mjs": `import { hoisted, late } from "./main.mjs"; console.log(hoisted());
      try { late } catch (error) { console.log(error.name) } export const b = () => late;`,
    "c.mjs": `export * from "./d.mjs"`,
    "d.mjs": `export * from "./c.mjs"; export function c() { return "c" }`,
  },
  "top-level await": {
    "main.mjs": `import { slow } from "./slow.mjs"; import "./quick.mjs"; import "./after.mjs"; console.log("main", slow);
      await import("./throws.mjs").catch((error) => console.log(error.message));
      await import("./throws.mjs").catch((error) => console.log(error.message));`,
    "slow.mjs": `console.log("slow"); export const slow = await new Promise((done) => setTimeout(done, 5, 1));`,
    "quick.mjs": `console.log("quick")`,
    "after.mjs": `import { slow } from "./slow.mjs"; for await (const n of [slow]) console.log("after", n)`,
    "throws.mjs": `console.log("once"); await 0; throw new Error("thrown")`,
  },
  CommonJS: {
    "main.js": `exports.early = 1; const a = require("./a"); exports.late = 2;
      console.log(a, require.main === module, this === exports, require("./data"), require("./folder"), require("./folder/"));
      console.log(require("path").relative(__dirname, require.resolve("./a")), require.resolve("fs"));
      delete require.cache[require.resolve("./a")]; console.log(require("./a"));
      for (const name of ["./none", "none", "./flaky"]) try { require(name) } catch (error) { console.log(error.code) }
      console.log(require("./flaky"), require("./es.mjs").n);
      try { require("./waits.mjs") } catch (error) { console.log(error.code) }
      import("./es.mjs").then((es) => console.log(es.default));
      return;`,
    "a.js": `module.exports = [{ ...require("./main") }, require.main === module]; with ({}) 010`,
    "data.json": '\ufeff{ "a": [1] }',
    "folder.js": "module.exports = 'file'",
    "folder/index.js": "module.exports = 'index'",
    "flaky.js":
      "if (!global.tried) { global.tried = true; throw { code: 'first' } } exports.ok = true",
    "es.mjs": "export const n = 1; export default 2",
    "waits.mjs": "await 0",
  },
  "CommonJS and JSON from an ES module": {
    "main.js": `import whole, { named } from "./a.cjs"; import data from "./data.json" with { type: "json" };
      import { passed } from "./b.js"; import { createRequire } from "node:module";
      console.log(whole, named, passed, data, createRequire(import.meta.url)("./a.cjs") === whole);`,
    "package.json": json({ type: "module" }),
    "a.cjs": "exports.named = 1; exports.passed = 2",
    "b.js": "export * from './a.cjs'",
    "data.json": "[1]",
  },
  packages: {
    "src/main.mjs": `import { createRequire } from "module"; const require = createRequire(import.meta.url);
      for (const name of ["dual", "dual/x/y", "dual/hidden.js", "@s/old", "@s/old/lib/nested.js", "#own", "#dep", "#none", "app/self", "test"]) {
        console.log(await import(name).then((m) => m.default, (error) => error.code));
        try { console.log(require(name)) } catch (error) { console.log(error.code) }
      }`,
    "package.json": json({
      name: "app",
      exports: { "./self": "./own.js" },
      imports: { "#own": "./own.js", "#dep": "dual" },
    }),
    "own.js": "module.exports = 'own'",
    "node_modules/dual/package.json": json({
      name: "dual",
      exports: {
        ".": { browser: "./no.js", import: "./es.mjs", require: "./c.js" },
        "./x/*": "./lib/*.js",
      },
    }),
    "node_modules/dual/es.mjs": "export default 'import'",
    "node_modules/dual/c.js": "module.exports = 'require'",
    "node_modules/dual/hidden.js": "",
    "node_modules/dual/lib/y.js": "module.exports = 'pattern'",
    "node_modules/@s/old/package.json": json({ main: "lib" }),
    "node_modules/@s/old/lib/index.js": "module.exports = 'main'",
    "node_modules/@s/old/lib/nested.js": "module.exports = require('dual')",
    "node_modules/@s/old/node_modules/dual/index.js": "module.exports = 'nearest'",
    "node_modules/test/index.js": "module.exports = 'not the built-in'",
  },
  "rejections that are handled in time": {
    "main.mjs": `const early = Promise.reject(1); await 0; await 0; await early.catch(console.log);
      const fail = async () => { throw 2 };
      try { await fail() } catch (error) { console.log(error) }
      console.log(await Promise.allSettled([fail(), fail()]), await Promise.all([fail(), fail()]).catch(String));
      try { for await (const _ of (async function* () { yield fail() })()); } catch (error) { console.log(error) }
      const ticked = fail(); process.nextTick(() => ticked.catch(console.log));`,
  },
  "a rejection in forEach": {
    "main.js": "[1].forEach(async () => { await 0; throw 1 }); setTimeout(console.log, 50, 1)",
  },
  "a then that throws": { "main.js": "Promise.resolve().then(() => null.a)" },
  "a rejection in a built-in": { "main.js": "require('fs').promises.readFile('none')" },
  "a rejection that is handled late": {
    "main.js": "const p = Promise.reject(1); setTimeout(() => p.catch(console.log))",
  },
  "an await that never settles": { "main.mjs": "console.log(1); await new Promise(() => {})" },
  "process events": {
    "main.js": `const rejected = Promise.reject("a");
      process.once("unhandledRejection", (reason, promise) => console.log(reason, promise === rejected));
      process.on("uncaughtException", (error, origin) => console.log(error.message, origin));
      setTimeout(() => { Promise.reject(new Error("b")); setTimeout(() => { throw new Error("c") }) });
      let rounds = 0;
      process.on("beforeExit", (code) => { console.log("before", code); if (++rounds < 2) setTimeout(() => { process.exitCode = 3 }) });
      process.on("exit", (code) => { console.log("exit", code); process.exitCode = 4; setTimeout(console.log, 0, "never") });`,
  },
  "exit listeners after an error": {
    "main.js": "process.on('exit', (code) => console.log(code)); null.a",
  },
  "the working directory": {
    "main.js": `const fs = require("fs"), path = require("path"), root = process.cwd();
      process.chdir("d"); fs.writeFileSync("b", fs.readFileSync("a") + fs.readFileSync("../d/a"));
      console.log(path.relative(root, path.resolve("b")), fs.readdirSync("."), require("./d/c"));
      for (const bad of ["none", "a"]) try { process.chdir(bad) } catch (error) { console.log(error.code) }
      process.chdir(".."); console.log(process.cwd() === root, fs.readFileSync("d/b", "utf8"), process.argv.slice(2));`,
    "d/a": "1",
    "d/c.js": "module.exports = 2",
  },
  "stdin to stdout": { "main.js": "process.stdin.pipe(process.stdout)" },
  "stdin as a file": { "main.js": "console.log(require('fs').readFileSync(0, 'utf8'))" },
  "stdin by lines": {
    "main.mjs": `import { createInterface } from "readline"; import { Readable } from "stream"; import { pipeline } from "stream/promises";
      for await (const line of createInterface({ input: process.stdin, output: process.stdout })) console.log([line]);
      await pipeline(Readable.from(["a", "b"]), process.stdout); process.exitCode = 5`,
  },
};

test.skip(...lacking("POSIX"));

for (const [name, files] of Object.entries(SAME_AS_NODE)) {
  test(`${name}: the same as Node`, async ({ run }, { outputDir }) => {
    // The package.json keeps this project's own from applying.
    for (const [path, text] of Object.entries({ "package.json": "{}", ...files })) {
      mkdirSync(dirname(join(outputDir, path)), { recursive: true });
      writeFileSync(join(outputDir, path), text);
    }
    const [main] = Object.keys(files);
    const options = { cwd: outputDir, env: {}, encoding: "utf8", input: "é\n2\n" };
    const { stdout, status } = spawnSync(process.execPath, [main, "-x", "y z"], options);
    const result = await run({ command: `printf 'é\\n2\\n' | node ${main} -x 'y z'`, files });
    expect(result, result.stderr).toMatchObject({ stdout, exitCode: status });
  });
}

test("imports need no extension, and TypeScript's types vanish", async ({ run }) => {
  const files = {
    "src/index.ts": `import { Row, Kind } from "./row.js"; import { Id } from "./types"; export { Row } from "./row";
      export const row: Row & { id?: Id } = { kind: Kind.B };`,
    "src/row.ts": "export interface Row { kind: Kind }\nexport enum Kind { A, B }",
    "src/types.ts": "export type Id = string",
  };
  const code = `import { row, Row } from "./src"; import { Id } from "./src/types"; row as Row`;
  expect(await run({ code, files })).toMatchObject({ stdout: "{ kind: 1 }\n", stderr: "" });
});

const ERRORS = {
  "export const a = (): number => (null as never).b; a();": "TypeError",
  "export const a = ;": "SyntaxError",
  "import { nope } from './b'; nope();": "named 'nope'. src/b.js exports: b.",
  "export { nope } from './b';": "named 'nope'",
  "import './none';": "There is no /workspace/src/none.",
  "import 'left-pad';": "Install it with npm",
  "const { a } = require('./none');": "Cannot find module './none'",
  "throw 'text';": "Uncaught text",
};

test("an error names its file and line", async ({ runAll }) => {
  const cases = Object.entries(ERRORS);
  const results = await runAll(
    cases.map(([line]) => ({
      command: "node src/a.ts",
      files: { "src/a.ts": `type T = {\n};\n${line}`, "src/b.js": "export const b = 1" },
    })),
  );
  for (const [index, [line, message]] of cases.entries()) {
    const [heading, frame] = results[index].stderr.split("\n");
    expect.soft(heading).toContain(message);
    expect.soft(frame?.replace(/, in \w+/, "")).toBe(`    at src/a.ts:3: ${line}`);
  }
});

const PACKAGES = {
  "lodash-es": `import _, { groupBy, cloneDeep } from "lodash-es";
    console.log(groupBy([1.2, 1.5, 2], Math.floor), cloneDeep([new Map([[1, 2]])]), _([3, 1]).sortBy().value(), _.template("<%= a %>")({ a: 1 }))`,
  zod: `import { z } from "zod";
    const schema = z.object({ n: z.number().int(), site: z.url(), mail: z.email() });
    console.log(schema.parse({ n: 1, site: "https://a.test/b", mail: "a@b.test" }), schema.safeParse({ n: 1.5, site: "b" }).error.issues.map((issue) => issue.message))`,
  "date-fns": `import { addMonths, format, formatDistance } from "date-fns"; import { de } from "date-fns/locale/de";
    const day = new Date(2024, 0, 31); console.log(format(addMonths(day, 1), "PPPP", { locale: de }), formatDistance(day, new Date(2024, 0, 1)))`,
  papaparse: `import Papa from "papaparse";
    const { data } = Papa.parse('a,b\\n1,"x,é"', { header: true, dynamicTyping: true }); console.log(data, Papa.unparse(data))`,
  marked: `import { marked } from "marked"; console.log(marked.parse("# A\\n\\n- *b* [c](d)\\n\\n|e|\\n|-|\\n|f|"))`,
};

for (const [name, code] of Object.entries(PACKAGES)) {
  test(`the package ${name}: the same as Node`, async ({ library }) => {
    const folder = join("node_modules", name);
    const files = readdirSync(folder, { recursive: true })
      .map((path) => join(folder, path))
      .filter(
        (path) => /\.(m?js|json)$/.test(path) && !path.includes("cdn") && statSync(path).isFile(),
      )
      .map((path) => [path.replaceAll("\\", "/"), readFileSync(path, "utf8")]);
    const options = { env: {}, encoding: "utf8" };
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", code], options);
    const result = await library.evaluate(
      async (work) => (await fumehood.quickjs().create()).run(JSON.parse(work)),
      json({ code, files: Object.fromEntries(files) }),
    );
    expect(result).toMatchObject({ stdout, stderr: "", exitCode: 0 });
  });
}
