import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { compileCode } from "./code";

const support = {
  thrown: (value: unknown) => value,
  import: async (name: string) => ({ default: name, one: 1 }),
  meta: { url: "here" },
};

function run(code: string, scope = Object.create(null)) {
  const { names, body } = runInNewContext(compileCode(code));
  for (const name of names) scope[name] ??= undefined;
  async function bind({ specifier, imports }) {
    const namespace = await support.import(specifier);
    for (const [local, name] of imports) scope[local] = name === "*" ? namespace : namespace[name];
  }
  return body(scope)({ ...support, bind });
}

test.each([
  ["1, 2 // comment", 2],
  ["1; const a = 2", undefined],
  ["const a = 1\n;[a].length;;", 1],
  ["'text'", "text"],
  ["'use strict'; (function () { return this })() === undefined", true],
  ["#!/usr/bin/env node\nreturn 3", 3],
  ["enum E { A = 4 }\ntype T = 1\nnew Set<number>([E.A]).has(4)", true],
  ["const T = 1, f = (x) => x; f<T>(7)", 7],
  ["const T = 1, f = ([x]) => x; f<T> /* tag */ `a`", "a"],
  ["const T = 1, f = (x) => x; const g = f<T>\ng(2)", 2],
  ["import a, { one as b } from 'x'; import * as c from 'y'; import 'z'\na + b + c.default", "x1y"],
  ["(await import('x')).default + import.meta.url", "xhere"],
  ["import('x').then((x) => x.one)", 1],
  ["export const a = 1; export default function f() { return 2 }; export { f }; a + f()", 3],
  ["export default { a: 1 }; 5", 5],
  ["export /* why */ default (1); 5", 5],
  ["export default function () {}\n[5][0]", 5],
  ["const a = f(); function f() { return f.name }\n[a][0]", "f"],
  ["'use strict'; function f() { return this }\nlet a = 1\nf()\nf() ?? a", 1],
  ["class A {}\n[A.name][0]", "A"],
  ["let a\n;[a] = [1]\nconst { b } = { b: a }\nb", 1],
  ["if (true) var { a } = { a: 1 }; for (var [b] of [[2]]) var c = 3; a + b + c", 6],
  ["export default async function* f() { yield 1 }\n(await f().next()).value", 1],
  ["try { throw(1, 2) } catch (error) { return error }", 2],
])("%j gives %j", async (code, value) => {
  expect(await run(code)).toBe(value);
});

test("only top-level declarations reach the scope", async () => {
  const scope = Object.create(null);
  await run(
    `const { a, b: [c = 1, ...d] } = { a: 0, b: [] }; let e;
    for (let hidden = 0; hidden < 1; hidden++) { var f = 2; const inner = 1 }
    (() => { var local })()`,
    scope,
  );
  expect({ ...scope }).toEqual({ a: 0, c: 1, d: [], e: undefined, f: 2 });
  await run("let a; const f = f + 1", scope);
  expect([scope.a, scope.f]).toEqual([undefined, 3]);
});

test("lines keep their numbers", () => {
  const code = "import {\n  one,\n} from 'x';\ninterface A {\n  a: 1;\n}\nmarker";
  expect(compileCode(code).split("\n")[6]).toContain("marker");
});

test.each([
  ["1;\nconst a: = 1", 2],
  ["let a;\n\nlet a;", 3],
  ["1;\n}); (function () {", 2],
])("the syntax error in %j is on line %i", (code, line) => {
  expect(() => compileCode(code)).toThrow(expect.objectContaining({ name: "SyntaxError", line }));
});
