import Papa from "papaparse";
import { Failure } from "../base/failure";
import { escapeFormula } from "./formulas";
import { isInexact } from "./numbers";
import { checkWriteOptions, isRecord, isSheetName, type WriteOptions } from "./options";
import { listed, quoted, textOf, type Value } from "./table";
import { writeXlsx } from "./write-xlsx";

/** `rows` is a list of rows, or for a workbook an object of such lists by sheet. */
export function writeTable(path: string, rows: unknown, given?: unknown): Uint8Array {
  const options = checkWriteOptions(given);
  const format = /\.(csv|tsv|xlsx)$/i.exec(path)?.[1]?.toLowerCase();
  if (!format) throw refuse(`writeTable writes .csv, .tsv and .xlsx files, not ${quoted(path)}.`);
  const misplaced = format === "xlsx" ? ["delimiter", "decimal", "bom"] : ["sheet"];
  const unused = misplaced.find((name) => name in options);
  if (unused) throw refuse(`A .${format} file has no use for the option ${unused}.`);
  if (format !== "xlsx") {
    return writeCsv(toGrid(rows, options), format === "tsv" ? "\t" : ",", options);
  }
  const sheets = isRecord(rows)
    ? Object.entries(rows)
    : [[options.sheet ?? "Sheet1", rows] as const];
  const names = sheets.map(([name]) => name);
  const distinct = new Set(names.map((name) => name.toLowerCase()));
  if (names.length === 0 || distinct.size < names.length || !names.every(isSheetName)) {
    throw refuse(
      `Sheets need different names of 1 to 31 characters without [ ] : * ? / \\. These are [${listed(names)}].`,
    );
  }
  return writeXlsx(sheets.map(([name, rows]) => ({ name, grid: toGrid(rows, options) })));
}

const refuse = (message: string) => new Failure("bad_table", message);

/** The header, and then the rows. */
function toGrid(rows: unknown, { columns }: WriteOptions): Value[][] {
  if (!Array.isArray(rows)) throw refuse('The rows must be a list, such as [{ name: "Ann" }].');
  const isRow = Array.isArray(rows[0]) ? Array.isArray : isRecord;
  const odd = rows.findIndex((row) => !isRow(row));
  if (odd >= 0) {
    throw refuse(
      `The rows must be all objects or all lists, but rows[${odd}] is ${JSON.stringify(rows[odd])?.slice(0, 60)}.`,
    );
  }
  if (Array.isArray(rows[0])) return columns ? [columns, ...rows] : rows;

  const keys = new Set<string>();
  for (const row of rows) for (const key of Object.keys(row)) keys.add(key);
  const absent = rows.length > 0 ? columns?.find((name) => !keys.has(name)) : undefined;
  if (absent !== undefined) {
    throw refuse(`No row has ${quoted(absent)}. The rows have ${listed([...keys])}.`);
  }
  if (rows.length > 0 && keys.size === 0) throw refuse("The rows have no properties to write.");
  const names = columns ?? [...keys];
  const cells = rows.map((row) =>
    names.map((name) => (Object.hasOwn(row, name) ? row[name] : null)),
  );
  return [names, ...cells];
}

function writeCsv(grid: Value[][], usual: string, options: WriteOptions): Uint8Array {
  const { delimiter = usual, decimal = ".", bom } = options;
  function toText(cell: Value): string {
    if (typeof cell !== "number") return escapeFormula(textOf(cell));
    // In full, so large a number would read back as an id.
    return (isInexact(String(cell)) ? cell.toExponential() : String(cell)).replace(".", decimal);
  }
  const text = Papa.unparse(
    grid.map((row) => row.map(toText)),
    // A spreadsheet may split on another delimiter, and so start a cell in the middle of this one.
    { delimiter, newline: "\n", quotes: (cell: string) => /[,;\t|]/.test(cell) },
  );
  return new TextEncoder().encode(`${bom ? "\uFEFF" : ""}${text}${text && "\n"}`);
}
