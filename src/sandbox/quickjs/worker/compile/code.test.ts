import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { compile } from "./compile";

const same = (value: unknown) => value;
const support = {
  watch: same,
  thrown: same,
  import: async (name: string) => ({ default: name, one: 1 }),
  meta: { url: "here" },
};
const run = (code: string) => runInNewContext(compile(code))(support);

test.each([
  ["1, 2 // comment", 2],
  ["1; const a = 2", undefined],
  ["const a = 1\n;[a].length;;", 1],
  ["'text'", "text"],
  ["'use strict'; (function () { return this })() === undefined", true],
  ["#!/usr/bin/env node\nreturn 3", 3],
  ["enum E { A = 4 }\ntype T = 1\nnew Set<number>([E.A]).has(4)", true],
  ["import a, { one as b } from 'x'; import * as c from 'y'; import 'z'\na + b + c.default", "x1y"],
  ["(await import('x')).default + import.meta.url", "xhere"],
  ["import('x').then((x) => x.one)", 1],
  ["export const a = 1; export default function f() { return 2 }; export { f }; a + f()", 3],
  ["export default { a: 1 }; 5", 5],
  ["export /* why */ default (1); 5", 5],
  ["export default function () {}\n[5][0]", 5],
  ["try { throw(1, 2) } catch (error) { return error }", 2],
])("%j gives %j", async (code, value) => {
  expect(await run(code)).toBe(value);
});

test("lines keep their numbers", () => {
  const code = "import {\n  one,\n} from 'x';\ninterface A {\n  a: 1;\n}\nmarker";
  expect(compile(code).split("\n")[6]).toContain("marker");
});

test.each([
  ["1;\nconst a: = 1", 2],
  ["let a;\n\nlet a;", 3],
  ["1;\n}); (function () {", 2],
])("the syntax error in %j is on line %i", (code, line) => {
  expect(() => compile(code)).toThrow(expect.objectContaining({ name: "SyntaxError", line }));
});
