// A bundle of its own, which a worker imports for its first table.

import { Failure } from "../../../base/failure";
import { locateCalculator } from "../../../tables/calc/engine-url";
import { loadTable } from "../../../tables/load-table";
import { checkReadOptions, isRecord } from "../../../tables/options";
import { partOf, readTable } from "../../../tables/read-table";
import { type SqlFile, sqlNames, stemOf } from "../../../tables/sql-names";
import type { Connection } from "../../../tables/sqlite/connection";
import type { Journals } from "../../../tables/sqlite/journals";
import { locateSqlite } from "../../../tables/sqlite/wasm";
import { counted, noteToText, type Table, textOf, type Written } from "../../../tables/table";
import { writeTable } from "../../../tables/write-table";
import { formatSize, MEGABYTE } from "../../../workspace/files";
import type { PartUrls } from "../protocol";
import type { TableHead } from "../system-calls";

export { readCellsOf } from "../../../tables/cells/read-cells";
export { writeCells } from "../../../tables/cells/write-cells";

const CELLS_PER_BATCH = 50_000;
const CHARACTERS_PER_BATCH = MEGABYTE / 2;
/** What QuickJS takes, as measured: for itself, an object, a property and a string. */
const COST = { engine: 8 * MEGABYTE, row: 72, cell: 10, text: 28 };
/** The rest is for the code that uses the rows. */
const USABLE_SHARE = 0.85;

export interface Delivery {
  head: Omit<TableHead, "path">;
  /** Each is the JSON of some rows, by column. */
  batches: Iterator<string, undefined>;
}

export function locateEngines(urls: PartUrls): void {
  locateCalculator(urls.calculator);
  locateSqlite(urls.sqlite);
}

/** Puts a file's rows in a database, which may have been closed by the time that they are read. */
export async function load(
  connection: () => Connection,
  { bytes, path, journals }: Omit<SqlFile, "name">,
  given: unknown,
) {
  if (given != null && !isRecord(given))
    throw new Error('The options must be an object, such as { table: "sales" }.');
  const { table: name = sqlNames([stemOf(path)])[0], ifExists, ...options } = given ?? {};
  if (typeof name !== "string") throw new Error("The option table must be a name.");
  if (ifExists !== undefined && ifExists !== "append" && ifExists !== "replace")
    throw new Error('The option ifExists must be "append" or "replace".');
  const table = await readTable(bytes, path, options, { journals });
  loadTable(connection(), name, table, { ifExists });
  const columns = table.columns.map((column) => column.name);
  return { table: name, rows: table.rowCount, columns, notes: table.notes.map(noteToText) };
}

/** Reads a file that may be asked for in many parts. It is parsed once for all of them. */
export function tableReader() {
  let last: { bytes: Uint8Array; key: string; table: Table } | undefined;

  return async (
    bytes: Uint8Array,
    path: string,
    given: unknown,
    memoryBytes: number,
    journals: Journals,
  ): Promise<Delivery> => {
    const { offset, limit, ...options } = checkReadOptions(given);
    const key = JSON.stringify([path, options]);
    const isKept = last?.bytes === bytes && last.key === key;
    const whole = (isKept && last?.table) || (await readTable(bytes, path, options, { journals }));
    last = limit === undefined ? undefined : { bytes, key, table: whole };

    const table = partOf(whole, { offset, limit });
    checkFit(table, path, memoryBytes);
    const names = table.columns.map(({ name }) => name);
    return { head: { names, notes: table.notes.map(noteToText) }, batches: batchesOf(table) };
  };
}

/** `reads` comes from the guest, so it may be anything. */
export function write(
  file: { path: string; absolute: string; bytes?: Uint8Array },
  rows: unknown,
  options: unknown,
  reads: unknown,
): Promise<Written> {
  const past = Array.isArray(reads) ? reads.filter(isRecord) : [];
  const own = past.findLast(({ path }) => path === file.absolute);
  return writeTable(file.path, rows, options, {
    existing: file.bytes,
    readWith: own && checkReadOptions(own.options),
    headers: past.map(({ names }) => (Array.isArray(names) ? names.map(String) : [])),
  });
}

function checkFit({ columns, rowCount }: Table, path: string, memoryBytes: number): void {
  let bytes = rowCount * (COST.row + columns.length * COST.cell);
  for (const { type, values } of columns) {
    if (type === "number" || type === "boolean") continue;
    for (const value of values) if (value !== null) bytes += COST.text + textOf(value).length;
  }
  const room = (memoryBytes - COST.engine) * USABLE_SHARE;
  if (bytes <= room) return;
  // A loop holds two parts at a time.
  const limit = Math.max(1, Number(((rowCount * room) / bytes / 3).toPrecision(1)) | 0);
  throw new Failure(
    "table_too_large",
    `${path} is too large: its ${counted(rowCount, "row")} need about ${formatSize(bytes)}, and the sandbox's memory limit is ${formatSize(memoryBytes)}. ` +
      `Read fewer columns with { columns: ["a", "b"] }, or read it in parts with { offset, limit: ${limit} } until a part is empty.`,
  );
}

/** Small batches keep the text of the rows from taking as much memory as the rows. */
function* batchesOf({ columns, rowCount }: Table): Generator<string, undefined> {
  const most = Math.ceil(CELLS_PER_BATCH / Math.max(1, columns.length));
  let size = 1;
  for (let start = 0; start < rowCount && columns.length > 0; ) {
    const end = start + size;
    const json = JSON.stringify(columns.map(({ values }) => values.slice(start, end)));
    yield json;
    size = Math.min(most, size * 8, Math.ceil((size * CHARACTERS_PER_BATCH) / json.length));
    start = end;
  }
}
