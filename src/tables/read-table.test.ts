import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { profile } from "./profile";
import { readTable, rowsOf } from "./read-table";
import { shower } from "./show";
import { noteToText } from "./table";

const read = (text, options, path = "a.csv") =>
  readTable(new TextEncoder().encode(text), path, options);
const rows = async (...args) => rowsOf(await read(...args));
const notes = async (...args) => (await read(...args)).notes.map(noteToText).join("\n");
/** A table whose column `v` holds the cells. */
const withColumn = (cells) => `k,v\n${cells.map((cell) => `x,"${cell}"`).join("\n")}`;
const column = async (cells, options) => (await rows(withColumn(cells), options)).map(({ v }) => v);

describe("layout", () => {
  const CLEAN = [
    { id: "007", name: "Ann, Jr", sum: 1234.5 },
    { id: "012", name: "Bob", sum: null },
  ];
  const BODY = '007,"Ann, Jr",1234.5\n012,Bob,\n';

  test.each([
    `\uFEFFsep=;\r\nid;name;sum\r\n007;Ann, Jr;1.234,50\r\n012;Bob;`,
    `Sales, by person\n\nid,name,sum\n${BODY}`,
    `Sales,,\nExported:,today,\n,,\nid,name,sum\n${BODY},,\n`,
    `id , name , sum\r007, "Ann, Jr" , "1,234.50"\r\n\n012, Bob, \n`,
    `id,name,sum,\n${BODY}\nSource: the till\n`,
    `id\tname\tsum\n007\tAnn, Jr\t1 234,5\nid\tname\tsum\n012\tBob\tN/A`,
    `,id,name,sum\n,007,"Ann, Jr",$1234.50\n,012,Bob,`,
    `Account,Giro\nFrom,March\nBalance,12.50\nCredits,1.00\n\nid,name,sum\n${BODY}`,
    `What,Amount,\nCredits,1.00,\nDebits,2.00,\n,,\nid,name,sum\n${BODY}`,
    `id,name,sum\n="007","Ann, Jr",1234.5\n"=""012""",Bob,#NV`,
  ])("%j reads as the clean file", async (text) => {
    expect(await rows(text)).toEqual(CLEAN);
  });

  test("blank, repeated and dangerous names lose no column", async () => {
    const [row] = await rows("a,,a,a_2,__proto__\nv,w,x,y,z");
    expect(JSON.stringify(row)).toBe(
      '{"a":"v","column_2":"w","a_3":"x","a_2":"y","__proto__":"z"}',
    );
    expect(await rows(",a\n0,x")).toEqual([{ column_1: 0, a: "x" }]);
    expect(await rows("a,,\nx,1,2\ny,3,4")).toHaveLength(2);
  });

  test("a header that lacks names is not taken for a title", async () => {
    expect(await rows("name,\nAnn,Paris\nBob,Rome")).toHaveLength(2);
    expect(await rows("a,b,,,\nq,r,s,t,u\nv,w,x,y,z")).toHaveLength(2);
    await expect(read("name,city\nAnn,Paris,x\nBob,Rome,y")).rejects.toThrow("line 2");
    expect((await rows("Sales, Q1\n\nname,sum\nAnn,1\nBob,2"))[0]).toEqual({ name: "Ann", sum: 1 });
  });

  test("a row of groups is passed over, and so is a row of units", async () => {
    expect(await rows("Who,,Money,\na,b,c,d\nx,y,1,2\nx,y,3,4")).toHaveLength(2);
    for (const units of [",m,°C", "name,kg,m/s²", "-,[bar],(1000 t)", ",furlongs,", "Unit,m,m"]) {
      const text = `a,b,c\n${units}\nx,10,4.5\ny,9,5.5`;
      expect((await rows(text)).map(({ b }) => b)).toEqual([10, 9]);
      expect(await notes(text)).toContain("Left out the row of units in line 2");
      expect(await rows(text, { ragged: true })).toHaveLength(3);
    }
    for (const word of ["absent", "A", "(none)"]) {
      expect(await rows(`a,b\nAnn,${word}\nBob,1\nCy,2`)).toHaveLength(3);
    }
  });

  test.each([
    [
      "# Report for X,,,\n# Monday,,,\n# from a site,,,\nday,n,1.4,1.40\n30/01/2026,5,2,3",
      "day",
      1,
    ],
    ["# made today\n# by a, b\nname,city\nAnn,Rome", "name", 1],
    ["# made today\n#id,n\n1,5\n2,6", "#id", 2],
    ["#,name\n1,Ann\n2,Bob", "#", 2],
    ["2026-03-01,Tea,shop\n2026-03-02,Bus,travel", "column_1", 2],
    ["5.1,3.5,4.4,setosa\n4.9,3.0,1.4,setosa", "column_1", 2],
    ["Region,2024,2025\nNorth,1,2", "Region", 1],
    ["Product,101,205,150\nA,1,2,3", "Product", 1],
    ["name,maths,art\nAnn,A,B\nBob,70,80\nCy,60,75", "name", 3],
    ["t,speed,torque,cells\ns,1/min,Nm,10^9/L\n0,1,2,3\n1,4,5,6", "t", 2],
    ["size,10,20,30\nsmall,1,2,3", "size", 1],
    ["name,n\nAnn Lee,5\nBo Ek,7\n\nCy Fox,", "name", 3],
    ["name,n\nAnn Lee,5\nBo Ek,7\n\nAll figures are provisional.,", "name", 2],
    ["name,n\nAnn Lee,5\nBo Ek,7\n* estimated,", "name", 2],
  ])("%j begins with the column %j, and has %d rows", async (text, name, rowCount) => {
    expect(await read(text)).toMatchObject({ rowCount, columns: { 0: { name } } });
  });

  test("a statement with no header loses no row, and a stray row can be left out", async () => {
    expect(await rows("03/25/2026,-12.50,Shop\n03/26/2026,100.00,Pay")).toHaveLength(2);
    expect(await rows("Region,25.03.26,26.03.26\nNorth,1,2")).toHaveLength(1);
    await expect(read("a,b\n1,2\n\nBalance,,3,EUR")).rejects.toThrow('{"skipRows":[4]}');
  });

  test("raw cells are unchanged, and parts share their column's type", async () => {
    expect(await rows('a,b,c\n 1.50,"x\r\ny",\n', { raw: true })).toEqual([
      { a: " 1.50", b: "x\r\ny", c: "" },
    ]);
    expect(await rows("a,b\n1,1\n2,2\nx,3", { columns: ["a"], offset: 1, limit: 1 })).toEqual([
      { a: "2" },
    ]);
  });

  test("any delimiter, line ending, title and quoting give the same rows", async () => {
    const record = fc.record({
      name: fc.stringMatching(/^x[a-z ,;"\n|]{0,8}x$/),
      cents: fc.integer({ min: -1e9, max: 1e9 }),
      day: fc.date({ min: new Date(0), max: new Date(2e12), noInvalidDate: true }),
    });
    const style = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      ending: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
      title: fc.constantFrom([], ["Report"], ["Report, March", ""]),
      locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"),
      month: fc.constantFrom("short", "long"),
    });
    const property = fc.asyncProperty(
      fc.array(record, { minLength: 2 }),
      style,
      async (records, style) => {
        const lines = records.map(({ name, cents, day }) =>
          [
            name.replaceAll('"', '""'),
            (cents / 100).toLocaleString(style.locale, { minimumFractionDigits: 2 }),
            day.toLocaleDateString("en-US", {
              day: "numeric",
              month: style.month,
              year: "numeric",
              timeZone: "UTC",
            }),
          ].map((cell) => `"${cell}"`),
        );
        const table = [["name", "sum", "day"], ...lines].map((line) => line.join(style.delimiter));
        expect(await rows([...style.title, ...table].join(style.ending))).toEqual(
          records.map(({ name, cents, day }) => ({
            name,
            sum: cents / 100,
            day: day.toISOString().slice(0, 10),
          })),
        );
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe("types", () => {
  // biome-ignore format: a table
  test.each([
    [["1,234", "1,234,567"], [1234, 1234567]],
    [["1,234", "0,5"], [1.234, 0.5]],
    [["1.125", "2.250"], [1.125, 2.25]],
    [["(12)", "−3", "4-", "+5", "1e3", "１２"], [-12, -3, -4, 5, 1000, 12]],
    [["7.7%", "n/a"], [0.077, null]],
    [[" $  1,234.50 ", " $-   ", "$ (2.00)"], [1234.5, 0, -2]],
    [["1 234,50 kr", "-12,00 kr", "#VÆRDI!"], [1234.5, -12, null]],
    [["3 févr. 2026", "03. Mrz 26", "25 de marzo de 2026"], ["2026-02-03", "2026-03-03", "2026-03-25"]],
    [["2026. 3. 25.", "25.03.2026."], ["2026-03-25", "2026-03-25"]],
    [["TRUE", "false"], [true, false]],
    [["03/04/2026", "25/12/26"], ["2026-04-03", "2026-12-25"]],
    [["3/4/2026", "12/25/2026 1:05 PM"], ["2026-03-04", "2026-12-25T13:05:00"]],
    [["03.04.2026", "Wed, 25th March 2026", "25-Mar-99"], ["2026-04-03", "2026-03-25", "1999-03-25"]],
    [["2026-03-29 02:30+0100", "2026/3/5"], ["2026-03-29T02:30:00+01:00", "2026-03-05"]],
    [["2026-03-25 00:00:00"], ["2026-03-25"]],
  ])("%j is %j", async (cells, values) => expect(await column(cells)).toEqual(values));

  // biome-ignore format: a table
  test.each([
    ["00123", "5"], ["1234567890123456789", "5"], ["+4915112345678", "5"], ["12E3", "1e999"],
    ["1.2.10", "1.2.11"], ["2026-02-30", "2026-02-01"], ["13/01/2026", "01/13/2026"],
    ["$5", "€5"], ["NA", "FR"], ["1.200", "950"], ["1,5", "2.5"], ["192.168.1.1", "10.0.0.1"],
  ])("%j and %j stay text", async (...cells) => expect(await column(cells)).toEqual(cells));

  // biome-ignore format: a table
  test.each([
    ["03/04/2026", { dateOrder: "mdy" }, "2026-03-04"],
    ["1,234", { decimal: "," }, 1.234],
    ["1,234", { decimal: "." }, 1234],
  ])("%j is kept and explained until %j", async (cell, options, value) => {
    expect(await column([cell])).toEqual([cell]);
    expect(await notes(withColumn([cell]))).toContain(JSON.stringify(options));
    expect(await column([cell], options)).toEqual([value]);
  });

  // biome-ignore format: a table
  test.each([
    [["1.1", "1.10", "1.9"], "would be the same"],
    [["2", "2.0"], "would be the same"],
    [["1E5", "2E3"], "may be a code"],
    [["20-11-33", "30-10-45"], "may be a code"],
    [["4.00 DR", "900.00 CR"], 'end in "DR", "CR"'],
    [["1", "0.12345678901234567890123"], "more digits than a number holds"],
    [["1", "$123,456,789,012,345,678.01"], "kept as text"],
    [["1", "1e-400"], "more digits than a number holds"],
  ])("%j would lose something, and stay text", async (cells, note) => {
    expect(await column(cells)).toEqual(cells);
    expect(await notes(withColumn(cells))).toContain(note);
  });

  test("what loses nothing is a number, and a time keeps its fraction", async () => {
    expect(await column(["0", "0.0", "-0.0", "1.50"])).toEqual([0, 0, -0, 1.5]);
    expect(await column(["0.30000000000000004", "1.000000000000000056e-01"])).toEqual([
      0.1 + 0.2,
      0.1,
    ]);
    expect(await column(["46106.500002894"], { types: { v: "date" } })).toEqual([
      "2026-03-25T12:00:00.250",
    ]);
    expect(await rows("date\n25-03-26")).toEqual([{ date: "2026-03-25" }]);
  });

  test("different digits never become one number", async () => {
    const cell = fc.stringMatching(/^[12][01]{0,17}(\.[01]{1,3})?(e[01])?$/);
    const property = fc.asyncProperty(fc.uniqueArray(cell, { minLength: 2 }), async (cells) => {
      expect(new Set(await column(cells)).size).toBe(cells.length);
    });
    await fc.assert(property, { seed: 7, numRuns: 500 });
  });

  test.each([
    ["shipped", true],
    ["Lieferung", true],
    ["salary", false],
  ])("46106 under %j may be a date: %s", async (name, mayBe) =>
    expect((await notes(`item,${name}\nA,46106\nB,46107`)).includes("may be dates")).toBe(mayBe),
  );

  test("a year that may lead, and an id that was rounded, are pointed out", async () => {
    expect(await notes(withColumn(["26/03/25", "26/03/28"]))).toContain('{"dateOrder":"ymd"}');
    expect(await notes(withColumn(["1.23457E+18"]))).toContain("may be an id");
  });

  test("other columns show the decimal mark, and an odd cell is named", async () => {
    expect(await rows("a;b\n1.234;0,5")).toEqual([{ a: 1234, b: 0.5 }]);
    expect(await rows("a;b\n1.234;5")).toEqual([{ a: "1.234", b: 5 }]);
    expect(await notes("a,b\n1,about 5\n2,6\n3,7")).toContain('"about 5" in line 2');
    expect(await column(["46106", "20260325"], { types: { v: "date" } })).toEqual([
      "2026-03-25",
      "2026-03-25",
    ]);
  });
});

test("JSON keeps its types, its nesting and its long ids", async () => {
  const line = '{"id":1234567890123456789,"zip":"12345","n":1,"tags":["a"]}';
  const expected = [
    { id: "1234567890123456789", zip: "12345", n: 1, tags: ["a"] },
    { id: null, zip: null, n: null, tags: null },
  ];
  expect(await rows(`${line}\r\n\n{"n":NaN}`, {}, "a.jsonl")).toEqual(expected);
  expect(await rows(`[${line},{}]`, {}, "a.jsonl")).toEqual(expected);
  expect(await rows(`{"count":2,"data":[${line},{}]}`, {}, "a.json")).toEqual(expected);
});

describe("bad input", () => {
  test.each([
    ['a,b\n"x\ny",1\n1,2,3', {}, "a.csv", "3 cells in line 4"],
    ["a,b,c\n1,2,3\n1,2", {}, "a.csv", "2 cells in line 3"],
    ["price\n1,5\n2,5", {}, "a.csv", "One column"],
    ['a,b\r\n1,2\r\n3,"x\r\n4,5', {}, "a.csv", "line 3 is never closed"],
    ['{"a":1}\n\n{"a":', {}, "a.jsonl", "line 3"],
    ["[1]", {}, "a.json", "item 1"],
    ["a\nx", { types: { a: "number" } }, "a.csv", '"x" in line 2 is not a number'],
    ["a\nx", { columns: ["b"] }, "a.csv", 'no column "b"'],
    ["a\nx", { decimal: "comma" }, "a.csv", 'decimal must be "." or ","'],
    ["a\nx", { encoding: "ansi" }, "a.csv", 'no encoding "ansi"'],
    ["a\0,\0b\0", {}, "a.csv", "utf-16le"],
  ])("%j with %j is refused", (text, options, path, message) =>
    expect(read(text, options, path)).rejects.toThrow(message),
  );

  test("uneven rows and another encoding can be asked for", async () => {
    expect(await rows("a,b\n1\n2,3,4", { ragged: true })).toEqual([
      { a: 1, b: null, column_3: null },
      { a: 2, b: 3, column_3: 4 },
    ]);
    const bytes = Uint8Array.of(0x61, 10, 0xe9);
    await expect(readTable(bytes, "a.csv")).rejects.toThrow(/not valid UTF-8.*windows-1252/);
    expect(rowsOf(await readTable(bytes, "a.csv", { encoding: "windows-1252" }))).toEqual([
      { a: "é" },
    ]);
  });

  test("UTF-16 is read by its mark, and a PDF or a database is called that", async () => {
    const little = Buffer.from("\uFEFFKeyword\tClicks\r\nthé\t5\r\n", "utf16le");
    for (const bytes of [little, Buffer.from(little).swap16()]) {
      expect(rowsOf(await readTable(bytes, "a.csv"))).toEqual([{ Keyword: "thé", Clicks: 5 }]);
    }
    await expect(read("%PDF-1.7\n")).rejects.toThrow(
      /^a.csv: It is a PDF, which cannot be read as a table.$/,
    );
    await expect(read("\x1F", {}, "a.parquet")).rejects.toThrow("a Parquet file that is damaged");
  });

  test("any text gives a whole table or a Failure", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1,;.\t"\n\r /-[]{}:'), maxLength: 60 });
    const property = fc.asyncProperty(
      text,
      fc.constantFrom("a.csv", "a.json", "a.jsonl"),
      async (text, path) => {
        const table = await read(text, {}, path).catch(
          (error) => void expect(error.name).toBe("Failure"),
        );
        for (const { values } of table?.columns ?? []) expect(values).toHaveLength(table.rowCount);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

test("a profile stays short, however wide the table", async () => {
  const line = (cell) => Array.from({ length: 500 }, (_, index) => cell(index)).join();
  const table = await read(`${line((index) => `c${index}`)}\n${line(() => "03/04/2026")}`);
  const text = profile(table, "a.csv", {}, { maxLength: 2000, hasModule: true });
  expect(text.length).toBeLessThanOrEqual(2000);
  expect(text).toMatch(/500 columns.*more.*dateOrder.*readTable\("a.csv"\)/s);
});

test("sorting follows the type, and puts empty cells last", async () => {
  const show = shower(await read("n,t\n10,b10\n,b9\n-2,\n9,A"));
  const order = (column, descending) =>
    show({ rows: [0, 9], columns: [0, 2], sort: { column, descending } }).map(
      ({ number }) => number,
    );
  expect([order(0, false), order(0, true), order(1, false)]).toEqual([
    [3, 4, 1, 2],
    [1, 4, 3, 2],
    [4, 2, 1, 3],
  ]);
});
