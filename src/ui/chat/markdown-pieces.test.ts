import fc from "fast-check";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { piecesOf } from "./markdown-pieces";

/** But for the last blank lines, which a fence or a tag that is never closed takes in. */
const html = (children) =>
  renderToStaticMarkup(
    createElement(ReactMarkdown, { children, remarkPlugins: [remarkGfm] }),
  ).replace(/\n+(?=<\/(code|li)>)/g, "");

const line = fc
  .tuple(
    fc.constantFrom("", "", "", "", "", " ", "  ", "   ", "    ", "\t", "- ", "1. ", "> "),
    fc.constantFrom(
      ...["", "", "", "", "", "words", "words", "**bold**", "# Title", "---", "[a]"],
      ...["```", "```", "```js", "````", "~~~", "``` `", "| a |\n| - |", "<pre>", "[a]: /b"],
    ),
  )
  .map((parts) => parts.join(""));

test("pieces read the same apart as together", () => {
  fc.assert(
    fc.property(fc.array(line, { maxLength: 14, size: "max" }), (lines) => {
      const text = lines.join("\n");
      const pieces = piecesOf(text, 1);
      expect(pieces.join("")).toBe(text);
      if (pieces.length > 1) expect(pieces.map(html).filter(Boolean).join("\n")).toBe(html(text));
    }),
    { numRuns: 600, seed: 1 },
  );
});

test("a reply that grows changes only in its last piece, which stays short", () => {
  const part =
    "## Part\n\n1. Run:\n\n   ```sh\n   a\n\n   b\n   ```\n\n```js\nc\n\nd\n```\n\nWords.\n\n";
  const text = part.repeat(150);
  const whole = piecesOf(text);
  expect(Math.max(...whole.map(({ length }) => length))).toBeLessThan(2100);
  for (let length = 1; length < text.length; length += 97) {
    const finished = piecesOf(text.slice(0, length)).slice(0, -1);
    expect(finished).toEqual(whole.slice(0, finished.length));
  }
});
