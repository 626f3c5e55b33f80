import type { Grid } from "./grid";
import { checkWriteOptions, isRecord, isSheetName, type ReadOptions } from "./options";
import { listed, quoted, type Written } from "./table";
import { aboutLosses, isUnchanged, readOriginal, respelled, styleOf } from "./write-back";
import { writeCsv } from "./write-csv";
import { refuse, toGrid } from "./write-grid";

/** What the rows do not tell. */
export interface Setting {
  /** The file that is there now. */
  existing?: Uint8Array;
  /** The options that it was read with, if it was. */
  readWith?: ReadOptions;
  /** The column names of the tables that were read, the latest last. */
  headers?: string[][];
}

/** `rows` is a list of rows, or for a workbook an object of such lists by sheet. */
export async function writeTable(
  path: string,
  rows: unknown,
  given?: unknown,
  { existing, readWith, headers }: Setting = {},
): Promise<Written> {
  const { columns, sheet, ...style } = checkWriteOptions(given);
  const format = /\.(csv|tsv|xlsx)$/i.exec(path)?.[1]?.toLowerCase();
  if (!format) throw refuse(`writeTable writes .csv, .tsv and .xlsx files, not ${quoted(path)}.`);
  const unused = format === "xlsx" ? Object.keys(style)[0] : sheet && "sheet";
  if (unused) throw refuse(`A .${format} file has no use for the option ${unused}.`);

  const lists =
    format === "xlsx" && isRecord(rows) ? Object.entries(rows) : [[sheet, rows] as const];
  const sheets = lists.map(([name, rows]) => ({ name, grid: toGrid(rows, columns, headers) }));
  checkNames(sheets.map(({ name = "Sheet1" }) => name));
  const [{ name, grid }] = sheets as [{ name?: string; grid: Grid }];

  const isRestyled = Object.keys(style).length > 0;
  const original =
    existing && readWith && sheets.length === 1
      ? await readOriginal(existing, path, { ...readWith, sheet: name ?? readWith.sheet })
      : undefined;
  if (original && !isRestyled && isUnchanged(grid, original)) {
    return {
      bytes: original.bytes,
      notes: ["It already holds these rows, and was left as it is."],
    };
  }

  const { bytes, notes } =
    format === "xlsx"
      ? await (await import("./write-xlsx")).writeXlsx(sheets, existing)
      : original && !isRestyled
        ? writeCsv(respelled(grid, original), styleOf(original))
        : writeCsv(grid, { delimiter: format === "tsv" ? "\t" : ",", ...style });
  return { bytes, notes: [...notes, ...(original ? aboutLosses(grid, original) : [])] };
}

function checkNames(names: string[]): void {
  const distinct = new Set(names.map((name) => name.toLowerCase()));
  if (names.length > 0 && distinct.size === names.length && names.every(isSheetName)) return;
  throw refuse(
    `Sheets need different names of 1 to 31 characters without [ ] : * ? / \\. These are [${listed(names)}].`,
  );
}
