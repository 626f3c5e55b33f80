import { readFileSync } from "node:fs";
import { utils, write } from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import "../calc/with-calculator";
import { readTable, rowsOf } from "../read-table";
import { addSheet, blankWorkbook } from "../xlsx-edits";
import { BOOK, NAMESPACES } from "../xlsx-parts";
import { escaped } from "../xml";
import { readCellsOf } from "./read-cells";
import { writeCells } from "./write-cells";

const fixture = (name) => new Uint8Array(readFileSync(`e2e/fixtures/tables/${name}.xlsx`));
const [budget, shop] = [fixture("budget"), fixture("shop")];
const part = (bytes, path) => strFromU8(unzipSync(bytes)[path]);
const cellsOf = async (bytes, range?) => (await readCellsOf(bytes, range)).cells;
const valuesOf = async (bytes, range?) =>
  Object.values(await cellsOf(bytes, range)).map((cell) =>
    cell.isNotCalculated ? "?" : cell.value,
  );
const notesOf = ({ notes }) => notes.map((note) => note.text ?? note).join("\n");
const withPart = (bytes, path, change) =>
  zipSync({
    ...unzipSync(bytes),
    [path]: strToU8(change(unzipSync(bytes)[path] && part(bytes, path))),
  });

/** Each sheet is a column. A cell is a number, its own XML, or a formula and its stored result. */
function workbook(sheets, names = {}) {
  const parts = blankWorkbook();
  const content = ([formula, result]) =>
    `<f>${escaped(formula)}</f>${result === undefined ? "" : `<v>${result}</v>`}`;
  for (const [name, cells] of Object.entries(sheets)) {
    const rows = cells.map((cell, r) => {
      const xml = Array.isArray(cell)
        ? content(cell)
        : typeof cell === "number"
          ? `<v>${cell}</v>`
          : cell;
      return `<row r="${r + 1}"><c r="A${r + 1}">${xml}</c></row>`;
    });
    addSheet(
      parts,
      name,
      `<worksheet ${NAMESPACES}><sheetData>${rows.join("")}</sheetData></worksheet>`,
    );
  }
  const defined = Object.entries(names).map(
    ([name, cells]) => `<definedName name="${name}">${cells}</definedName>`,
  );
  parts.append(BOOK, "workbook", `<definedNames>${defined.join("")}</definedNames>`);
  return parts.zip();
}

test("cells are read with their formulas, and as they are shown", async () => {
  expect(await cellsOf(budget, "Summary!A5:C5")).toEqual({
    "Summary!A5": { value: "South" },
    "Summary!B5": {
      value: 68153.40000000001,
      text: "$68,153.40",
      formula: "=SUMIF(Orders!B:B,A5,Orders!F:F)",
    },
    "Summary!C5": { value: 0.3026451778439079, text: "30.3%", formula: "=B5/$B$8" },
  });
  expect(await valuesOf(shop, "Tax")).toEqual([0.1]);
  expect(await valuesOf(shop, "Sales[Day]")).toEqual(["2026-03-01", "2026-03-02", "2026-03-03"]);
  await expect(cellsOf(shop, "B2")).rejects.toThrow(`as in "'Q1 report'!B2"`);
});

test("a change reaches other sheets and the chart, and all else keeps its bytes", async () => {
  const { bytes, notes } = await writeCells(budget, { "Assumptions!B2": 0.2 });
  expect(notes).toEqual(["Calculated 209 formulas."]);
  const north = (75974.76 / 1.08) * 1.2;
  expect(await cellsOf(bytes, "Summary!B4")).toMatchObject({
    "Summary!B4": { text: "$84,416.40" },
  });
  expect(
    Number(/<c:numCache>.*?<c:v>(.*?)</.exec(part(bytes, "xl/charts/chart1.xml"))[1]),
  ).toBeCloseTo(north);
  const bare = (xml) => xml.replace(/<((c:)?v)>[-\d.e]*<\/\1>/g, "");
  for (const path of Object.keys(unzipSync(budget)))
    expect(bare(part(bytes, path))).toBe(bare(part(budget, path)));
});

test("a row below an Excel table joins it, in the style of those above", async () => {
  const { bytes, notes } = await writeCells(shop, {
    "Sales!A5": "2026-03-04",
    "Sales!B5": "cake",
    "Sales!C5": 2,
    "Sales!D5": 10,
    "Sales!E5": { formula: "=[@Qty]*[@Price]" },
  });
  expect(notes[0]).toBe("The Excel table Sales now covers A1:E5.");
  expect(part(bytes, "xl/tables/table1.xml").match(/ref="A1:E5"/g)).toHaveLength(2);
  expect(await cellsOf(bytes)).toMatchObject({
    "Sales!A5": { value: "2026-03-04" },
    "Sales!E5": { text: "$20.00", formula: "=Sales[[#This Row],[Qty]]*Sales[[#This Row],[Price]]" },
    "'Q1 report'!B4": { text: "$35.20" },
  });
  const rest = (bytes) => part(bytes, "xl/worksheets/sheet2.xml").split("</sheetData>")[1];
  expect(rest(bytes)).toBe(rest(shop));
  expect(part(bytes, "xl/styles.xml")).toBe(part(shop, "xl/styles.xml"));
});

test("values of every kind, formats and filled formulas read back", async () => {
  const { bytes } = await writeCells(budget, {
    "Assumptions!D1": { value: "=not & <a> formula", like: "Assumptions!A1" },
    "Assumptions!D2": "2026-03-25T14:30:00",
    "Assumptions!D3": true,
    "Assumptions!D4": { value: 1.005, format: '0.00 "kg"' },
    "Assumptions!D5:D6": { formula: '=concat(orders!b2," ",Orders!$C$2*1.1)' },
    "Assumptions!D7": { formula: '=MAX(IF(Orders!B2:B4="East",Orders!C2:C4))' },
    "Assumptions!A2": null,
    "Assumptions!B2": { format: "0.000" },
  });
  expect(await valuesOf(bytes, "Assumptions!D1:D7")).toEqual([
    "=not & <a> formula",
    "2026-03-25T14:30:00",
    true,
    1.005,
    "South 40.7",
    "East 40.7",
    8,
  ]);
  expect(await cellsOf(bytes, "Assumptions!A2:B2")).toEqual({
    "Assumptions!B2": { value: 0.08, text: "0.080" },
  });
  expect((await cellsOf(bytes))["Assumptions!D4"].text).toBe("1.01 kg");
  expect(part(bytes, "xl/worksheets/sheet3.xml")).toMatch(
    /ref="A1:D7".*<c r="D1" s="2".*<f>_xlfn.CONCAT\(.*<f t="array" ref="D7">/,
  );
});

test("only a column with no width of its own is widened for a long number", async () => {
  const { bytes } = await writeCells(shop, {
    "Q1 report!B6": { value: 1e15, format: "#,##0.00" },
    "Q1 report!C6": { formula: "=10^9", format: "#,##0.00" },
    "Q1 report!E6": { value: 5, format: "0.00" },
  });
  const columns = (bytes) => part(bytes, "xl/worksheets/sheet1.xml").match(/<col .*?>/g);
  expect(columns(bytes)).toEqual([
    ...columns(shop),
    '<col min="3" max="3" width="18" customWidth="1"/>',
  ]);
});

test("a pivot table whose source changes loses its figures, and so does what reads them", async () => {
  const link = (kind, target) => `<Relationship Type="x/${kind}" Target="${target}"/>`;
  const cache = link("pivotCacheDefinition", "/xl/cache.xml");
  const before = Object.entries({
    "xl/_rels/workbook.xml.rels": (xml) => xml.replace("</Relationships>", `${cache}$&`),
    "xl/worksheets/_rels/sheet2.xml.rels": () => link("pivotTable", "../pivot.xml"),
    "xl/_rels/pivot.xml.rels": () => cache,
    "xl/pivot.xml": () => '<location ref="A1:A3" firstDataRow="1" firstDataCol="0"/>',
    "xl/cache.xml": () => '<pivotCacheDefinition id="1"><worksheetSource ref="A1:A2" sheet="In"/>',
  }).reduce(
    (bytes, [path, change]) => withPart(bytes, path, change),
    workbook({ In: [1, 2], Pivot: [2026, 3, 3], Out: [["Pivot!A3*2", 6]] }),
  );
  expect((await writeCells(before, { "In!A3": 5 })).notes).toEqual([]);
  const { bytes, notes } = await writeCells(before, { "In!A2": 5 });
  expect(notes.join()).toContain("its figures, from Pivot!A2, are empty");
  expect(await valuesOf(bytes)).toEqual([1, 5, 2026, "?", "?", "?"]);
  expect(part(bytes, "xl/worksheets/sheet2.xml")).not.toContain("<v>3<");
  expect(part(bytes, "xl/cache.xml")).toContain('refreshOnLoad="1"');
  const again = await writeCells(bytes, { "Out!A2": { formula: "=SUM(Pivot!A:A)" } });
  expect(await valuesOf(again.bytes, "Out")).toEqual(["?", "?"]);
  await expect(writeCells(before, { "Pivot!A2": 1 })).rejects.toThrow("is in a pivot table");
  expect(notesOf(await readTable(bytes, "a.xlsx", { sheet: "Pivot" }))).toContain(
    "may be out of date",
  );
  const ofModel = withPart(before, "xl/cache.xml", () => '<cacheSource type="external"/>');
  expect(notesOf(await readTable(ofModel, "a.xlsx", { sheet: "Pivot" }))).toContain(
    "those of its last refresh",
  );
});

test("a count of an Excel table's rows follows as it grows", async () => {
  const before = await writeCells(shop, { "Sales!H1": { formula: "=ROWS(Sales)" } });
  const { bytes } = await writeCells(before.bytes, { "Sales!B5": "cake" });
  expect(await valuesOf(bytes, "Sales!H1")).toEqual([4]);
});

test("a sheet whose name looks like a cell is quoted", async () => {
  const { bytes } = await writeCells(workbook({ Q1: [1] }), { A2: { formula: "=Q1!A1" } });
  expect(await cellsOf(bytes, "A2")).toEqual({ "'Q1'!A2": { value: 1, formula: "='Q1'!A1" } });
});

test("a boolean that was stored as a number is calculated again", async () => {
  const { bytes } = await writeCells(workbook({ S: [1, ["A1>0", 1]] }), { A1: 0 });
  expect(await valuesOf(bytes)).toEqual([0, false]);
});

test.each([
  ['A2<"z"', "?"],
  ['IFERROR(LOWER(A1)<"z",0)', "?"],
  ['SUM((A1:A2<"z")*1)', "?"],
  ['"a_"<"ab"', "?"],
  ['COUNTIF(A1:A2,"<"&"z")', "?"],
  ['MATCH("f",A1:A2)', "?"],
  ["MATCH(2,A3:A4,-1)", "?"],
  ['COUNTIF(A1:A4,IF(A3,"<>x","x"))', "?"],
  ['COUNTIF(A3:A4,">10%")', "?"],
  ['IFERROR(HOUR("10:30"),0)', "?"],
  ['IFERROR(DATEVALUE("March 5, 2026"),0)', "?"],
  ['SUMPRODUCT(--(A:A=""))', "?"],
  ["SUMPRODUCT(--(A:A=9))", 1],
  ['1E21&""', "?"],
  ['COUNTIF(A3:A6,"<"&">x")', 4],
  ['DATEDIF(DATE(2024,2,29),DATE(2026,3,5),"yd")', "?"],
  ["QUOTIENT(0.3,0.1)", "?"],
  ["QUOTIENT(A4+1,1+1)", 5],
  ['TEXT("12","0000")', "0012"],
  ['TEXT("n/a","0000")', "n/a"],
  ['UPPER("straße")', "STRAßE"],
  ["YEAR(DATE(26,1,1))", 1926],
  ['"apple"<"Pear"', true],
  ["LEN(A2)<A4", true],
  ['VLOOKUP("École",A1:A4,1,0)>A3', true],
  ['COUNTIF(A1:A4,">"&A3)', 1],
])("text is treated as in Excel, or not at all: %s", async (formula, result) => {
  const { bytes } = await writeCells(workbook({ S: [0, ['LOWER(A1)&""'], 1, 9] }), {
    A1: "École",
    B1: { formula },
  });
  expect(await valuesOf(bytes, "B1")).toEqual([result]);
});

test("a date is set in the workbook's own calendar", async () => {
  const { bytes } = await writeCells(fixture("date1904-true"), { D9: "2026-03-25" });
  expect(await valuesOf(bytes, "D9")).toEqual(["2026-03-25"]);
});

test("the cells that shared a formula keep it when its first is changed, and the list of formulas goes", async () => {
  const shared = workbook({
    In: [1, 2, 3],
    S: [
      '<f t="shared" ref="A1:A3" si="0">In!A1*2</f><v>2</v>',
      '<f t="shared" si="0"/><v>4</v>',
      '<f t="shared" si="0"/><v>6</v>',
    ],
  });
  const chained = withPart(
    withPart(
      withPart(shared, "xl/calcChain.xml", () => "<calcChain/>"),
      "[Content_Types].xml",
      (xml) => xml.replace("</Types>", '<Override PartName="/xl/calcChain.xml"/>$&'),
    ),
    "xl/_rels/workbook.xml.rels",
    (xml) => xml.replace("</Relationships>", '<Relationship Target="calcChain.xml"/>$&'),
  );
  const { bytes, notes } = await writeCells(chained, { "S!A1": 0, "In!A3": 10 });
  expect(await valuesOf(bytes, "S")).toEqual([0, 4, 20]);
  expect(part(bytes, "xl/worksheets/sheet2.xml")).not.toContain("shared");
  expect(notes[0]).toBe("A value replaced the formula in S!A1.");
  expect(
    Object.entries(unzipSync(bytes))
      .map(([path, xml]) => path + strFromU8(xml))
      .join(),
  ).not.toContain("calcChain");
});

test.each([
  [{ "Nope!A1": 1 }, /names no cells.*"Q1 report", "Sales"/],
  [{ "Sales!G1": {} }, /nothing to set/],
  [{ Sales: 1 }, /is a sheet/],
  [{ "Sales!G1": "=1+1" }, /Give \{ formula: "=1\+1" \}/],
  [{ "Sales!G1": [1, 2] }, /takes one number/],
  [{ "Sales!G1": { value: 1, bold: true } }, /has "bold"/],
  [{ "Sales!G1": { formula: "=SUM(1;2)" } }, /; is out of place/],
  [{ "Sales!G1": { formula: "=SUM(1" } }, /ends too soon/],
  [{ "Sales!G1": { formula: "=ROUND(1)" } }, /wrong number of arguments/],
  [{ "Sales!G1": { formula: "=Sale!A1" } }, /the sheet Sale, which is not there/],
  [{ "Sales!G1": { formula: "=SUM(Sales[Cost])" } }, /Sales\[Cost\], which is not there/],
  [{ "Sales!G1": { formula: "=UNIQUE(B2:B4)" } }, /would spill/],
  [{ "Sales!G1": { formula: "=C2:C4*2" } }, /would spill/],
  [{ "Sales!G1": { formula: "=COUNTIF(MONTH(A2:A4),3)" } }, /takes only cells/],
  [{ "Sales!G1": { formula: `="${"x".repeat(256)}"` } }, /over 255 characters/],
  [{ "Sales!G1": { formula: "='[old.xlsx]Sales'!A1" } }, /another file/],
  [{ "Sales!G1": { formula: "=#ERROR!" } }, /does not know/],
  [{ "Sales!B1": "Thing" }, /header or the total row of the Excel table Sales/],
  [{ "Q1 report!B1": 1 }, /merged cells A1:B1/],
  [{ "Q1 report!D4": 1 }, /array formula in D3:D4/],
])("%j is refused", (changes, message) =>
  expect(writeCells(shop, changes)).rejects.toThrow(message),
);

test("only an .xlsx is changed", async () => {
  for (const kind of ["ods", "xls"]) {
    const bytes = new Uint8Array(readFileSync(`e2e/fixtures/tables/kinds.${kind}`));
    await expect(writeCells(bytes, { A1: 1 })).rejects.toThrow("changes .xlsx and .xlsm");
  }
});

describe("no stale result is left", () => {
  test.each([
    ["FOO(In!A1)", "uses FOO"],
    ["IFERROR(FOO(In!A1),0)", "uses FOO"],
    ['INDIRECT("In!A1")', "uses INDIRECT"],
    ["[1]Other!A1+In!A1", "another file"],
    ["In!A1 In!A1:A2", "could not be read"],
    ["In!A1+Out!A1", "circular"],
    ["In!A1*7", "differs from the one calculated here"],
  ])("after %s, nor in what reads it through a name", async (formula, cause) => {
    const before = workbook(
      {
        In: [1],
        Mid: [[formula, 5]],
        Out: [
          ["Middle+1", 6],
          ["In!A1*2", 2],
          ["FOO(1)", 9],
        ],
      },
      { Middle: "Mid!$A$1" },
    );
    const written = await writeCells(before, { "In!A1": 2 });
    expect(notesOf(written)).toMatch(new RegExp(`2 formulas.*could not be calculated.*${cause}`));
    expect(await valuesOf(written.bytes)).toEqual([2, "?", "?", 4, 9]);
    expect(part(written.bytes, BOOK)).toContain('fullCalcOnLoad="1"');
    const again = await writeCells(written.bytes, { "In!A1": 3 });
    expect(await valuesOf(again.bytes)).toEqual([3, "?", "?", 6, 9]);
    expect(notesOf(await readTable(again.bytes, "a.xlsx", { sheet: "Out" }))).toContain(cause);
  });

  test("in the cells of an array formula or a what-if table", async () => {
    const { bytes } = await writeCells(shop, { "Sales!C2": 10 });
    expect(await valuesOf(bytes, "Q1 report!D3:D4")).toEqual(["?", "?"]);
    expect(await valuesOf(bytes, "Q1 report!B5")).toEqual([35]);
    const whatIf = workbook({ S: [1, '<f t="dataTable" ref="A2:A3" r1="A1"/><v>5</v>', 6] });
    expect(await valuesOf((await writeCells(whatIf, { A1: 2 })).bytes)).toEqual([2, "?", "?"]);
  });

  test("in a chart", async () => {
    const { bytes } = await writeCells(shop, { Tax: { formula: "=FOO()" }, "Q1 report!A3": "R&D" });
    expect(part(bytes, "xl/charts/chart1.xml").match(/<c:v>.*?</g)).toEqual([
      "<c:v>R&amp;D<",
      "<c:v>cake<",
    ]);
  });

  test("through a span of sheets, a short range to add, or a subtotal", async () => {
    const before = workbook({
      Jan: [1, 2, ["SUBTOTAL(9,A1:A2)", 3], 4, ["SUBTOTAL(9,A1:A4)", 7]],
      Feb: [1, 1, 1, 1],
      Sum: [
        ["SUM(Jan:Feb!A4)", 5],
        ["SUMIF(Feb!A1:A4,1,Jan!A1)", 10],
      ],
    });
    const { bytes } = await writeCells(before, { "Jan!A4": 40 });
    expect([await valuesOf(bytes, "Jan!A5"), await valuesOf(bytes, "Sum")]).toEqual([
      [43],
      [41, 46],
    ]);
  });
});

test("a long chain is calculated from its far end", async () => {
  const chain = Array.from({ length: 3000 }, (_, r) => (r < 2999 ? [`ROUND(A${r + 2}+1,2)`] : 1));
  expect(await valuesOf(workbook({ S: chain }), "A1")).toEqual([3000]);
});

test("what a library left uncalculated or outdated is calculated as it is read", async () => {
  const sheet = utils.aoa_to_sheet([
    ["n", "double", "label"],
    [2, { t: "n", f: "A2*2", v: 4 }, { t: "s", f: '"n"&A2' }],
    [5, { t: "n", f: "A3*2", v: 4 }, { f: '"n"&A3' }],
  ]);
  const bytes = new Uint8Array(write(utils.book_new(sheet, "S"), { type: "array" }));
  const table = await readTable(bytes, "a.xlsx");
  expect(rowsOf(table)).toEqual([
    { n: 2, double: 4, label: "n2" },
    { n: 5, double: 10, label: "n5" },
  ]);
  expect(notesOf(table)).toContain(
    "Calculated 3 formulas with no stored result, or an outdated one.",
  );
});

test("XlsxWriter's 0 is no result, also beside results that it was given", async () => {
  const bytes = withPart(workbook({ S: [2, ["A1*2", 4], ["A1*3", 0]] }), BOOK, (xml) =>
    xml.replace("</workbook>", '<calcPr calcId="124519" fullCalcOnLoad="1"/>$&'),
  );
  expect(await valuesOf(bytes)).toEqual([2, 4, 6]);
});

test("a number or another formula that interrupts a column is named", async () => {
  const before = workbook({ In: [1], S: [0, 0, 0, 0, 0, 0, 0, 0] });
  const { bytes } = await writeCells(before, {
    "S!A1": "n",
    "S!B1": "double",
    "S!B2:B8": { formula: "=A2*2" },
    "S!B3": 7,
    "S!B6": { formula: "=A5*2" },
  });
  expect(notesOf(await readTable(bytes, "a.xlsx", { sheet: "S" }))).toMatch(
    /typed among formulas in "B3"\.\nA formula differs.* in "B6"\./,
  );
});
