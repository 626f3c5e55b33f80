import { Failure } from "../base/failure";
import { typeColumns } from "./columns";
import { checkReadOptions, type ReadOptions } from "./options";
import { readCsv } from "./read-csv";
import { readJson } from "./read-json";
import { readXlsx } from "./read-xlsx";
import { badTable, type Cells, type Note, type Table, TableFailure } from "./table";

export { rowsOf, type Table } from "./table";

const ENCODINGS = [
  { label: "Western European", options: { encoding: "windows-1252" } },
  { label: "UTF-16", options: { encoding: "utf-16le" } },
];

/**
 * Reads CSV, TSV, xlsx, JSON or JSON Lines, by the extension of `path`. `options` are checked here
 * against `ReadOptions`. The table is held by column: `rowsOf(table)` gives its rows as objects.
 * It blocks the thread, so call it in a worker. A bad file throws a `Failure` that names the place.
 */
export async function readTable(
  bytes: Uint8Array,
  path: string,
  options?: unknown,
): Promise<Table> {
  const checked = checkReadOptions(options);
  const notes: Note[] = [];
  try {
    const cells = await readCells(bytes, path, checked, notes);
    const columns = typeColumns(cells, checked, notes);
    const table = { columns, rowCount: cells.rows.length, notes, sheets: cells.sheets };
    return partOf(table, checked);
  } catch (error) {
    if (!(error instanceof TableFailure)) throw error;
    throw new TableFailure({ ...error.note, text: `${path}: ${error.note.text}` });
  }
}

/** Types are decided on whole columns first, so that all parts agree. */
export function partOf(table: Table, { offset = 0, limit = Infinity }: ReadOptions): Table {
  if (offset === 0 && limit >= table.rowCount) return table;
  return {
    ...table,
    rowCount: Math.max(0, Math.min(limit, table.rowCount - offset)),
    columns: table.columns.map((column) => ({
      ...column,
      values: column.values.slice(offset, offset + limit),
    })),
  };
}

function readCells(
  bytes: Uint8Array,
  path: string,
  options: ReadOptions,
  notes: Note[],
): Cells | Promise<Cells> {
  const format = options.format ?? /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
  if (format === "xlsx" || format === "xlsm") return readXlsx(bytes, options, notes);
  if (/^(xlsb?|ods|numbers|parquet|pdf)$/.test(format)) {
    throw badTable(`A .${format} file cannot be read. Save it as .xlsx or CSV.`);
  }
  const text = decode(bytes, options.encoding);
  if (/^(json|jsonl|ndjson)$/.test(format))
    return readJson(text, format !== "json", options, notes);
  if (options.sheet !== undefined) throw badTable("It has no sheets. Leave out the option sheet.");
  return readCsv(text, format === "tsv" ? "\t" : ",", options, notes);
}

function decode(bytes: Uint8Array, encoding = "utf-8"): string {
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
