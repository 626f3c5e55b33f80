// Tables as SQLite sees them.
import { messageOf } from "../base/failure";
import { loadTable, sqlTypeOf } from "./load-table";
import { tablesIn } from "./read-database";
import { type SqlFile, sqlNames, wordsIn } from "./sql-names";
import type { Connection } from "./sqlite/connection";
import { quoteName, type SqlValue } from "./sqlite/values";
import { type Column, counted, noteToText, quoted, type Table, textOf } from "./table";

export interface SqlRequest {
  files: SqlFile[];
  /** Without it, the answer describes the tables. */
  sql?: string;
  sqlite: string;
  calculator: string;
}

const MAX_ROWS = 30;
const FEW_VALUES = 8;

const namesOf = ({ columns }: Table): string[] => sqlNames(columns.map(({ name }) => name));

/** Whole numbers are REAL too, or 1 / 2 would be 0. */
const typeOf = (column: Column): string => (column.type === "number" ? "REAL" : sqlTypeOf(column));

/** What the model is told of a table before it asks. */
export function describeTable(table: Table, name: string, path: string): string {
  const { columns, rowCount, sheets } = table;
  const names = namesOf(table);
  const lines = columns.map((column, at) => {
    const about = [
      names[at] !== column.name && `from ${quoted(column.name)}`,
      typeOf(column) === "TEXT" && examplesOf(column),
    ].filter(Boolean);
    return `${names[at]} ${typeOf(column)}${about.length > 0 ? ` -- ${about.join(": ")}` : ""}`;
  });
  const sheet = sheets ? `Sheet ${quoted(sheets.chosen)} of the` : "The";
  const head = `${sheet} file ${quoted(path, 200)} is the table ${name}, with ${counted(rowCount, "row")}. Its columns:`;
  return [head, ...lines].join("\n");
}

function examplesOf({ values }: Column): string {
  const distinct = [...new Set(values.map(textOf))].filter((value) => value !== "");
  const shown = distinct.slice(0, distinct.length > FEW_VALUES ? 2 : undefined);
  const literals = shown.map((value) => `'${quoted(value).slice(1, -1).replaceAll("'", "''")}'`);
  return [...literals, ...(shown.length < distinct.length ? ["…"] : [])].join(", ");
}

/** The same for a database that is attached as `name`. */
export function describeDatabase(connection: Connection, name: string, path: string): string {
  const lines = partsOf(connection, name).map(({ table, columns }) => `${table} (${columns})`);
  return [`The file ${quoted(path, 200)} is a database. Its tables:`, ...lines].join("\n");
}

/** A database's tables and views, as SQL names them. */
function partsOf(connection: Connection, schema: string) {
  const inSql = (name: string) => (sqlNames([name])[0] === name ? name : quoteName(name));
  return tablesIn(connection, schema).map((name) => {
    let columns: string;
    try {
      columns = connection
        .all("SELECT name, type FROM pragma_table_info(?, ?)", name, schema)
        .map(([column, type]) => `${inSql(String(column))} ${type}`.trim())
        .join(", ");
    } catch (error) {
      columns = messageOf(error);
    }
    return { name: name.toLowerCase(), table: `${schema}.${inSql(name)}`, columns };
  });
}

/** `databases` are attached to the connection. Throws SQLite's error, with the columns that there are. */
export function query(
  connection: Connection,
  sql: string,
  tables: ReadonlyMap<string, Table>,
  databases: string[] = [],
): string {
  for (const [name, table] of tables) {
    const names = namesOf(table);
    const columns = table.columns.map((column, at) => ({
      ...column,
      name: names[at] as string,
      values: column.values.map((value) => (value === "" ? null : value)),
    }));
    loadTable(connection, name, { ...table, columns }, { typeOf });
  }
  connection.exec("PRAGMA query_only = true");

  const notes = [...tables].flatMap(([name, { notes }]) =>
    notes.map((note) => `[${name}: ${noteToText({ text: note.text })}]`),
  );
  const parts = databases.flatMap((name) => partsOf(connection, name));
  try {
    // SQLite would take the first.
    for (const word of wordsIn(sql)) {
      const [one, other] = parts.filter(({ name }) => name === word);
      if (one && other) throw new Error(`${word} could be ${one.table} or ${other.table}`);
    }
    const results = Array.from(connection.prepareEach(strictlyQuoted(sql)), (statement) => {
      const rows = [];
      let count = 0;
      while (statement.step()) if (++count <= MAX_ROWS) rows.push(statement.row());
      return describeResult(statement.names, rows, count);
    });
    return [...results, ...notes].join("\n");
  } catch (error) {
    throw new Error(
      [
        `SQLite refused it: ${messageOf(error)}.`,
        ...[...tables].map(([name, table]) => `${name} has ${namesOf(table).join(", ")}.`),
        ...parts.map(({ table, columns }) => `${table} has ${columns}.`),
        "Call query_table again, with a query that is right.",
      ].join("\n"),
    );
  }
}

/** SQLite takes an unknown "name" for text, so that its sum is 0. A `name` has to exist. */
const strictlyQuoted = (sql: string): string =>
  sql.replace(/'[^']*'|"([^"`]*)"/g, (whole, name?: string) =>
    name === undefined ? whole : `\`${name}\``,
  );

function shown(value: SqlValue): string {
  if (value instanceof Uint8Array) return `(${counted(value.length, "byte")})`;
  if (typeof value === "string") return JSON.stringify(value);
  // Beyond these digits a sum shows only the error of binary fractions.
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return String(isFraction ? Number(value.toPrecision(13)) : value);
}

function describeResult(names: string[], rows: SqlValue[][], count: number): string {
  const lines = rows.map((row) => row.map((value, at) => `${names[at]}: ${shown(value)}`));
  const isNothing = rows.every((row) =>
    row.every((value) => value === null || value === 0 || value === 0n),
  );
  return [
    ...lines.map((cells) => cells.join(", ")),
    count > MAX_ROWS &&
      `[The result has ${count} rows. These are only the first ${MAX_ROWS}. For a total, query again with SUM or COUNT.]`,
    isNothing &&
      "[Perhaps no row matched. Text must match in spelling and case, in 'single quotes'.]",
  ]
    .filter(Boolean)
    .join("\n");
}
