import { expect, test } from "vitest";
import { SUPPORT, TURN } from "../app";
import { compileScript } from "./script";

const compile = (text, name = "a.js", kind = "classic") =>
  compileScript({ text, name, kind, start: { path: name, line: 1 } });

test.each([
  ["let n = 0; while (n < 3) n++\nn", 3, 3],
  ["let n = 0; do n++; while (n < 2); n", 2, 2],
  ["let n = 0; for (const a of [1, 2]) for (const b of [1, 2]) n += a * b; n", 9, 6],
  ["let n = 0; outer: for (;;) { for (;;) { if (++n > 1) break outer; continue outer } } n", 2, 4],
  ["let n = 0; if (n) while (n); else n = 5; n", 5, 0],
  ["let n; for (const _ of [1]) n = process.env.A\nn", "set", 1],
  [
    "const location = { href: 'mine' }; for (const _ of [1]) location.href += '!'; location.href",
    "mine!",
    1,
  ],
])("%s keeps its meaning, and counts its turns", (text, value, turns) => {
  let counted = 0;
  const support = { env: { A: "set" }, located: (value) => value };
  const run = new Function(TURN, SUPPORT, "code", "return eval(code)");
  expect(run(() => counted++, support, compile(text).parts.join(""))).toBe(value);
  expect(counted).toBe(turns);
});

test("imports leave gaps in their order, and every line keeps its number", () => {
  const { parts, imports } = compile(
    `import type { T } from "./types";
import data from "./a.json" with {
  type: "json"
};
export * from "./b";
const c: T = import("./c", {}).then(() => import("./d"));
export default <p>
  {data}
</p>; // last`,
    "a.tsx",
    "module",
  );
  expect(imports.map(({ specifier, place }) => `${place.line} ${specifier}`)).toEqual([
    "2 ./a.json",
    "5 ./b",
    "6 ./c",
    "6 ./d",
  ]);
  expect(parts).toHaveLength(5);
  expect(parts.join("").split("\n")[8]).toContain("// last");
});
