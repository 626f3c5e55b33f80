import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { damaged, damagedText, holds, jsonEdits, patience } from "../../e2e/support/fuzz.js";
import { profile } from "./profile";
import { readTable } from "./read-table";
import { outlineOf, shower } from "./show";
import { writeTable } from "./write-table";

const FITS = {
  text: (value) => typeof value === "string",
  number: Number.isFinite,
  boolean: (value) => typeof value === "boolean",
  date: (value) => /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value)),
  json: () => true,
};

/** A named refusal, or a table whose cells have their column's type, and that can be shown. */
async function expectSound(bytes, path, options = {}) {
  const table = await readTable(bytes, path, options).catch((error) => {
    if (error.name !== "Failure") throw error;
  });
  if (!table) return;
  const { columns, rowCount } = table;
  expect(new Set(columns.map(({ name }) => name)).size).toBe(columns.length);
  for (const [column, { type, values }] of columns.entries()) {
    expect(values).toHaveLength(rowCount);
    expect(values.filter((value) => value !== null && !FITS[type](value))).toEqual([]);
    const sort = { column, descending: true };
    expect(shower(table)({ rows: [0, rowCount], columns: [0, 9], sort })).toHaveLength(rowCount);
  }
  outlineOf(table);
  profile(table, path, options, { maxLength: 2000, hasModule: true });
}

const readColumn = async (cells, options) => {
  const text = `k\tv\n${cells.map((cell) => `x\t${cell}`).join("\n")}`;
  const { columns, notes } = await readTable(strToU8(text), "a.tsv", options);
  return { ...columns[1], choices: notes.flatMap(({ choices = [] }) => choices) };
};
const some = (value) => fc.array(value, { minLength: 1, maxLength: 5 });

test("amounts as a country writes them are read exactly, or else kept as text", patience, () => {
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "pt-BR", "sv-SE");
  const style = fc.constantFrom(
    { maximumFractionDigits: 2 },
    { style: "currency", currency: "EUR" },
    { style: "currency", currency: "USD", currencySign: "accounting" },
  );
  const cents = fc.oneof(fc.integer(), fc.integer({ min: -200_000, max: 200_000 }));
  return holds(60, locale, style, some(cents), async (locale, style, cents) => {
    const amounts = cents.map((each) => each / 100);
    const cells = amounts.map(new Intl.NumberFormat(locale, style).format);
    const first = await readColumn(cells);
    // "1.329" can be either, so a note offers the other mark.
    const offered = first.choices.find(
      ({ options }) => options.decimal === (0.5).toLocaleString(locale)[1],
    );
    const { type, values } = offered ? await readColumn(cells, offered.options) : first;
    expect(values).toEqual(type === "text" ? cells : amounts);
  });
});

test("dates as a country writes them are read exactly, or else kept as text", patience, () => {
  const locale = fc.constantFrom("en-US", "en-GB", "de-DE", "fr-FR", "es-ES", "ja-JP", "nl-NL");
  const dateStyle = fc.constantFrom(undefined, "medium", "long", "full");
  const day = fc.integer({ min: -20_000, max: 40_000 }).map((days) => new Date(days * 86_400_000));
  return holds(60, locale, dateStyle, some(day), async (locale, dateStyle, days) => {
    const cells = days.map(new Intl.DateTimeFormat(locale, { dateStyle, timeZone: "UTC" }).format);
    const { type, values } = await readColumn(cells);
    expect(values).toEqual(
      type === "text" ? cells : days.map((each) => each.toISOString().slice(0, 10)),
    );
  });
});

test.each(["+99:00", "-01:60"])("a time in the zone %s is no date", async (zone) =>
  expect(await readColumn([`2026-05-03T13:05:00${zone}`])).toMatchObject({ type: "text" }),
);

const ROWS = [
  { id: 1, sum: "(1,234.50)", day: "2026-03-25", at: "3 May 2026 1:05 pm +02:00", ok: true },
  { id: 2, sum: "7.5", day: "2024-02-29", at: "2026-12-31T23:59:59.5-11:30", ok: false },
];
const CSV = strFromU8((await writeTable("a.csv", ROWS)).bytes);
const TOKENS = [..."09,.;:'\"-+%€e\t\r\n", "99", "1e999", "sep=", "NaN", "１"];

const options = fc.record(
  {
    header: fc.oneof(fc.boolean(), fc.nat(4)),
    skipRows: fc.array(fc.nat(4)),
    delimiter: fc.constantFrom(",", "'", " ", "\\", "]", "\ufeff", "\ud83d"),
    quote: fc.constantFrom("'", ""),
    decimal: fc.constantFrom(".", ","),
    dateOrder: fc.constantFrom("dmy", "ymd"),
    types: fc.dictionary(fc.constantFrom("id", "at"), fc.constantFrom("number", "date", "boolean")),
    ragged: fc.boolean(),
    raw: fc.boolean(),
    offset: fc.nat(3),
  },
  { requiredKeys: [] },
);
const anyOptions = fc.oneof(fc.constant({}), options);

test("a damaged CSV is refused or sound, whatever the options", patience, () => {
  const text = damagedText(fc.constant(CSV), TOKENS);
  return holds(120, text, anyOptions, (text, given) => expectSound(strToU8(text), "a.csv", given));
});

test("damaged JSON is refused or sound", patience, () => {
  const shape = fc.constantFrom(ROWS, { rows: ROWS }, ROWS.map(Object.values));
  const json = fc.tuple(shape, jsonEdits).map((each) => JSON.stringify(damaged(...each)));
  const text = fc.oneof(json, damagedText(json, TOKENS));
  const path = fc.constantFrom("a.json", "a.jsonl");
  return holds(80, text, path, (text, path) => expectSound(strToU8(text), path));
});

test("an uneven row is quoted, whatever its objects hold", () =>
  expect(readTable(strToU8('[["a","b"],[1,2],[{"toString":1},2,3]]'), "a.json")).rejects.toThrow(
    "3 cells in item 3",
  ));

const PARTS = unzipSync((await writeTable("a.xlsx", ROWS)).bytes);
const SHEET = "xl/worksheets/sheet1.xml";
const workbookWith = (path, xml) => zipSync({ ...PARTS, [path]: strToU8(xml) }, { level: 0 });

test("a damaged workbook is refused or sound", patience, () => {
  const values = ["", "0", "-1", "1e999", "99999999999", "A0", "ZZZZZZ2", "A99999999999", "d", "b"];
  const path = fc.oneof(fc.constant(SHEET), fc.constantFrom(...Object.keys(PARTS)));
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...values, "2026-99-99"));
  return holds(40, path, some(edit), (path, edits) => {
    // Each attribute's value and each element's text is at an odd place.
    const parts = strFromU8(PARTS[path])
      .split(/(?<==")([^"]*)|(?<=>)([^<]+)/)
      .filter(Boolean);
    for (const [at, value] of edits)
      parts[(2 * at + 1) % (parts.length - (parts.length % 2))] = value;
    return expectSound(workbookWith(path, parts.join("")), "a.xlsx");
  });
});
