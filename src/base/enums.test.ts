import { transform } from "sucrase";
import { expect, test } from "vitest";
import { mendEnums } from "./enums";

test.each([
  ["enum B { A, B, C }", { A: 0, B: 1, C: 2, 0: "A", 1: "B", 2: "C" }],
  ['enum B {\n  "a-b" = "x",\n  B = "B",\n}', { "a-b": "x", B: "B" }],
  ["enum A { B } enum B { B = A.B + 2, C = B * 2 }", { B: 2, C: 4, 2: "B", 4: "C" }],
  ['enum B { A } enum B { C = B["A"] + 1 }', { A: 0, C: 1, 0: "A", 1: "C" }],
])("%s has its members", (text, members) => {
  const { code } = transform(text, { transforms: ["typescript"] });
  expect(Function(`${mendEnums(code)}; return B`)()).toEqual(members);
});
