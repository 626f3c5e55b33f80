import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openWorkbook } from "../workbook";
import { Book } from "./book";
import { agree, calculate, storedIn } from "./calculate";
import { Dependents } from "./dependents";
import { KNOWN_FUNCTIONS } from "./functions";
import { shifted } from "./tokens";
import "./with-calculator";

/**
 * LibreOffice takes TRUE for 1, mixes text with numbers otherwise, counts days from 1899, cuts off
 * seconds and has errors of its own. Its 7.4 has no XLOOKUP.
 */
const UNLIKE_LIBREOFFICE = {
  "SUM(D!F2:F41)": 8,
  "SUMIF(D!F2:F41,1,Qty)": 197,
  'COUNTIF(D!F2:F41,">0")': 8,
  'COUNTIF(D!F2:F41,"<5")': 8,
  "D!C2&TRUE()": "37TRUE",
  'SUM(1,"2",TRUE())': 4,
  "COUNTIF(D!F2:F41,2)": 8,
  "SUMPRODUCT(Qty>9)": 0,
  'VLOOKUP("1",D!C:D,2,0)': { error: "#N/A" },
  'VLOOKUP("North",D!B:C,5,0)': { error: "#REF!" },
  "INDEX(Qty,99)": { error: "#REF!" },
  "RANK(999,Qty)": { error: "#N/A" },
  "MODE(D!A2:A9)": { error: "#N/A" },
  "YEAR(D!F4)": 1900,
  'TEXT(0.9999999,"hh:mm:ss")': "00:00:00",
  'XLOOKUP("east",D!B:B,D!D:D)': 0.92,
  'XLOOKUP("zz",D!B2:B41,Qty,"no")': "no",
};

test("formulas give the results that LibreOffice stored for them, or none", async () => {
  const bytes = new Uint8Array(readFileSync("e2e/fixtures/tables/formulas.xlsx"));
  const book = new Book(await openWorkbook(bytes));
  const { results, failures } = await calculate(new Dependents(book), new Set(book.formulas));
  const unlike = [...results].filter(([at, result]) => !agree(result, storedIn(book.cell(at))));
  expect(
    Object.fromEntries(
      unlike.map(([{ text }, result]) => [text.replace("xlookup", "XLOOKUP"), result]),
    ),
  ).toEqual(UNLIKE_LIBREOFFICE);
  expect([...new Set([...failures.values()].map((cause) => cause.replace(/^\S+ /, "")))]).toEqual([
    "uses AGGREGATE",
    "has a range with a calculated end",
    "has a range where one value belongs, and is not an array formula",
    "uses INDIRECT",
    "uses ADDRESS",
    "uses FIXED",
    "uses DOLLAR",
    "uses TEXT with an unusual format",
    "gave #NUM! here",
    "puts text with accents or signs in order",
  ]);
  const used = new Set(
    [...results.keys()].flatMap(({ text }) => text.toUpperCase().match(/[\w.]+(?=\()/g)),
  );
  expect(KNOWN_FUNCTIONS.filter((name) => !used.has(name))).toEqual([]);
});

test.each([
  ["A1+$A1+A$1+$A$1", "B3+$A3+B$1+$A$1"],
  ["SUM(B:B,$C:$C,2:3)", "SUM(C:C,$C:$C,4:5)"],
  [`'Q1'!A1&"A1"&LOG10(A1)&Sales[Q1]&1E5`, `'Q1'!B3&"A1"&LOG10(B3)&Sales[Q1]&1E5`],
  ["XFD1", "#REF!"],
])("%s, copied two down and one across, is %s", (formula, copy) => {
  expect(shifted(formula, 2, 1)).toBe(copy);
});
