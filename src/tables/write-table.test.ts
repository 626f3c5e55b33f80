import { readFileSync } from "node:fs";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import "./calc/with-calculator";
import { readTable, rowsOf } from "./read-table";
import { writeTable } from "./write-table";

const back = async (path, rows) =>
  rowsOf(await readTable((await writeTable(path, rows)).bytes, path));

test.each([
  ...[
    "=1+1",
    "=A1",
    " =A1",
    "\t=A1",
    "＝A1",
    "'=A1",
    "+SUM(1)",
    "@SUM (1)",
    "-A1",
    "-2+$b$3",
    "+A:A",
  ],
  ...["-2+3+cmd|' /C calc'!A0", "+Sheet!x", "-[1]x", "-R1C1"],
])("%j is guarded in CSV, and reported", async (text) => {
  const { bytes, notes } = await writeTable("a.csv", [{ a: text }]);
  const shown = await readTable(bytes, "a.csv", {}, { showsGuards: true });
  expect(rowsOf(shown)).toEqual([{ a: `'${text}` }]);
  expect(notes).toEqual([expect.stringContaining("guards 1 cell")]);
  expect(await back("a.csv", [{ a: text }])).toEqual([{ a: text }]);
});

test.each([
  "+49 30 123456",
  "+1 (555) 010-9999",
  "-3.5%",
  "@ann",
  "-",
  "-5",
  "- buy milk",
  "==",
  "@ann_b2",
  "-10 m2",
  "'@ann",
])("%j is written as it is", async (text) => {
  const { bytes, notes } = await writeTable("a.csv", [{ a: text }]);
  expect([strFromU8(bytes), notes]).toEqual([`a\n${text}\n`, []]);
});

test("no text becomes a formula in a workbook, or after another delimiter", async () => {
  const rows = [{ "=a": "=1+1", b: -5, c: "x;=1" }];
  expect(strFromU8((await writeTable("a.csv", rows)).bytes)).toBe(`'=a,b,c\n'=1+1,-5,"x;=1"\n`);
  const { bytes } = await writeTable("a.xlsx", rows);
  const sheet = strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"]);
  expect(sheet).toContain('<c r="B2"><v>-5</v>');
  expect(sheet).not.toContain("<f>");
});

test.each(["a.csv", "a.tsv", "a.xlsx"])("%s reads back as it was written", async (path) => {
  const maybe = (value) => fc.option(value);
  const awkward = fc.constantFrom(
    "'",
    "=",
    "\r",
    "\n",
    '"',
    ";",
    ",",
    " ",
    "_x0041_",
    "\0",
    "<",
    "😀",
  );
  const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 1 })) });
  const date = fc.date({
    min: new Date("1800-01-01"),
    max: new Date("2200-01-01"),
    noInvalidDate: true,
  });
  const row = fc.record({
    id: fc.nat(),
    "=text": maybe(text.map((text) => `${text}word${text}`)),
    constructor: maybe(fc.constantFrom("toString", "__proto__", "007")),
    number: maybe(fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0)),
    flag: maybe(fc.boolean()),
    day: maybe(date.map((date) => date.toISOString().slice(0, 10))),
    instant: maybe(date.map((date) => date.toISOString().slice(0, -1))),
    time: maybe(date.map((date) => `${date.toISOString().slice(0, 17)}59`)),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
    expect(JSON.stringify(await back(path, rows))).toBe(JSON.stringify(rows));
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

test("a workbook also keeps text that looks like a number or a date", async () => {
  const rows = [{ zip: "12345", day: "25/03/2026", flag: "true" }];
  expect(await back("a.xlsx", rows)).toEqual(rows);
});

test.each([
  ["a.json", [], {}, ".csv, .tsv and .xlsx"],
  ["a.csv", [{ a: 1 }, 5], {}, "rows[1] is 5"],
  ["a.csv", [{ a: 1 }], { columns: ["b"] }, 'No row has "b"'],
  ["a.csv", [], { sheet: "A" }, "no use for the option sheet"],
  ["a.xlsx", { "a/b": [] }, {}, "Sheets need"],
  ["a.xlsx", [{ a: "x".repeat(40_000) }], {}, "32,767 characters"],
])("a mistake in writing %s is named", (path, rows, options, message) =>
  expect(writeTable(path, rows, options)).rejects.toThrow(message),
);

test("what is read is written with its columns in order", async () => {
  const header = async (rows, headers) =>
    strFromU8((await writeTable("a.csv", rows, {}, { headers })).bytes).split("\n")[0];
  const row = { Region: "North", 2025: 1, 2024: 2, Note: "x" };
  const read = [
    ["Region", "2025", "2024", "Note"],
    ["2024", "other"],
  ];
  expect(await header([row], read)).toBe("Region,2025,2024,Note");
  expect(await header([{ ...row, 2026: 3, Sum: 6 }], read)).toBe("Region,2025,2024,2026,Note,Sum");
  expect(await header([{ Region: "North", 2024: 2, 2025: 1, Sum: 3 }])).toBe(
    "Region,2024,2025,Sum",
  );
});

test("an id of 16 digits is text in a workbook", async () => {
  const read = rowsOf(await readTable(strToU8("id\n4111111111111111"), "a.csv"));
  for (const rows of [read, [{ id: 4111111111111111 }]]) {
    expect(await back("a.xlsx", rows)).toEqual([{ id: "4111111111111111" }]);
  }
});

describe("over the file that it was read from", () => {
  const TEXT =
    "\uFEFFMarch\r\n\r\nitem;price;day;share\r\nTea;1,50;25.03.2026;12%\r\nJam;2,00;NA;8%\r\n";
  const existing = strToU8(TEXT);
  const write = async (change) => {
    const rows = change(rowsOf(await readTable(existing, "a.csv")));
    return writeTable("a.csv", rows, {}, { existing, readWith: {} });
  };

  test("the same rows leave its bytes", async () => {
    expect((await write((rows) => rows)).bytes).toEqual(existing);
  });

  test("other rows keep its dialect and its spelling, and the lost title is reported", async () => {
    const { bytes, notes } = await write((rows) =>
      rows.map((row) => ({ ...row, net: row.price / 4 })),
    );
    expect(Buffer.from(bytes).toString()).toBe(
      "\uFEFFitem;price;day;share;net\r\nTea;1,50;25.03.2026;12%;0,375\r\nJam;2,00;NA;8%;0,5\r\n",
    );
    expect(notes).toEqual([expect.stringContaining("the 1 row that reading left out")]);
  });
});

test.each([
  ["k,p\na,N/A\nb,6\nc,#DIV/0!\n", {}, { k: "z" }, "k,p\nz,N/A\nb,6\nc,#DIV/0!\n"],
  ["a,1\nb,2\n", { header: false }, { column_1: "z" }, "z,1\nb,2\n"],
  ["k,k,\na,b,c\nd,e,f\n", {}, { k: "z" }, "k,k,\nz,b,c\nd,e,f\n"],
  ["k;p\na;1.234,00\nb;2.500,00\n", {}, { p: 1.125 }, "k;p\na;1,125\nb;2500\n"],
  ["k;p\na;1\n", { decimal: "," }, { p: 1.5 }, "k;p\na;1,5\n"],
  ["k,p\na,1\nb,2\n", { limit: 1, columns: ["k"] }, {}, "k\na\n", /not read: "p".*1 of its 2 rows/],
])(
  "%j, read with %j and given %j, is written back as %j",
  async (text, readWith, change, expected, note = /^$/) => {
    const existing = strToU8(text);
    const rows = rowsOf(await readTable(existing, "a.csv", readWith));
    Object.assign(rows[0], change);
    const { bytes, notes } = await writeTable("a.csv", rows, {}, { existing, readWith });
    expect(strFromU8(bytes)).toBe(expected);
    expect(notes.join()).toMatch(note);
  },
);

describe("into a workbook that is there", () => {
  const budget = new Uint8Array(readFileSync("e2e/fixtures/tables/budget.xlsx"));
  const write = (rows, options, existing = budget) =>
    writeTable("a.xlsx", rows, options, { existing });
  const sheet = async (bytes, sheet) => rowsOf(await readTable(bytes, "a.xlsx", { sheet }));
  const changedParts = (bytes) =>
    Object.entries(unzipSync(budget))
      .filter(([path, part]) => strFromU8(part) !== strFromU8(unzipSync(bytes)[path]))
      .map(([path]) => path);
  const ROWS = [{ day: "2026-03-25", id: "007", n: 1 }];

  test("a new sheet leaves the others as they are, however often it is written", async () => {
    const { bytes, notes } = await write(ROWS, { sheet: "R&D" });
    expect(await sheet(bytes, "R&D")).toEqual(ROWS);
    expect(changedParts(bytes).filter((path) => /sheets\/|chart|drawing/.test(path))).toEqual([]);
    expect(await sheet(bytes, "Orders")).toEqual(await sheet(budget, "Orders"));
    expect(notes).toEqual(['Its other sheets were kept: "Summary", "Orders", "Assumptions".']);
    expect((await write({ "r&d": ROWS }, {}, bytes)).bytes).toEqual(bytes);
  });

  test("a replaced sheet keeps its chart, and what it lost is reported", async () => {
    const { bytes, notes } = await write(ROWS, { sheet: "Summary" });
    expect(await sheet(bytes, "Summary")).toEqual(ROWS);
    expect(changedParts(bytes)).toEqual([
      "xl/worksheets/sheet1.xml",
      "xl/charts/chart1.xml",
      "xl/styles.xml",
    ]);
    expect(strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"])).toContain(
      '<drawing r:id="rId1"/>',
    );
    expect(notes[0]).toContain("without its formats and 9 formulas");
  });

  test("results that depend on a replaced sheet are calculated", async () => {
    const { bytes, notes } = await write([{ Name: "Tax", Value: 0.2 }], { sheet: "Assumptions" });
    const [[before], [after]] = [await sheet(budget, "Orders"), await sheet(bytes, "Orders")];
    expect(after).toEqual({ ...before, Gross: 351.5 * 1.2 });
    expect(await sheet(bytes, "Summary")).toContainEqual({
      Region: "North",
      Gross: expect.closeTo((75974.76 / 1.08) * 1.2),
      Share: expect.closeTo(0.33737),
    });
    expect(strFromU8(unzipSync(bytes)["xl/worksheets/sheet2.xml"])).toContain(
      '<c r="F2" s="3"><f>E2*(1+Assumptions!$B$2)</f><v>421.8</v></c>',
    );
    expect(notes.at(-1)).toBe("Calculated 209 formulas.");
  });

  /** A workbook whose sheet Sum has two rows of one shared formula. */
  async function withFormulas(name, data, formula) {
    const { bytes } = await writeTable("a.xlsx", { [name]: data, Sum: [{ n: 1 }, { n: 1 }] });
    const parts = unzipSync(bytes);
    const xml = strFromU8(parts["xl/worksheets/sheet2.xml"])
      .replace('<c r="A2"><v>1</v>', `<c r="A2"><f t="shared" ref="A2:A3" si="0">${formula}</f>`)
      .replace('<c r="A3"><v>1</v>', '<c r="A3"><f t="shared" si="0"/>');
    return zipSync({ ...parts, "xl/worksheets/sheet2.xml": strToU8(xml) });
  }

  test.each([
    ["डेटा", "SUM(डेटा!A2:A3)", [6, 0]],
    ["売上・原価", "1+売上・原価!A2", [7, 1]],
    ['Sales "EU"', `'Sales "EU"'!A2`, [6, 0]],
    ["Q1", "'Q1'!A2*2", [12, 0]],
  ])("results that refer to the sheet %s are calculated", async (name, formula, results) => {
    const existing = await withFormulas(name, [{ n: 5 }], formula);
    const { bytes } = await write([{ n: 6 }], { sheet: name }, existing);
    expect(await sheet(bytes, "Sum")).toEqual(results.map((n) => ({ n })));
  });

  test("cells that other sheets refer to are not moved", async () => {
    const existing = await withFormulas(
      "Data",
      [["Sales in March"], [], ["item", "n"], ["A", 1]],
      "Data!B4",
    );
    await expect(write([{ item: "A", n: 2 }], { sheet: "Data" }, existing)).rejects.toThrow(
      "would move",
    );
  });

  test("a date is written in the workbook's own calendar", async () => {
    const existing = new Uint8Array(readFileSync("e2e/fixtures/tables/date1904-true.xlsx"));
    expect(await sheet((await write(ROWS, {}, existing)).bytes, 1)).toEqual(ROWS);
  });

  const withTable = zipSync({
    ...unzipSync(budget),
    "xl/worksheets/_rels/sheet2.xml.rels": strToU8(
      '<Relationships><Relationship Id="a" Type="x/table" Target="t.xml"/></Relationships>',
    ),
  });

  test.each([
    [budget, {}, /"Summary", "Orders", "Assumptions".*Name the sheet/],
    [withTable, { sheet: "Orders" }, /left as it is.*an Excel table/],
    [budget.slice(0, 500), { sheet: "A" }, /left as it is.*damaged/],
  ])("what would lose something is refused: %#", (existing, options, message) =>
    expect(write(ROWS, options, existing)).rejects.toThrow(message),
  );
});
