import { messageOf } from "../../../base/failure";
import { type Connection, SqliteError } from "../../../tables/sqlite/connection";
import type { Statement } from "../../../tables/sqlite/statement";
import type { SqlValue } from "../../../tables/sqlite/values";
import { MEGABYTE } from "../../../workspace/files";
import type { CallBack, SqliteCalls, Wire } from "../sqlite-calls";
import type { Handlers } from "../system-calls";
import { diskOf, sqliteOf } from "./databases";
import { asInteger, asText, GuestError } from "./guest-error";
import type { Run } from "./run";
import { fromBase64, toBase64 } from "./services/base64";

/** The guest never says that it is done with a statement. */
const MAX_IDLE_STATEMENTS = 500;
const CHARACTERS_PER_BATCH = MEGABYTE / 2;
const MAX_KEPT_BYTES = 64 * MEGABYTE;
const [DETERMINISTIC, DIRECT_ONLY] = [0x800, 0x80000];

interface Owner {
  /** Whether its variables outlast it. */
  isLasting: boolean;
  heapBytes(): number;
  shouldInterrupt(): boolean;
  callBack(json: string): string | undefined;
}

function toWire(value: SqlValue, bigints: unknown): Wire {
  if (value instanceof Uint8Array) return ["blob", toBase64(value)];
  if (Object.is(value, -0)) return ["real", "-0"];
  if (typeof value === "number") return Number.isFinite(value) ? value : ["real", String(value)];
  if (typeof value !== "bigint") return value;
  if (bigints) return ["integer", String(value)];
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw new GuestError(
    `Value is too large to be represented as a JavaScript number: ${value}. Use the option readBigInts.`,
    { name: "RangeError", code: "ERR_OUT_OF_RANGE" },
  );
}

function fromWire(wire: unknown): SqlValue {
  if (!Array.isArray(wire)) return wire === null || typeof wire === "number" ? wire : asText(wire);
  const text = asText(wire[1]);
  return wire[0] === "blob" ? fromBase64(text) : wire[0] === "real" ? Number(text) : BigInt(text);
}

const valuesOf = (wires: unknown): SqlValue[] => (Array.isArray(wires) ? wires.map(fromWire) : []);

function toGuestError(error: unknown): GuestError {
  if (error instanceof GuestError) return error;
  if (!(error instanceof SqliteError)) return new GuestError(messageOf(error));
  const { message, code: errcode, meaning: errstr } = error;
  return new GuestError(message, { code: "ERR_SQLITE_ERROR", errcode, errstr });
}

/** One process's side of `node:sqlite`. */
export function sqliteCalls(run: Run, owner: Owner) {
  const connections = new Map<unknown, Connection>();
  /** The least recently used come first. */
  const statements = new Map<unknown, { statement: Statement; connection: Connection }>();
  /** Those that have given only some of their rows. */
  const busy = new Set<Statement>();
  /** Those that are in SQLite's hands, further up the stack. */
  const running = new Set<Statement | Connection>();
  let lastId = 0;

  function connectionOf(id: unknown): Connection {
    const connection = connections.get(id);
    if (connection) return connection;
    throw new GuestError("database is not open", { code: "ERR_INVALID_STATE" });
  }

  function during<Result>(part: Statement | Connection, work: () => Result): Result {
    const isOuter = !running.has(part);
    running.add(part);
    try {
      return work();
    } finally {
      if (isOuter) running.delete(part);
    }
  }

  /** A function that SQLite calls could otherwise free what SQLite is using. */
  function checkIdle(part: Statement | Connection): void {
    if (running.has(part))
      throw new GuestError("It is in use by the SQL that called this function.", {
        code: "ERR_INVALID_STATE",
      });
  }

  function withStatement<Result>(id: unknown, work: (one: Statement, of: Connection) => Result) {
    const found = statements.get(id);
    if (!found) return undefined;
    const { statement, connection } = found;
    checkIdle(statement);
    statements.delete(id);
    statements.set(id, found);
    return during(connection, () => during(statement, () => work(statement, connection)));
  }

  function forgetOne(): void {
    for (const [id, { statement }] of statements) {
      if (busy.has(statement) || running.has(statement)) continue;
      statements.delete(id);
      statement.finalize();
      return;
    }
  }

  function ask(question: CallBack): SqlValue {
    const answer = owner.callBack(JSON.stringify(question));
    if (!answer) throw new Error("The function threw an error.");
    return fromWire(JSON.parse(answer));
  }

  function step(statement: Statement, stepping: unknown) {
    const { values, most, isLast, bigints } = Object(stepping);
    if (values) statement.start(valuesOf(values));
    const rows: Wire[][] = [];
    let [hasMore, isDone] = [false, false];
    try {
      for (let length = 0; rows.length < most && length < CHARACTERS_PER_BATCH; ) {
        isDone = !statement.step();
        if (isDone) break;
        const row = statement.row().map((value) => toWire(value, bigints));
        for (const cell of row) length += typeof cell === "number" ? 8 : String(cell).length;
        rows.push(row);
      }
      hasMore = !isDone && !isLast;
    } finally {
      if (hasMore) busy.add(statement);
      else {
        busy.delete(statement);
        statement.finish();
      }
    }
    return { names: statement.names, rows, isDone: !hasMore };
  }

  const calls: Handlers<SqliteCalls> = {
    openDatabase(path, options) {
      const { readOnly, enableDoubleQuotedStringLiterals, defensive } = Object(options);
      const connection = sqliteOf(run).open(asText(path), {
        disk: diskOf(run),
        isReadOnly: readOnly,
        takesDoubleQuotedText: enableDoubleQuotedStringLiterals,
        shouldInterrupt: owner.shouldInterrupt,
        offsetAt: (time) => Number(JSON.parse(owner.callBack(`{"offsetAt":${time}}`) || "0")),
      });
      connection.configure("defensive", Boolean(defensive));
      connections.set(++lastId, connection);
      return lastId;
    },
    closeDatabase(id) {
      const closed = connectionOf(id);
      checkIdle(closed);
      for (const [key, { connection }] of statements)
        if (connection === closed) statements.delete(key);
      connections.delete(id);
      closed.close();
    },
    isInTransaction: (id) => connectionOf(id).isInTransaction,
    execSql: (id, sql) => during(connectionOf(id), () => connectionOf(id).exec(asText(sql))),
    defineFunction(id, name, shape) {
      const { kind, count, flags, bigints, index } = Object(shape);
      const own = { kind, count: asInteger(count), flags: flags & (DETERMINISTIC | DIRECT_ONLY) };
      connectionOf(id).define(asText(name), own, (phase, values, group) => {
        const args = values.map((value) => toWire(value, bigints));
        return ask({ database: asInteger(id), index, phase, args, group });
      });
    },
    serializeDatabase: (id, schema) => connectionOf(id).serialize(asText(schema)),
    deserializeDatabase(id, schema, bytes) {
      checkIdle(connectionOf(id));
      if (!(bytes instanceof Uint8Array)) throw new GuestError("Expected bytes.");
      connectionOf(id).deserialize(asText(schema), bytes);
    },
    roomForDatabases() {
      const free = run.job.limits.memoryBytes - owner.heapBytes();
      return owner.isLasting ? Math.min(MAX_KEPT_BYTES, Math.max(MEGABYTE, free / 3)) : undefined;
    },
    prepareSql(id, sql) {
      const connection = connectionOf(id);
      const statement = connection.prepare(asText(sql));
      if (statements.size >= MAX_IDLE_STATEMENTS) forgetOne();
      statements.set(++lastId, { statement, connection });
      return { id: lastId, sql: statement.sql, parameters: statement.parameters };
    },
    stepSql: (id, stepping) => withStatement(id, (statement) => step(statement, stepping)),
    runSql: (id, values, bigints) =>
      withStatement(id, (statement, connection) => {
        busy.delete(statement);
        statement.start(valuesOf(values));
        statement.step();
        statement.finish();
        const { last, rowid } = connection.changes;
        const isLong = !Number.isSafeInteger(Number(rowid));
        return [toWire(BigInt(last), bigints), toWire(rowid, bigints || isLong)];
      }),
    describeSql: (id) =>
      withStatement(id, (statement) => {
        const facts = ["origin_name", "database_name", "table_name", "decltype"] as const;
        const [column, database, table, type] = facts.map((fact) => statement.columns(fact));
        const columns = statement.names.map((name, at) => ({
          ...{ column: column?.[at], database: database?.[at], name },
          ...{ table: table?.[at], type: type?.[at] },
        }));
        return { expandedSql: statement.expandedSql, columns };
      }),
  };

  const entries = Object.entries<(...args: unknown[]) => unknown>(calls).map(([name, handler]) => [
    name,
    (...args: unknown[]) => {
      try {
        return handler(...args);
      } catch (error) {
        throw toGuestError(error);
      }
    },
  ]);

  /** What the process has not committed is rolled back, and its locks are freed. */
  function closeAll(): void {
    for (const connection of connections.values()) connection.close();
  }

  return { handlers: Object.fromEntries(entries) as typeof calls, connectionOf, closeAll };
}
