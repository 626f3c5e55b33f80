// A bundle of its own, which a worker imports for its first table.
import { Failure } from "../../../base/failure";
import { checkReadOptions, isRecord } from "../../../tables/options";
import { partOf, readTable } from "../../../tables/read-table";
import { counted, noteToText, type Table, textOf, type Written } from "../../../tables/table";
import { writeTable } from "../../../tables/write-table";
import { formatSize, MEGABYTE } from "../../../workspace/files";
import type { TableHead } from "../system-calls";

export { locateCalculator } from "../../../tables/calc/engine-url";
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

/** Reads a file that may be asked for in many parts. It is parsed once for all of them. */
export function tableReader() {
  let last: { bytes: Uint8Array; key: string; table: Table } | undefined;

  return async (
    bytes: Uint8Array,
    path: string,
    given: unknown,
    memoryBytes: number,
  ): Promise<Delivery> => {
    const { offset, limit, ...options } = checkReadOptions(given);
    const key = JSON.stringify([path, options]);
    const isKept = last?.bytes === bytes && last.key === key;
    const whole = (isKept && last?.table) || (await readTable(bytes, path, options));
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
