// Rows as code gives them, made into a header and lists of cells.
import { Failure } from "../base/failure";
import type { Grid } from "./grid";
import { isRecord } from "./options";
import { listed, quoted, type Row } from "./table";

export const refuse = (message: string): Failure => new Failure("bad_table", message);

/** The header, and then the rows. `headers` are those of tables that were read, the latest last. */
export function toGrid(rows: unknown, columns?: string[], headers: string[][] = []): Grid {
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
  const names = columns ?? inOrder([...keys], rows, headers);
  const cells = rows.map((row) =>
    names.map((name) => (Object.hasOwn(row, name) ? row[name] : null)),
  );
  return [names, ...cells];
}

/**
 * An object puts keys such as 2024 first, and in rising order. They go back where a table that was
 * read had them, or else after the text that names each row.
 */
function inOrder(keys: string[], rows: Row[], headers: string[][]): string[] {
  const isIndex = (key: string) => /^(0|[1-9]\d{0,9})$/.test(key);
  const [indexes, names] = [keys.filter(isIndex), keys.filter((key) => !isIndex(key))];
  if (indexes.length === 0) return keys;
  const shared = (header: string[]) => new Set([...header, ...keys]).size - header.length;
  const [header] = headers
    .filter((header) => header.some((name) => indexes.includes(name)))
    .reverse()
    .sort((a, b) => shared(a) - shared(b));
  const known = header?.filter((name) => keys.includes(name)) ?? [];
  const added = names.filter((name) => !known.includes(name));
  const newIndexes = indexes.filter((name) => !known.includes(name));
  if (known.some((name) => !isIndex(name))) {
    return [...known.toSpliced(known.findLastIndex(isIndex) + 1, 0, ...newIndexes), ...added];
  }
  const figure = added.findIndex((name) => rows.some((row) => typeof row[name] === "number"));
  return added.toSpliced(figure < 0 ? added.length : figure, 0, ...known, ...newIndexes);
}
