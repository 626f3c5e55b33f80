import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { Failure } from "../base/failure";
import { kindOfBytes, nameOfKind } from "../workspace/file-kinds";
import { typeColumns } from "./columns";
import { isDatabasePath, isWorkbookPath } from "./formats";
import { checkReadOptions, type ReadOptions, type Viewing } from "./options";
import { readCsv } from "./read-csv";
import { readJson } from "./read-json";
import { badTable, type Cells, type Column, type Note, type Table, TableFailure } from "./table";

export { rowsOf, type Table } from "./table";

const ENCODINGS = [
  { label: "Western European", options: { encoding: "windows-1252" } },
  { label: "UTF-16", options: { encoding: "utf-16le" } },
];

/**
 * Reads CSV, TSV, a workbook, JSON, JSON Lines, Parquet or SQLite, by the extension of `path`. `options` are checked here
 * against `ReadOptions`. The table is held by column: `rowsOf(table)` gives its rows as objects.
 * It blocks the thread, so call it in a worker. A bad file throws a `Failure` that names the place.
 */
export async function readTable(
  bytes: Uint8Array,
  path: string,
  options?: unknown,
  viewing?: Viewing,
): Promise<Table> {
  const checked = checkReadOptions(options);
  const notes: Note[] = [];
  try {
    const stored = await readStored(bytes, path, checked, notes, viewing);
    if (stored) return partOf(stored, checked);
    const cells = await readCells(bytes, path, { ...checked, ...viewing }, notes);
    const columns = typeColumns(cells, checked, notes).map((column) => withPlaces(column, cells));
    const table = { columns, rowCount: cells.rows.length, notes, sheets: cells.sheets };
    return partOf(table, checked);
  } catch (error) {
    if (!(error instanceof TableFailure)) throw error;
    throw new TableFailure({ ...error.note, text: `${path}: ${error.note.text}` });
  }
}

/** Nothing, unless the file is of a kind that stores its types. */
async function readStored(
  bytes: Uint8Array,
  path: string,
  options: ReadOptions,
  notes: Note[],
  { journals = [] }: Viewing = {},
): Promise<Table | undefined> {
  const kind = kindOfBytes(bytes);
  const goesByName = !kind && !options.format;
  if (kind === "parquet" || (goesByName && /\.parquet$/i.test(path)))
    return (await import("./read-parquet")).readParquet(bytes, options, notes);
  if (kind === "sqlite" || (goesByName && isDatabasePath(path)))
    return (await import("./read-database")).readDatabase(bytes, options, journals, notes);
  return undefined;
}

function withPlaces(column: Column, { names, sheetCellAt }: Cells): Column {
  if (!sheetCellAt) return column;
  const at = names.indexOf(column.name);
  return { ...column, sheetCellAt: (row) => sheetCellAt(row, at) };
}

/** Types are decided on whole columns first, so that all parts agree. */
export function partOf(table: Table, { offset = 0, limit = Infinity }: ReadOptions): Table {
  if (offset === 0 && limit >= table.rowCount) return table;
  return {
    ...table,
    rowCount: Math.max(0, Math.min(limit, table.rowCount - offset)),
    columns: table.columns.map((column) => ({
      name: column.name,
      type: column.type,
      stored: column.stored,
      values: column.values.slice(offset, offset + limit),
    })),
  };
}

export async function readCells(
  bytes: Uint8Array,
  path: string,
  options: ReadOptions & Viewing,
  notes: Note[],
): Promise<Cells> {
  const format = options.format ?? /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  const kind = kindOfBytes(bytes);
  const asWorkbook = async (file: Uint8Array | string) =>
    (await import("./read-workbook")).readWorkbook(file, options, notes);
  if (kind === "zip" || kind === "office") return asWorkbook(bytes);
  if (kind) throw badTable(`It is ${nameOfKind(kind)}, which cannot be read as a table.`);
  // What web sites export as .xls is often a page with a table, or plain text.
  if (format !== "xls" && isWorkbookPath(`.${format}`)) {
    throw badTable("It is damaged or not a workbook. Save it again as .xlsx.", {
      label: "Read it as CSV",
      options: { format: "csv" },
    });
  }
  const text = decode(bytes, options.encoding);
  if (format === "xls" && /^\s*</.test(text)) return asWorkbook(text);
  if (/^(json|jsonl|ndjson)$/.test(format))
    return readJson(text, format !== "json", options, notes);
  if (options.sheet !== undefined) throw badTable("It has no sheets. Leave out the option sheet.");
  return readCsv(text, format === "tsv" ? "\t" : ",", options, notes);
}

function decode(bytes: Uint8Array, given = "utf-8"): string {
  const encoding = getBOMEncoding(bytes) ?? given;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    if (error instanceof RangeError) {
      const known = '"utf-8", "windows-1252", "utf-16le" or "shift_jis"';
      throw new Failure("bad_option", `There is no encoding "${encoding}". Try ${known}.`);
    }
    const text = `Its bytes are not valid ${encoding.toUpperCase()}. Choose the encoding that it was saved in, or save it again as UTF-8.`;
    throw badTable(text, ...ENCODINGS);
  }
}
