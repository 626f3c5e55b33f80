// A table that is written over the file that it was read from changes no more than it has to.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { typeColumns } from "./columns";
import type { Grid } from "./grid";
import type { ReadOptions } from "./options";
import { readCells } from "./read-table";
import { type Cells, type Column, counted, textOf, type Value } from "./table";
import type { CsvStyle } from "./write-csv";

/** A file as it is before the write. */
export interface Original {
  bytes: Uint8Array;
  cells: Cells;
  columns: Column[];
}

/** Nothing, if the file has changed into one that cannot be read so. */
export async function readOriginal(
  bytes: Uint8Array,
  path: string,
  { columns: _, ...options }: ReadOptions,
): Promise<Original | undefined> {
  try {
    const cells = await readCells(bytes, path, options, []);
    return { bytes, cells, columns: typeColumns(cells, options, []) };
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

export const aboutLostRows = ({ cells: { leftOut = 0 } }: Original): string[] =>
  leftOut > 0
    ? [
        `It no longer has the ${counted(leftOut, "row")} that reading left out, such as a title or a total.`,
      ]
    : [];

/** A column with no new value keeps its spelling, such as 1.50, 12% or 25.03.2026. */
export function respelled([names = [], ...rows]: Grid, { cells, columns }: Original): Grid {
  const spellings = names.map((name, at) => {
    const column = columns.findIndex((column) => column.name === name);
    const { type, values = [] } = columns[column] ?? {};
    if (type === "text") return undefined;
    const known = new Map(values.map((value, row) => [value, cells.rows[row]?.[column] ?? null]));
    return rows.every((row) => row[at] == null || known.has(row[at])) ? known : undefined;
  });
  const spell = (value: Value, at: number) => spellings[at]?.get(value) ?? value;
  return [names, ...rows.map((row) => row.map(spell))];
}

export function styleOf({ bytes, cells, columns }: Original): CsvStyle {
  const hasComma = columns.some(({ values }, column) =>
    values.some(
      (value, row) =>
        typeof value === "number" &&
        value % 1 !== 0 &&
        /,\d+[^\d.]*$/.test(textOf(cells.rows[row]?.[column])),
    ),
  );
  return {
    delimiter: cells.delimiter,
    decimal: hasComma ? "," : ".",
    newline: bytes.subarray(0, bytes.indexOf(10) + 1).includes(13) ? "\r\n" : "\n",
    bom: getBOMEncoding(bytes) !== null,
  };
}
