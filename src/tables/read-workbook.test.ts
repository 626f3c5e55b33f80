import "./calc/with-calculator";
import { readFileSync } from "node:fs";
import * as sheetjs from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { profile } from "./profile";
import { readTable, rowsOf } from "./read-table";
import { noteToText } from "./table";
import { writeTable } from "./write-table";
import { EXACT_TYPES_MARK } from "./xlsx-parts";

const fixture = (name) => new Uint8Array(readFileSync(`e2e/fixtures/tables/${name}`));
const read = (bytes, options, path = "a.xlsx") => readTable(bytes, path, options);
const notesOf = ({ notes }) => notes.map(noteToText).join("\n");
const edited = (bytes, edit) =>
  zipSync(
    Object.fromEntries(
      Object.entries(unzipSync(bytes)).map(([path, part]) => [
        path,
        strToU8(edit(strFromU8(part))),
      ]),
    ),
  );
/** As another program would write it. */
const workbook = async (sheets, edit = (xml) => xml) =>
  edited((await writeTable("a.xlsx", sheets)).bytes, (xml) =>
    edit(xml.replace(EXACT_TYPES_MARK, "")),
  );

// biome-ignore format: a table
const DATA = [["a", "b"], ["1,234.50", 1], ["7", 2]];
const withCell = (cell, edit = (xml) => xml) =>
  workbook({ Data: DATA }, (xml) => edit(xml.replace('<c r="B3"><v>2</v></c>', cell)));

// biome-ignore format: a table
test.each([
  ["date1904-true", "paid", ["2026-03-25"]],
  ...["era", "era2", "compact", "thai", "long", "de", "cn"].map((name) => ["era-and-compact-dates", name, ["2026-03-25"]]),
  ["laps", "lap", ["00:01:23.450", "00:01:23.040"]],
  ["iso-time", "at", ["10:15:00"]],
  ["no-cell-refs", "item", ["tea"]],
  ["cdata", "name", ["R&D"]],
  ["formulas-uncomputed", "total", [10, 12], "Calculated 2 formulas with no stored result"],
  ["currency-formats", "price", ["$5", "¥600"], 'mixes the units "$", "¥"'],
  ["codes-as-text", "code", ["345.1", "345.10"], "would be the same"],
  ["subtotals", "sales", [10, 20, 5], 'row 4 ("North Total"), row 6 ("South Total"), row 7'],
])("%s.xlsx has %s %j", async (name, column, values, note = "") => {
  const table = await read(fixture(`${name}.xlsx`));
  expect(rowsOf(table).map((row) => row[column])).toEqual(values);
  expect(notesOf(table)).toContain(note);
});

describe("the same workbook", () => {
  // biome-ignore format: a table
  const ROWS = [
    { name: "Müller €", day: "2026-03-25", at: "2026-03-25T14:30:00.250", lap: "00:01:23.450", zip: "00123", price: 10.5, sum: 21 },
    { name: "Иван 😀", day: "1999-12-31", at: "2026-03-26T00:00:00", lap: "36:00:00", zip: "04567", price: 20, sum: 40 },
  ];

  // XlsxWriter made the first, and LibreOffice the others from it.
  test.each(["kinds.xlsx", "kinds.xls", "kinds.ods"])("reads alike as %s", async (name) => {
    const table = await read(fixture(name), {}, name);
    expect(rowsOf(table)).toEqual(ROWS);
    expect(table.sheets).toEqual({ names: ["Cover", "Données"], chosen: "Données" });
    expect(notesOf(table)).toMatch(/hidden.*row 3.*Left out 1 row.*"Max".*2 formulas/s);
  });

  test("reads alike as .xlsb, and under a wrong name", async () => {
    const book = sheetjs.read(fixture("kinds.xlsx"), { cellNF: true });
    const bytes = new Uint8Array(sheetjs.write(book, { type: "array", bookType: "xlsb" }));
    for (const path of ["a.xlsb", "a.csv"]) {
      expect(rowsOf(await read(bytes, { limit: 2 }, path))).toEqual(ROWS);
    }
  });
});

test("Excel 95 text is read in the file's code page", async () => {
  const book = sheetjs.utils.book_new(sheetjs.utils.aoa_to_sheet([["name"], ["Ivan"]]));
  const bytes = Buffer.from(sheetjs.write(book, { type: "array", bookType: "biff5" }));
  bytes.write("\xC8\xE2\xE0\xED", bytes.indexOf("Ivan"), "latin1");
  bytes.writeUInt16LE(1251, bytes.indexOf(Buffer.of(0x42, 0, 2, 0)) + 4);
  expect(rowsOf(await read(new Uint8Array(bytes), {}, "a.xls"))).toEqual([{ name: "Иван" }]);
});

test.each([
  "<html><table><tr><th>id</th><th>né</th></tr><tr><td>007</td><td>1.5</td></tr></table></html>",
  "id\tné\n007\t1.5\n",
])("what a web site calls .xls reads too: %j", async (text) => {
  expect(rowsOf(await read(strToU8(text), {}, "a.xls"))).toEqual([{ id: "007", né: 1.5 }]);
});

test.each([
  ["00000", 123, "00123"],
  ["[h]:mm", 1.5, "36:00:00"],
  ["[h]:mm", -0.25, "-06:00:00"],
  ["#,##0", 123, 123],
  ["0.00 USD", 123, 123],
  ["yyyy-mm-dd", 59, "1900-02-28"],
  ["yyyy-mm-dd", 61, "1900-03-01"],
  ["yyyy-mm-dd", 1e9, 1e9],
  [31, 46106, "2026-03-25"],
])("in the format %s, %d is %j", async (code, value, expected) => {
  const id = typeof code === "number" ? code : 164;
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="${id}"/></cellXfs></styleSheet>`;
  const bytes = await workbook({ Data: [{ a: "x", b: 2 }] }, (xml) =>
    xml
      .replace(/<styleSheet.*/s, styles)
      .replace('<c r="B2"><v>2</v>', `<c r="B2" s="1"><f>C2</f><v>${value}</v>`),
  );
  expect(rowsOf(await read(bytes, { header: 1 }))).toEqual([{ a: "x", b: expected }]);
});

test.each([
  ['t="inlineStr"><is><t>&#128512; &#233;</t></is>', "😀 é"],
  ['t="inlineStr"><is><t>a_x000D_\nb\r\nc</t></is>', "a\r\nb\nc"],
  ['t="inlineStr"><is><r><t><![CDATA[<b> </c> &amp;]]></t></r></is>', "<b> </c> &amp;"],
  ['t="str"><f>A1</f><v>&amp;lt; &#233; é</v>', "&lt; é é"],
  ['t="d"><v>2026-03-25</v>', "2026-03-25"],
  ["><v>1234567890123456789</v>", "1234567890123456789"],
  ["><v>1,5</v>", "1,5"],
  ['t="e"><v>#SPILL!</v>', "#SPILL!"],
])("the cell <c %s is %j", async (cell, text) => {
  const table = await read(await withCell(`<c r="B3" ${cell}</c>`), { raw: true });
  expect(table.columns[1].values[1]).toBe(text);
});

test.each([
  ["zip", ["10115", "80331"], "text"],
  ["a", ["1001", "1002"], "text"],
  ["Part no", ["7", "12"], "text"],
  ["a", ["345.10", "346.2"], "text"],
  ["a", ["7", "120"], "number"],
  ["a", ["345.10", "346.20"], "number"],
  ["amount", ["1001", "1002"], "number"],
])("text cells under %j, %j, are of type %s, with a note", async (name, cells, type) => {
  const table = await read(await workbook(cells.map((cell) => ({ [name]: cell }))));
  expect(table.columns[0].type).toBe(type);
  expect(table.notes).toHaveLength(1);
});

test("the first visible table is read, or any sheet", async () => {
  const bytes = await workbook({ Cover: [["Made today"]], Old: DATA, Data: DATA }, (xml) =>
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

test("a sheet's stated size is not believed", async () => {
  const bytes = await workbook({ Data: DATA }, (xml) => xml.replace('ref="A1:B3"', 'ref="A1"'));
  expect(await read(bytes)).toMatchObject({ rowCount: 2, columns: { length: 2 } });
});

test("the profile tells of formulas, and of a number typed among them", async () => {
  const table = await read(fixture("budget.xlsx"), { sheet: "Orders" });
  expect(profile(table, "a.xlsx", {}, { maxLength: 6000 })).toMatch(
    /399 formulas.*"=C2\*D2" in E2.*typed among formulas in "[EF]\d+"\./s,
  );
});

test.each([
  ['<c r="B3" t="e"><v>#DIV/0!</v></c>', '"#DIV/0!" read as empty'],
  ['<c r="B3"><f>FOO(1)</f><v></v></c>', "B3 uses FOO"],
  ['<c r="B3"><f>FOO(1)</f></c>', "B3 uses FOO"],
])("a note says why %s is empty", async (cell, note) => {
  const table = await read(await withCell(cell));
  expect(table.columns[1].values).toEqual([1, null]);
  expect(notesOf(table)).toContain(note);
});

test("rows that a formula numbers are no totals", async () => {
  const bytes = await workbook(
    [1, 2, 3].map((n) => ({ invoice: 1000 + n, amount: 7 })),
    (xml) => xml.replace(/<c r="A([34])">/g, (tag, row) => `${tag}<f>MAX($A$2:A${row - 1})+1</f>`),
  );
  expect((await read(bytes)).rowCount).toBe(3);
});

test("a formula whose result is 0 keeps it", async () => {
  const table = await read(await withCell('<c r="B3"><f>1-1</f><v>0</v></c>'));
  expect(table.columns[1].values).toEqual([1, 0]);
});

function encrypted() {
  const file = sheetjs.CFB.utils.cfb_new();
  sheetjs.CFB.utils.cfb_add(file, "/encryption", [0]);
  return Uint8Array.from(sheetjs.CFB.write(file, { type: "array" }));
}

test.each([
  [encrypted, /encrypted/],
  [() => Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), /damaged/],
  [() => fixture("bad-crc.xlsx"), /damaged.*checksum/],
  [() => fixture("budget.xlsx").slice(0, 500), /cut short/],
  [() => zipSync({ "a.xml": strToU8("<a/>") }), /not a workbook/],
  [() => strToU8("a,b\n1,2"), /not a workbook.*"format":"csv"/],
  [() => withCell("<cut", (xml) => xml.replace(/<cut.*/, "")), /"Data".*cut short/],
  [() => withCell('<c r="B3" t="s"><v>99</v></c>'), /"Data".*text of B3 is missing/],
  [() => withCell('</row><row r="999999"><c r="XFD999999"><v>1</v></c>'), /16,384 columns/],
  [() => withCell('<c r="B99999999999"><v>1</v></c>'), /names no place/],
  [() => withCell("<c r='ZZZZZZ9'><v>1</v></c>"), /names no place/],
  [
    () =>
      edited(fixture("kinds.ods"), (xml) =>
        xml
          .replace("<table:table-row ", '$& table:number-rows-repeated="1000000" ')
          .replace("<table:table-cell ", '$& table:number-columns-repeated="16000" '),
      ),
    /repeats too many cells/,
  ],
])("a broken workbook is refused: %#", async (make, message) =>
  expect(read(await make())).rejects.toThrow(message),
);
