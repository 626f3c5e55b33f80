import { expect, test } from "vitest";
import { locate, replaceCssReferences } from "./addresses";

test.each([
  ["../b%20c.png?v=1", "app/css/a.css", ["app/b c.png"]],
  ["100%.png", "app/css/a.css", ["app/css/100%.png"]],
  ["../../../../b.png", "app/css/a.css", ["b.png"]],
  ["/b.png", "app/css/a.css", ["app/b.png", "app/public/b.png", "b.png", "public/b.png"]],
])("%s in %s", (reference, from, paths) => {
  expect(locate(reference, "app/index.html", from)).toMatchObject({ type: "file", paths });
});

test.each([
  ["//cdn.invalid/a.js", "web"],
  [" HTTP://cdn.invalid", "web"],
  ["wss://cdn.invalid", "web"],
  ["data:,a", "other"],
  ["#top", "other"],
  ["http://", "other"],
])("%s is not a file", (reference, type) => {
  expect(locate(reference, "index.html").type).toBe(type);
});

test("CSS references are found in every spelling, but not in comments or strings", async () => {
  const css = `@import 'a' print; @import URL( b ); /* url(c) */ p { content: "url(d)"; src: url("e f"), url('g') }`;
  expect(await replaceCssReferences(css, async (name, isImport) => `${name}:${isImport}`)).toBe(
    `@import url("a:true") print; @import url("b:true"); /* url(c) */ p { content: "url(d)"; src: url("e f:false"), url("g:false") }`,
  );
});
