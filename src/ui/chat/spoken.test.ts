import { expect, test } from "vitest";
import { spoken } from "./spoken";

test.each([
  ["", ""],
  [
    "## Totals\n\n- **North** sold `2 * 3`, see [the chart](a.vl.json).",
    "Totals North sold 2 * 3, see the chart.",
  ],
  ["Run it:\n```sh\nnpm test\n```\nDone.", "Run it: Done. (more)"],
  ["See https://example.com/a/b?c=1 now\n~~~js\nlet a\n~~~", "See example.com now (more)"],
  ["Cut off:\n```js\nlet a", "Cut off: (more)"],
  ["| a | b |\n|---|---|\n| 1 | 2 |", "(more)"],
  ["word ".repeat(1000), `${"word ".repeat(120).trim()}… (more)`],
])("reply %# is read as prose", (markdown, words) =>
  expect(spoken(markdown, "(more)")).toBe(words),
);
