import { strToU8, zipSync } from "fflate";
// The public entry zips in workers of its own, and hangs where a page forbids them.
import generateParts from "../../node_modules/write-excel-file/modules/xlsx/generateXlsxFileContents.js";
import { Failure } from "../base/failure";
import { counted, textOf, type Value } from "./table";
import { EXACT_TYPES_MARK } from "./workbook";

const MAX = { rows: 1_048_576, columns: 16_384, length: 32_767 };
const MEASURED_ROWS = 200;
/** Excel has no zones, and miscounts the days before March 1900. */
const DATE = /^(?!1900|1[0-8]|0)\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?$/;
/** What XML cannot hold or would change, and text that looks like the escape for it. */
const NEEDS_ESCAPE = /(?![\t\n])[\p{Cc}\p{Cs}\uFDD0-\uFDEF\uFFFD-\uFFFF]|_(?=x[\da-f]{4})/giu;

/** The first row of each grid is its header. */
export function writeXlsx(sheets: { name: string; grid: Value[][] }[]): Uint8Array {
  const parts = generateParts(
    sheets.map(({ name, grid }) => {
      const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
      if (grid.length > MAX.rows || width > MAX.columns) {
        throw tooLarge(
          `A sheet holds ${counted(MAX.rows, "row")} and ${counted(MAX.columns, "column")}.`,
        );
      }
      const sample = grid.slice(0, MEASURED_ROWS);
      return {
        sheet: name,
        data: grid.map((row, index) =>
          row.map((value) =>
            index === 0
              ? { ...toCell(textOf(value), 1, false), fontWeight: "bold" }
              : toCell(value, index + 1),
          ),
        ),
        columns: Array.from({ length: width }, (_, column) => ({
          width: Math.min(60, 3 + Math.max(8, ...sample.map((row) => textOf(row[column]).length))),
        })),
        stickyRowsCount: 1,
      };
    }),
  );
  parts["xl/workbook.xml"] += EXACT_TYPES_MARK;
  const files = Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]);
  // With a fixed time, the same rows give the same bytes.
  return zipSync(Object.fromEntries(files), { mtime: new Date(2000, 0) });
}

const tooLarge = (limit: string) => new Failure("bad_table", `${limit} Write a .csv file instead.`);

/** Text is a string cell, which no spreadsheet runs. The Text format keeps it so when it is edited. */
function toCell(value: Value, row: number, mayBeDate = true): object | null {
  if (typeof value === "number" || typeof value === "boolean") return { value };
  const text = textOf(value);
  if (text === "") return null;
  if (text.length > MAX.length) {
    throw tooLarge(
      `A cell holds ${counted(MAX.length, "character")}, and one in row ${row} has more.`,
    );
  }
  const date = mayBeDate && DATE.test(text) ? new Date(text.length > 10 ? `${text}Z` : text) : null;
  if (date?.toJSON()?.startsWith(text)) {
    return { value: date, format: text.length > 10 ? "yyyy-mm-dd hh:mm:ss" : "yyyy-mm-dd" };
  }
  // The library looks text up in a plain object, where "constructor" is always found.
  const escaped = text.replace(
    text in {} ? /^./ : NEEDS_ESCAPE,
    (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
  );
  return { value: escaped, format: /^[=+\-@\d]/.test(text) ? "@" : undefined };
}
