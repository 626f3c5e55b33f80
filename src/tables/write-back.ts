// A table that is written over the file that it was read from changes no more than it has to.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { typeColumns } from "./columns";
import type { Grid } from "./grid";
import { parseNumber } from "./numbers";
import type { ReadOptions } from "./options";
import { readCells } from "./read-table";
import { type Cells, type Column, counted, listed, textOf, type Value } from "./table";
import type { CsvStyle } from "./write-csv";

/** A file as it is before the write. */
export interface Original {
  bytes: Uint8Array;
  cells: Cells;
  columns: Column[];
  options: ReadOptions;
}

/** Nothing, if the file has changed into one that cannot be read so. */
export async function readOriginal(
  bytes: Uint8Array,
  path: string,
  options: ReadOptions,
): Promise<Original | undefined> {
  try {
    const cells = await readCells(bytes, path, options, []);
    return {
      bytes,
      cells,
      columns: typeColumns(cells, { ...options, columns: undefined }, []),
      options,
    };
  } catch {
    return undefined;
  }
}

export function isUnchanged([names = [], ...rows]: Grid, { cells, columns }: Original): boolean {
  if (names.length !== columns.length || rows.length !== cells.rows.length) return false;
  return columns.every(
    ({ name, values }, column) =>
      names[column] === name &&
      values.every((value, row) => value === (rows[row]?.[column] ?? null)),
  );
}

export function aboutLosses([names = [], ...rows]: Grid, { cells, options }: Original): string[] {
  const { leftOut = 0 } = cells;
  const unread = options.columns ? cells.names.filter((name) => !names.includes(name)) : [];
  const isPart = options.limit !== undefined || options.offset !== undefined;
  return [
    leftOut > 0 &&
      `It no longer has the ${counted(leftOut, "row")} that reading left out, such as a title or a total.`,
    unread.length > 0 && `It no longer has the columns that were not read: ${listed(unread)}.`,
    isPart &&
      rows.length < cells.rows.length &&
      `It was read in part, and now has ${rows.length} of its ${counted(cells.rows.length, "row")}.`,
  ].filter((note) => note !== false);
}

/** The header stays as it was, and a column with no new value keeps its spelling, such as 1.50, 12% or 25.03.2026. */
export function respelled([names = [], ...rows]: Grid, { cells, columns }: Original): Grid {
  const places = names.map((name) => cells.names.indexOf(textOf(name)));
  const spellers = places.map((column, at) => {
    const { type = "text", values = [] } = columns[column] ?? {};
    const cellAt = (row: number) => cells.rows[row]?.[column] ?? null;
    const known = new Map<Value, Value>();
    // Of several words for "no value", none can stand for the others.
    for (const [row, value] of values.entries()) {
      known.set(value, known.has(value) && known.get(value) !== cellAt(row) ? value : cellAt(row));
    }
    if (type === "text" || !rows.every((row) => row[at] == null || known.has(row[at])))
      return undefined;
    return (value: Value, row: number) =>
      rows.length === values.length && values[row] === value
        ? cellAt(row)
        : (known.get(value) ?? value);
  });
  const body = rows.map((row, index) =>
    row.map((value, at) => spellers[at]?.(value, index) ?? value),
  );
  const { labels } = cells;
  if (!labels) return places.includes(-1) ? [names, ...body] : body;
  return [places.map((column, at) => (column < 0 ? names[at] : labels[column]) ?? null), ...body];
}

export function styleOf({ bytes, cells, columns, options }: Original): CsvStyle {
  const needsComma = (value: Value, cell: Value | undefined) =>
    typeof value === "number" && parseNumber(textOf(cell).trim(), ".", new Set()) !== value;
  const hasComma = columns.some(({ values }, column) =>
    values.some((value, row) => needsComma(value, cells.rows[row]?.[column])),
  );
  return {
    delimiter: cells.delimiter,
    decimal: options.decimal ?? (hasComma ? "," : "."),
    newline: bytes.subarray(0, bytes.indexOf(10) + 1).includes(13) ? "\r\n" : "\n",
    bom: getBOMEncoding(bytes) !== null,
  };
}
