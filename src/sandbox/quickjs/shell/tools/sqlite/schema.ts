// The dot commands that describe a database.
import { quoteName, quoteText } from "../../../../../tables/sqlite/values";
import { toLiteral } from "./cells";
import type { Session } from "./session";

const SCREEN_WIDTH = 80;

const schemasOf = ({ connection }: Session): string[] =>
  connection.all("SELECT name FROM pragma_database_list").map(String);

export function* listNames(session: Session, kind: "tables" | "indexes", pattern = "%") {
  const which =
    kind === "tables"
      ? "type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!' AND name LIKE ?"
      : "type = 'index' AND tbl_name LIKE ?";
  const names = schemasOf(session)
    .flatMap((schema) =>
      session.connection
        .all(`SELECT name FROM ${quoteName(schema)}.sqlite_schema WHERE ${which}`, pattern)
        .map(([name]) => (schema === "main" ? `${name}` : `${schema}.${name}`)),
    )
    .sort();
  const width = Math.max(...names.map(({ length }) => length));
  const height = Math.ceil(names.length / Math.max(1, Math.floor(SCREEN_WIDTH / (width + 2))));
  for (let row = 0; row < height; row++) {
    const own = names.filter((_, index) => index % height === row);
    yield `${own.map((name) => name.padEnd(width)).join("  ")}\n`;
  }
}

/** A comment at its end must not swallow the semicolon. */
function statementOf({ sqlite }: Session, sql: string): string {
  const end = [";", "\n;", "*/;"].find((each) => sqlite.isComplete(sql + each)) ?? ";";
  return `${sql.replace(/^CREATE TABLE (?=['"])/, "CREATE TABLE IF NOT EXISTS ")}${end}\n`;
}

export function* describe(session: Session, pattern = "%", hidesOwn = false) {
  const { connection, style } = session;
  const test = /[*?[]/.test(pattern) ? "GLOB lower(?1)" : "LIKE ?1";
  for (const schema of schemasOf(session)) {
    const prefix =
      schema === "main" ? "" : `${schema === "temp" ? schema : style.quoteName(schema)}.`;
    const parts = connection.all(
      `SELECT name, sql FROM ${quoteName(schema)}.sqlite_schema
       WHERE sql NOT NULL AND (lower(tbl_name) ${test} OR lower(?2 || '.' || tbl_name) ${test}) ORDER BY rowid`,
      ...[pattern, schema],
    );
    for (const [name = "", own = ""] of parts.map((part) => part.map(String))) {
      if (hidesOwn && name.startsWith("sqlite_")) continue;
      let sql = own.replace(
        /^CREATE (TABLE|(UNIQUE )?INDEX|VIEW|TRIGGER|VIRTUAL TABLE) /,
        (head) => head + prefix,
      );
      const columns = /^CREATE V/.test(sql) ? columnsOf(session, schema, name) : [];
      if (columns.length > 0)
        sql += `\n/* ${prefix}${style.quoteName(name)}(${columns.map(style.quoteName)}) */`;
      yield statementOf(session, sql);
    }
  }
}

/** None for a view that is broken. */
function columnsOf({ connection }: Session, schema: string, table: string): string[] {
  try {
    return connection.all("SELECT name FROM pragma_table_info(?, ?)", table, schema).map(String);
  } catch {
    return [];
  }
}

export function* dump(session: Session, patterns: string[], isDataOnly: boolean) {
  const { connection, style } = session;
  // A virtual table keeps its rows in others, which are named after it.
  const tests = patterns.map(quoteText).map(
    (
      like,
    ) => `name LIKE ${like} OR EXISTS (SELECT 1 FROM sqlite_schema whole WHERE whole.name LIKE ${like}
      AND whole.sql LIKE 'CREATE VIRTUAL%' AND instr(part.name, whole.name || '_') = 1)`,
  );
  const partsOf = (kinds: string, order: string) =>
    connection
      .all(
        `SELECT name, sql FROM sqlite_schema part WHERE sql NOT NULL AND type IN (${kinds})
         AND (${tests.join(" OR ") || "true"}) ORDER BY ${order}, rowid`,
      )
      .map((part) => part.map(String));

  const tables = partsOf("'table'", "name = 'sqlite_sequence'");
  const isVirtual = (sql = "") => sql.startsWith("CREATE VIRTUAL");
  if (!isDataOnly) yield "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n";
  const hasVirtual = !isDataOnly && tables.some(([, sql]) => isVirtual(sql));
  if (hasVirtual) yield "PRAGMA writable_schema=ON;\n";
  for (const [name = "", sql = ""] of tables) {
    if (name === "sqlite_sequence") yield "DELETE FROM sqlite_sequence;\n";
    else if (isDataOnly) {
      if (isVirtual(sql)) continue;
    } else if (isVirtual(sql)) {
      const values = ["table", name, name].map(quoteText);
      yield `INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES(${values},0,${quoteText(sql)});\n`;
      continue;
    } else if (name.startsWith("sqlite_stat")) yield "ANALYZE sqlite_schema;\n";
    else yield statementOf(session, sql);
    const columns = columnsOf(session, "main", name).map(quoteName);
    const select = connection.prepare(`SELECT ${columns} FROM main.${quoteName(name)}`);
    for (const row of session.rowsOf(select))
      yield `INSERT INTO ${style.quoteName(name)} VALUES(${row.map(toLiteral)});\n`;
    select.finalize();
  }
  if (isDataOnly) return;
  for (const [, sql = ""] of partsOf("'index', 'trigger', 'view'", "type DESC"))
    yield statementOf(session, sql);
  if (hasVirtual) yield "PRAGMA writable_schema=OFF;\n";
  yield "COMMIT;\n";
}
