import { expect, test } from "vitest";
import { resolveLimits } from "./limits";

test("the defaults are 30 s, 256 MB and 1 MB", () => {
  expect(resolveLimits()).toEqual({ timeMs: 30_000, memoryBytes: 2 ** 28, outputBytes: 2 ** 20 });
});

test.each([
  ["timeMs", 0],
  ["timeMs", Infinity],
  ["timeMs", "5"],
  ["memoryBytes", 1024],
  ["outputBytes", NaN],
])("%s of %s is refused by name", (name, value) => {
  expect(() => resolveLimits({ [name]: value })).toThrow(`The limit ${name} must be a number from`);
});
