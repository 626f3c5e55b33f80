import { expect, testInNode as test } from "./support/sandbox";

const runtime = (name: string) => ({
  [`node_modules/${name}/jsx-runtime.js`]: `exports.Fragment = "all";
    exports.jsx = exports.jsxs = (tag, { children }) => "${name}:" + tag + "(" + children + ")";`,
});
const RUNTIMES = { ...runtime("react"), ...runtime("preact") };
const printed = (results) => results.map(({ stdout, stderr }) => stdout + stderr);

test("JSX runs in each kind of file, and an error keeps its line", async ({ runAll }) => {
  const files = {
    ...RUNTIMES,
    "a.tsx": "export const a = <T,>(n: T) => <b>{n as string}</b>;",
    "b.jsx": "export default <><i>1</i>2</>;",
    "c.js": `"use strict"; module.exports = <p>{typeof (function () { return this })()}</p>;`,
    "d.js": "/** @jsx h */ const h = (tag) => tag; export default <own />;",
    "main.js": `import { a } from "./a.js"; import b from "./b"; import c from "./c"; import d from "./d";
      console.log(a(0), b, c, d);`,
    "throws.tsx": "const a = <p>\n{null.x}\n</p>;",
    "broken.js": "const a = <p>1</p>;\nconst = 2;",
  };
  const [main, throws, broken] = printed(
    await runAll([
      { files, command: "node main.js" },
      { command: "node throws.tsx" },
      { command: "node broken.js" },
    ]),
  );
  expect(main).toBe("react:b(0) react:all(react:i(1),2) react:p(undefined) own\n");
  expect(throws).toContain("at throws.tsx:2");
  expect(broken).toMatch(/SyntaxError.*\n +at broken.js:2/);
});

test("tsconfig.json chooses what JSX calls, and a change to it reloads", async ({ runAll }) => {
  const code = `(await import("./src/a.tsx")).default`;
  const config = (compilerOptions) => ({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const files = {
    ...RUNTIMES,
    "src/h.ts": "export const h = (tag) => 'h:' + tag;",
    "src/a.tsx": `import { h } from "./h"; export default <a>1</a>;`,
  };
  const vite = {
    "tsconfig.json": `{ "files": [], "references": [{ "path": "./node.json" }, { "path": "./app.json" }] }`,
    "node.json": `{ "include": ["vite.config.ts"] }`,
    "app.json": `{ "include": ["src"], "compilerOptions": { "jsxImportSource": "preact" } }`,
  };
  const results = await runAll([
    { code, files },
    { code, files: config({ jsx: "react-jsx", jsxImportSource: "preact" }) },
    { code, files: config({ jsx: "react", jsxFactory: "h" }) },
    { code, files: vite },
  ]);
  expect(printed(results)).toEqual(["react:a(1)\n", "preact:a(1)\n", "h:a\n", "preact:a(1)\n"]);
});

test("paths and baseUrl lead imports, and a broken config stops only what needs it", async ({
  runAll,
}) => {
  const named = (...paths: string[]) =>
    Object.fromEntries(paths.map((path) => [path, `module.exports = "${path}"`]));
  const files = {
    ...named("src/a.ts", "src/deep/b.ts", "lib/b/index.ts", "src/one.ts", "src/pkg.ts"),
    "node_modules/pkg/index.js": `try { require("@/a") } catch { module.exports = "package" }`,
    "node_modules/@base/all/tsconfig.json": `{ "compilerOptions": { "baseUrl": "wrong" } }`,
    "config/base.json": `// A comment.
      { "compilerOptions": { "baseUrl": "../src", /* and "another" */ "paths": {
        "@/*": ["missing/*", "*"], "@/deep/*": ["../lib/*"], "exact": ["one.ts"], }, }, }`,
    "tsconfig.json": `{ "extends": ["@base/all", "./config/base"] }`,
    "src/main.ts": `console.log(["@/a", "@/deep/b", "exact", "deep/b", "pkg"].map(require).join())`,
  };
  const [found, invalid, missing, cycle] = printed(
    await runAll([
      { files, command: "node src/main.ts" },
      { files: { "tsconfig.json": "{" }, code: `console.log(require("pkg")); require("@/a")` },
      { files: { "tsconfig.json": `{ "extends": "gone" }` }, code: `require("@/a")` },
      { files: { "tsconfig.json": `{ "extends": "./tsconfig" }` }, code: `require("@/a")` },
    ]),
  );
  expect(found).toBe("src/a.ts,lib/b/index.ts,src/one.ts,src/deep/b.ts,package\n");
  expect(invalid).toMatch(/^package\n.*tsconfig.json is not valid JSON/);
  expect(missing).toContain('extends "gone", which is missing');
  expect(cycle).toContain("extends itself");
});
