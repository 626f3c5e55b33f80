import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readTable, rowsOf } from "./read-table";
import { EXACT_TYPES_MARK } from "./workbook";
import { writeTable } from "./write-table";

const back = async (path, rows) => rowsOf(await readTable(writeTable(path, rows), path));

test("formulas are guarded, and negative numbers are not", () => {
  const rows = [{ "=a": "=1+1", b: -5, c: "-5", d: "@x", e: "-2+3", f: "x;=1" }];
  expect(strFromU8(writeTable("a.csv", rows))).toBe(
    `'=a,b,c,d,e,f\n'=1+1,-5,-5,'@x,'-2+3,"x;=1"\n`,
  );
  const sheet = strFromU8(unzipSync(writeTable("a.xlsx", rows))["xl/worksheets/sheet1.xml"]);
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
])("a mistake in writing %s is named", (path, rows, options, message) => {
  expect(() => writeTable(path, rows, options)).toThrow(message);
});

describe("another program's workbook", () => {
  const DATA = [
    ["a", "b"],
    ["1,234.50", 1],
    ["7", 2],
  ];
  function workbook(sheets, edit = (xml) => xml) {
    const parts = Object.entries(unzipSync(writeTable("a.xlsx", sheets))).map(([path, bytes]) => [
      path,
      strToU8(edit(strFromU8(bytes).replace(EXACT_TYPES_MARK, ""))),
    ]);
    return zipSync(Object.fromEntries(parts));
  }
  const read = (bytes, options) => readTable(bytes, "a.xlsx", options);
  const withCell = (cell) =>
    workbook({ Data: DATA }, (xml) => xml.replace('<c r="B3"><v>2</v></c>', cell));

  test.each([
    ["00000", 123, "00123"],
    ["[h]:mm", 1.5, "36:00:00"],
    ["#,##0", 123, 123],
  ])("in the format %s, %d is %j", async (code, value, expected) => {
    const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`;
    const bytes = workbook(
      {
        Data: [
          ["a", "b"],
          ["x", 2],
        ],
      },
      (xml) =>
        xml
          .replace(/<styleSheet.*/s, styles)
          .replace('<row r="2"', '<row r="2" hidden="1"')
          .replace('<c r="B2"><v>2</v>', `<c r="B2" s="1"><f>C2</f><v>${value}</v>`),
    );
    const table = await read(bytes);
    expect(rowsOf(table)).toEqual([{ a: "x", b: expected }]);
    expect(table.notes[0].text).toContain("hidden");
  });

  test("is read from its first visible table, or from any sheet", async () => {
    const bytes = workbook({ Cover: [["Made today"]], Old: DATA, Data: DATA }, (xml) =>
      xml.replace('name="Old"', 'name="Old" state="hidden"'),
    );
    const table = await read(bytes);
    expect(table.sheets).toEqual({ names: ["Cover", "Old", "Data"], chosen: "Data" });
    expect(rowsOf(table)).toEqual([
      { a: 1234.5, b: 1 },
      { a: 7, b: 2 },
    ]);
    expect((await read(bytes, { sheet: 2 })).sheets.chosen).toBe("Old");
    await expect(read(bytes, { sheet: "New" })).rejects.toThrow('"Cover", "Old", "Data"');
  });

  test.each([
    ['<c r="B3" t="e"><v>#DIV/0!</v></c>', '"#DIV/0!" read as empty'],
    ['<c r="B3"><f>1+1</f><v></v></c>', "no stored result, as in B3"],
  ])("says why %s is empty", async (cell, note) => {
    const { columns, notes } = await read(withCell(cell));
    expect(columns[1].values).toEqual([1, null]);
    expect(notes[0].text).toContain(note);
  });

  test.each([
    [Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), /encrypted/],
    [workbook({ Data: DATA }).slice(0, 500), /cut short/],
    [zipSync({ "a.xml": strToU8("<a/>") }), /not a workbook/],
    [workbook({ Data: DATA }, (xml) => xml.replace(/<row r="3".*/, "")), /"Data".*cut short/],
    [withCell('<c r="B3" t="s"><v>99</v></c>'), /"Data".*row 3, col 2/],
    [withCell('</row><row r="999999"><c r="XFD999999"><v>1</v></c>'), /16,384 columns/],
  ])("is refused when broken: %#", (bytes, message) =>
    expect(read(bytes)).rejects.toThrow(message),
  );
});
