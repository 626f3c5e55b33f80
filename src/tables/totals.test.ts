import fc from "fast-check";
import { expect, test } from "vitest";
import { readTable, rowsOf } from "./read-table";
import { noteToText } from "./table";

/** A space ends a line, and _ is a space. */
const read = (text, options, path = "a.csv") =>
  readTable(
    new TextEncoder().encode(text.replaceAll(" ", "\n").replaceAll("_", " ")),
    path,
    options,
  );
const last = async (...args) => (await read(...args)).columns.at(-1).values;
const notes = async (...args) => (await read(...args)).notes.map(noteToText).join("\n");

test.each([
  ...["Total", "TOTAL:", "Total_sales", "Grand_total", "Sub-total", "", "All", "Gesamtergebnis"],
  ...["Summe", "Total_général", "Totale", "Totaal", "Razem", "Итого", "Toplam", "合計", "总计"],
  ...[
    "합계",
    "المجموع",
    "कुल",
    "2026_Total",
    "Σ",
    "合　計",
    "ΣΥΝΟΛΟ",
    "Rechnungssumme",
    "Totaalbedrag",
    "NULL",
    "---",
  ],
])("a sum labelled %j is left out, and named", async (label) => {
  const text = `item,n A,10 B,20 ${label},30`;
  expect(await last(text)).toEqual([10, 20]);
  expect(await notes(text)).toMatch(/Left out 1 row.*line 4.*"totals":"keep"/);
  expect(await last(text, { totals: "keep" })).toEqual([10, 20, 30]);
});

// biome-ignore format: a table
test.each([
  ["first", "item,n Total,30 A,10 B,20", [10, 20]],
  ["sorted among the rest", "item,n A,10 Total,30 Z,20", [10, 20]],
  ["above a source", "item,n A,10 B,20 Total,30 Source:_own_survey,", [10, 20]],
  ["of one row", "item,n A,10 Total,10", [10]],
  ["between groups", "item,n A,10 B,20 North_Total,30 C,5 South_Total,5", [10, 20, 5]],
  ["above their groups", "item,n Total_N,30 A,10 B,20 Total_S,12 C,5 D,7", [10, 20, 5, 7]],
  ["on three levels", "g,n a,1 b,6 Sum,7 c,3 d,8 Sum,11 Total_N,18 e,5 f,4 Sum,9 Total_S,9 Total,27", [1, 6, 3, 8, 5, 4]],
  ["without labels", "g,item,n N,A,10 ,B,20 ,,30 S,C,5 ,D,6 ,,11 ,,41", [10, 20, 5, 6]],
  ["in a block at the end", "g,n N,10 S,1 N,20 S,4 N_total,30 S_total,5", [10, 1, 20, 4]],
  ["among the values of a column", "year,sex,n 2024,M,5 2024,F,6 2024,Total,11 2025,M,7 2025,F,8 2025,Total,15", [5, 6, 7, 8]],
  ["with an average", "item,n A,10 B,20 C,20 Total,50 Average,16.67", [10, 20, 20]],
  ["with an average that has no label", "item,n A,10 B,20 ,15", [10, 20]],
  ["above the header", "Total,,30 item,kind,n A,x,10 B,y,20", [10, 20]],
  ["of hours", "item,t A,1:45 B,2:30 Total,4:15", ["1:45", "2:30"]],
  ["that name only their group", "g,item,n N,A,10 N,B,20 N,,30 S,A,5 S,B,7 S,,12 ,,42", [10, 20, 5, 7]],
  ["that count their rows", "item,what,n A,tea,10 B,jam,20 ,2_items,30", [10, 20]],
  ["after a discount", "item,n A,10 B,20 Subtotal,30 Discount,5 Total,25", [10, 20, 5]],
  ["with an average for each group", "item,n A,10 B,20 N_average,15 C,5 D,7 S_average,6", [10, 20, 5, 7]],
  ["of an invoice", "item,n A,10 B,20 Subtotal,30 Tax,3 Total,33", [10, 20, 3]],
  ["beside a price", "item,price,n A,2.5,10 B,4.5,20 Total,3.83,30", [10, 20]],
  ["of rounded shares", "item,n A,33.3% B,33.3% C,33.3% Total,100%", [0.333, 0.333, 0.333]],
  ["in German figures", "item;n A;1.200,50 B;950,00 Summe;2.150,50", [1200.5, 950]],
  ["under dates", "day,n 2026-03-01,10 2026-03-02,20 Total,30", [10, 20]],
  ["under years", "year,n 2025,10 2026,20 ,30", [10, 20]],
  ["below a film named Total Recall", "film,n A,10 Total_Recall,7 B,20 Total,37", [10, 7, 20]],
])("totals are left out %s", async (_, text, values) => expect(await last(text)).toEqual(values));

// biome-ignore format: a table
test.each([
  ["a plain row that equals the sum", "item,n A,10 B,20 C,30"],
  ["a firm named Total", "firm,n Shell,50 BP,40 Total,35 Eni,20"],
  ["that firm in third place", "rank,firm,n 1,Shell,50 2,BP,40 3,Total,35"],
  ["a row that lacks its name", "item,n A,10 ,10 B,5 ,7"],
  ["a rating", "name,rating,n Ann,Good,4 Bob,Poor,2 Cy,Average,3"],
  ["a rating among others", "rating,n Poor,5 Fair,15 Average,10 Good,30 Excellent,2"],
  ["a survey's ratings", `rating,stars ${"Good,4 Poor,2 Average,3 ".repeat(9).trim()}`],
  ["a name with an everyday word", "item,n Print,100 Radio,300 Social_Media,200 Dim_sum,600 All_Blacks,1200"],
  ["a small chance under a name", "item,n Eggs,2 Milk,1 Colgate_Total,3 Sugar,1"],
  ["a reading that is missing", "temp,n 20.5,1 21.0,2 ,3 22.1,1"],
  ["what was measured", "what,n Total_births,10 Total_deaths,20 Total_moves,30"],
  ["a column of figures alone", "n 10 20 30"],
  ["a chance among many", "firm,n A,1 B,2 Total,3 A,5 B,6 Total,4 A,7 B,9 Total,2"],
])("%s stays", async (_, text) => expect(await last(text)).toHaveLength(text.split(" ").length - 1));

test("a total that does not add up stays, and is pointed out", async () => {
  const text = "item,n A,10 B,20 Total,45";
  expect(await last(text)).toEqual([10, 20, 45]);
  expect(await notes(text)).toMatch(/Kept line 4 \("Total"\).*"skipRows":\[4\]/);
});

test("a total does not spoil its column's type, also in JSON", async () => {
  const json = '[{"year":2025,"n":1},{"year":2026,"n":4},{"year":"Total","n":5}]';
  expect(rowsOf(await read(json, {}, "a.json"))).toEqual([
    { year: 2025, n: 1 },
    { year: 2026, n: 4 },
  ]);
});

test("any groups, with or without their totals, give the same rows", async () => {
  const groups = fc.array(fc.array(fc.integer({ min: 1, max: 99_999 }), { minLength: 1 }), {
    minLength: 2,
  });
  const property = fc.asyncProperty(
    groups,
    fc.boolean(),
    fc.boolean(),
    async (groups, hasSubtotals, hasGaps) => {
      const money = (cents) => (cents.reduce((sum, each) => sum + each) / 100).toFixed(2);
      const lines = groups.flatMap((cents, group) => [
        ...cents.map((each, row) => `g${group},r${row},${money([each])}`),
        ...(hasSubtotals ? [`g${group}_Total,,${money(cents)}`] : []),
        ...(hasGaps ? [",,"] : []),
      ]);
      const text = ["group,row,n", ...lines, `Grand_Total,,${money(groups.flat())}`].join(" ");
      expect(await last(text)).toEqual(groups.flat().map((cents) => cents / 100));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 200 });
});
