import { expect, test } from "vitest";
import { layOut, mendBreaks } from "./layout";

/** Each is its text, its left edge and its line, from the top. A letter is 5 points wide. */
const page = (...pieces) =>
  layOut(
    pieces.map(([text, left, line, size = 10]) => ({
      text,
      left,
      right: left + text.length * 5,
      baseline: 800 - line * 12,
      size,
      angle: 0,
    })),
    10,
  );

test("figures stay under their titles, and an address above is no part of the table", () => {
  expect(
    page(
      ["Acme", 0, 0],
      ["Leeds", 0, 1],
      ["Invoice 42", 300, 0],
      ["Due in May", 300, 1],
      ["Statement", 0, 3, 20],
      ["Item", 0, 5],
      ["Out", 100, 5],
      ["In", 200, 5],
      ["Card", 0, 7],
      ["payment", 0, 8],
      ["12.50", 160, 7.5],
      ["Salary", 0, 10],
      ["2,000", 260, 10],
      ["50", 275, 11],
      ["Fee", 0, 13],
      ["1.00", 165, 13],
    )
      .split("\n")
      .slice(0, 12)
      .join("\n"),
  ).toBe(`Acme
Leeds
Invoice 42
Due in May

## Statement

| Item | Out | In |
| --- | --- | --- |
| Card payment | 12.50 |  |
| Salary |  | 2,000 |
|  |  | 50 |`);
});

test("a broken word keeps its hyphen only if it has one elsewhere", () => {
  expect(mendBreaks(["An exam\u00ADple, well\u00ADknown.", "Well-known."])[0]).toBe(
    "An example, well-known.",
  );
});
