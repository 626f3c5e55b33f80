import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { masked, unmask } from "./markdown-masks";

const html = (children: string, remarkPlugins = [remarkGfm, unmask]) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins, children }));
const found = (text: string, pattern: RegExp) =>
  [...html(masked(text)).matchAll(pattern)].map(([, each]) => each);

test.each([
  ["costs $5 and $x$ is 3", ["x"]],
  ["$a_i * b_i$ and **$c^*$**, the $n$th", ["a_i * b_i", "c^*", "n"]],
  ["\\(x\\) or \\( 2 + y \\) or $ x^2 $", ["x", "2 + y", "x^2"]],
  ["CO$_2$ in 5 $\\mu$m at $\\$9$", ["_2", "\\mu", "\\$9"]],
  ["So:\n\\[\na\n=\nb\n+ c\n\\]\nand $$E=mc^2$$.", ["a\n=\nb\n+ c", "E=mc^2"]],
  ["$$\na = 1\n\nb = 2\n$$", ["a = 1\n\nb = 2"]],
  ["> $$\n> a \\\\ b\n> $$", ["a \\\\ b"]],
  ["| a | b |\n|-|-|\n| $|x|$ | $5 |", ["|x|"]],
  ["设 $x$ 为 $\\text{单价}$", ["x", "\\text{单价}"]],
])("%j has maths", (text, formulas) => {
  expect(found(text, /alttext="([^"]*)"/g)).toEqual(formulas);
});

test.each([
  "$10 and $20",
  "$5–$10, $5-$10, $5k/$6k, **$5**/**$6**",
  "US$5 or US$6, and $5 (US$)",
  "5$ or 10$, 5 $ or 10 $, $ 5 or $ 10, $5 or 10$",
  "价格是$5，另一个是10$",
  "Price ($) and cost ($)",
  "| a | b |\n|-|-|\n| $$ | $ |\n| $$ | $$$ |",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a shell's
  'Set $HOME/$USER, $PATH:$HOME, ${A}${B}, $(pwd)/$(date), "$a" "$?" and $1$2.',
  "The shell's $$ is its id, and $$ stays in a subshell.",
  "\\$x\\$, \\[1\\] and \\(see below\\)",
  "`$x$` and ``a ` $y$``\n\n```\n$z$ [a](b c.md)\n```\n\n    $w$ [a](b c.md)",
  "https://a.example/$x$ and <b title='$x$'>",
  "$$\\frac{1}{",
  "list[i](a, b) and [1](see the note)",
])("%j is as Markdown has it", (text) => {
  expect(html(masked(text))).toBe(html(text, [remarkGfm]));
});

test.each([
  ["[a](my file.xlsx)", "my%20file.xlsx"],
  ["[a](my%20file.xlsx)", "my%20file.xlsx"],
  ["[a](<my file.xlsx>)", "my%20file.xlsx"],
  ['[a](my file.xlsx "The file")', "my%20file.xlsx"],
  ["([`sales (2).csv`](out/sales (2).csv), see b.csv)", "out/sales%20(2).csv"],
  ["![a](my chart.vl.json)", "my%20chart.vl.json"],
  ["[a](v1.2 in $ and $x$.md)", "v1.2%20in%20$%20and%20$x$.md"],
])("%j leads to its file", (text, path) => {
  expect(found(text, /<(?:a href|img src)="([^"]*)"/g)).toEqual([path]);
});

test("a mask cannot be forged", () => {
  expect(html(masked("\uFDD0ab\uFDD1"))).toBe("<p>\uFFFDab\uFFFD</p>");
});
