import { expect, test } from "vitest";
import { scopeNames } from "./css-module";

test("ids and animations become a module's own, and colours stay", () => {
  const source = (own) =>
    `@keyframes fade${own} { to { color: #fff } } #top${own}, :is(.a${own}) { animation: 1s fade${own}, spin; color: #abc }`;
  const { css, names } = scopeNames(source(""), "a.module.css");
  const ending = names.top.slice("top".length);
  expect(ending).not.toBe("");
  expect(css).toBe(source(ending));
  expect(scopeNames(source(""), "b.module.css").names.fade).not.toBe(names.fade);
});
