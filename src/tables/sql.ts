// Tables as SQLite sees them. Names need no quotes, which a small model gets wrong inside JSON.
import type { Database } from "sql.js";
import { type Column, counted, noteToText, quoted, type Table, textOf } from "./table";

export interface SqlRequest {
  files: { name: string; path: string; bytes: Uint8Array }[];
  /** Without it, the answer describes the tables. */
  sql?: string;
  wasm: string;
  calculator: string;
}

const MAX_ROWS = 30;
const FEW_VALUES = 8;
const MAX_HEAP_BYTES = 512 * 1024 * 1024;

/** The words that SQLite does not take as a name. */
const KEYWORD =
  /^(add|all|alter|and|as|autoincrement|between|case|cast|check|collate|commit|constraint|create|current_(date|time|timestamp)|default|deferrable|delete|distinct|drop|else|escape|except|exists|false|foreign|from|group|having|if|in|index|insert|intersect|into|is|isnull|join|limit|not|nothing|notnull|null|on|or|order|primary|raise|references|returning|select|set|table|then|to|transaction|true|union|unique|update|using|values|when|where)$/i;

/** One for each, and no two alike. */
export function sqlNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const plain = name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "_").replace(/^_|_$/g, "");
    const valid = /^(\d|$|sqlite_)/i.test(plain) || KEYWORD.test(plain) ? `_${plain}` : plain;
    let free = valid;
    for (let n = 2; taken.has(free.toLowerCase()); n++) free = `${valid}_${n}`;
    taken.add(free.toLowerCase());
    return free;
  });
}

const namesOf = ({ columns }: Table): string[] => sqlNames(columns.map(({ name }) => name));

/** Whole numbers are REAL too, or 1 / 2 would be 0. */
const typeOf = ({ type }: Column): string =>
  type === "number" ? "REAL" : type === "boolean" ? "BOOLEAN" : "TEXT";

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

/** `database` is a new one. Throws SQLite's error, with the columns that there are. */
export function query(database: Database, sql: string, tables: ReadonlyMap<string, Table>): string {
  database.run(`PRAGMA hard_heap_limit = ${MAX_HEAP_BYTES}`);
  for (const [name, table] of tables) load(database, name, table);
  database.run("PRAGMA query_only = true");

  const notes = [...tables].flatMap(([name, { notes }]) =>
    notes.map((note) => `[${name}: ${noteToText({ text: note.text })}]`),
  );
  try {
    const statements = database.iterateStatements(strictlyQuoted(sql));
    const results = Array.from(statements, (statement) => {
      const rows = [];
      let count = 0;
      while (statement.step()) if (++count <= MAX_ROWS) rows.push(statement.get());
      return describeResult(statement.getColumnNames(), rows, count);
    });
    return [...results, ...notes].join("\n");
  } catch (error) {
    const known = [...tables].map(([name, table]) => `${name} has ${namesOf(table).join(", ")}.`);
    throw new Error(
      [
        `SQLite refused it: ${String(Object(error).message ?? error)}.`,
        ...known,
        "Call query_table again, with a query that is right.",
      ].join("\n"),
    );
  }
}

function load(database: Database, name: string, table: Table): void {
  const { columns, rowCount } = table;
  const names = namesOf(table);
  const definitions = columns.map((column, at) => `${names[at]} ${typeOf(column)}`);
  database.run(`CREATE TABLE ${name} (${definitions}); BEGIN`);
  const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`);
  for (let row = 0; row < rowCount; row++)
    insert.run(
      columns.map(({ values: { [row]: value = null } }) => {
        if (value === null || value === "") return null;
        return /number|boolean/.test(typeof value) ? Number(value) : textOf(value);
      }),
    );
  insert.free();
  database.run("COMMIT");
}

/** SQLite takes an unknown "name" for text, so that its sum is 0. A `name` has to exist. */
const strictlyQuoted = (sql: string): string =>
  sql.replace(/'[^']*'|"([^"`]*)"/g, (whole, name?: string) =>
    name === undefined ? whole : `\`${name}\``,
  );

function describeResult(names: string[], rows: unknown[][], count: number): string {
  // Beyond these digits a sum shows only the error of binary fractions.
  const rounded = (value: unknown): unknown =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(13)) : value;
  const lines = rows.map((row) =>
    row.map((value, at) => `${names[at]}: ${JSON.stringify(rounded(value))}`),
  );
  const isNothing = rows.every((row) => row.every((value) => value === null || value === 0));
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
