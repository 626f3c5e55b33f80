import type { Connection } from "./sqlite/connection";
import { quoteName, type SqlValue } from "./sqlite/values";
import { type Column, listed, quoted, type Table, textOf, type Value } from "./table";

export function sqlTypeOf({ type, stored, values }: Column): string {
  if (stored) return stored === "bytes" ? "BLOB" : "INTEGER";
  if (type !== "number") return type === "boolean" ? "BOOLEAN" : "TEXT";
  return values.every((value) => Number.isSafeInteger(value ?? 0)) ? "INTEGER" : "REAL";
}

function toSql({ stored }: Column, value: Value = null): SqlValue {
  if (value === null) return null;
  if (stored === "integer") return BigInt(String(value));
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return BigInt(value as number);
  return typeof value === "number" ? value : textOf(value);
}

export interface Loading {
  /** By default that is an error. Rows are appended by the names of their columns. */
  ifExists?: "append" | "replace";
  typeOf?(column: Column): string;
}

/** Makes the table `name`. All rows go in, or none. */
export function loadTable(
  connection: Connection,
  name: string,
  { columns, rowCount }: Table,
  { ifExists, typeOf = sqlTypeOf }: Loading,
): void {
  const names = columns.map((column) => column.name);
  if (names.length === 0) throw new Error("The file has no columns.");
  if (
    new Set(names.map((each) => each.replace(/[A-Z]/g, (c) => c.toLowerCase()))).size < names.length
  )
    throw new Error(
      `SQLite ignores case, so ${quoted(name)} cannot have all of ${listed(names)}. Choose some with the option columns.`,
    );
  const definitions = columns.map((column) => `${quoteName(column.name)} ${typeOf(column)}`);
  const marks = columns.map(({ stored }) => (stored === "bytes" ? "unhex(?)" : "?"));
  const table = quoteName(name);
  connection.atomically(() => {
    const exists = connection.all("SELECT 1 FROM pragma_table_info(?)", name).length > 0;
    if (exists && !ifExists)
      throw new Error(
        `The table ${quoted(name)} already exists. Give another as the option table, or ifExists: "replace" or "append".`,
      );
    if (exists && ifExists === "replace") connection.exec(`DROP TABLE ${table}`);
    if (!exists || ifExists === "replace")
      connection.exec(`CREATE TABLE ${table} (${definitions.join(", ")})`);
    const insert = connection.prepare(
      `INSERT INTO ${table} (${names.map(quoteName)}) VALUES (${marks})`,
    );
    insert.use(() => {
      for (let row = 0; row < rowCount; row++) {
        insert.start(columns.map((column) => toSql(column, column.values[row])));
        insert.run();
      }
    });
  });
}
