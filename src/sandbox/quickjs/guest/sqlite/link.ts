// A connection lives in the worker and ends with its run, but a variable outlasts that, and follows
// forks and rewinds. So what a file does not hold is kept here, and the connection is made again.
import type { CallBack, DatabaseOptions, FunctionShape, Wire } from "../../sqlite-calls";
import { call } from "../bridge";
import type { hooks as Hooks } from "../process-events";
import { fromWire, toWire, wrongState } from "./values";

declare const require: (name: "node:internal/hooks") => typeof Hooks;

const PRAGMAS =
  "foreign_keys recursive_triggers ignore_check_constraints legacy_alter_table reverse_unordered_selects trusted_schema query_only";

export type Work = (phase: string, args: unknown[], group: number) => unknown;

/** A database of the connection: its file, or else its bytes. */
type Kept = { name: string; file: string; bytes?: Uint8Array };

const open = new Map<number, Link>();
/** What a function threw, on its way through SQLite. */
let thrown: { error: unknown } | undefined;

const quote = (name: string) => `"${name.replaceAll('"', '""')}"`;
const warn = (text: string) => call("print", "stderr", `[node:sqlite: ${text}]\n`);

Object.assign(require("node:internal/hooks"), {
  callBack(json: string): string {
    const asked: CallBack = JSON.parse(json);
    if ("offsetAt" in asked) return String(-60_000 * new Date(asked.offsetAt).getTimezoneOffset());
    try {
      const work = open.get(asked.database)?.functions[asked.index]?.work;
      const result = work?.(asked.phase, asked.args.map(fromWire), asked.group);
      const wire = toWire(result ?? null);
      if (wire !== undefined) return JSON.stringify(wire);
      const message =
        result instanceof Promise
          ? "Asynchronous user-defined functions are not supported"
          : "Returned JavaScript value cannot be converted to a SQLite value";
      const details = { code: "ERR_SQLITE_ERROR", errcode: 1, errstr: "SQL logic error" };
      throw Object.assign(new Error(message), details);
    } catch (error) {
      thrown ??= { error };
      return "";
    }
  },
  atExit(): void {
    const room = open.size > 0 ? call("roomForDatabases") : undefined;
    if (room === undefined) return;
    const left = { bytes: room };
    for (const link of [...open.values()]) link.park(left);
  },
});

/** For a call that runs SQL, and so perhaps a function. */
export function running<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { name, message, code } = error as Error & { code?: string };
    if (thrown) throw thrown.error;
    throw name === "RangeError" ? Object.assign(new RangeError(message), { code }) : error;
  } finally {
    thrown = undefined;
  }
}

export class Link {
  readonly functions: { name: string; shape: FunctionShape; work: Work }[] = [];
  /** Changes whenever the connection is made. */
  session = {};
  isClosed = false;
  #id: number | undefined;
  #kept: Kept[] = [];
  #settings: string;
  /** Why it cannot be made again. */
  #loss: string | undefined;

  constructor(
    private readonly location: string,
    private readonly options: DatabaseOptions,
    hasForeignKeys: boolean,
  ) {
    this.#settings = `PRAGMA foreign_keys = ${hasForeignKeys}`;
    this.#connect();
  }

  get id(): number {
    if (this.#loss) throw wrongState(this.#loss);
    return this.#id ?? this.#connect();
  }

  define(name: string, shape: FunctionShape, work: Work): void {
    call("defineFunction", this.id, name, { ...shape, index: this.functions.length });
    this.functions.push({ name, shape, work });
  }

  all(sql: string, ...values: Wire[]): Wire[][] {
    const { id } = call("prepareSql", this.id, sql);
    const rows: Wire[][] = [];
    for (let first = true; ; first = false) {
      const batch = call("stepSql", id, { values: first ? values : undefined, most: 1000 });
      rows.push(...(batch?.rows ?? []));
      if (batch?.isDone !== false) return rows;
    }
  }

  close(): void {
    this.#disconnect();
    this.isClosed = true;
    this.#kept = [];
  }

  /** Keeps what the next run needs. `room` is how much all connections may still keep. */
  park(room: { bytes: number }): void {
    try {
      if (call("isInTransaction", this.id)) {
        this.all("ROLLBACK");
        warn(`A transaction on ${this.location} was open when the run ended, and is rolled back.`);
      }
      const values = PRAGMAS.split(" ").map((name) => `${name} = ${this.all(`PRAGMA ${name}`)}`);
      values.push(`case_sensitive_like = ${this.all("SELECT 'a' NOT LIKE 'A'")}`);
      this.#settings = values.map((value) => `PRAGMA ${value};`).join("");
      this.#kept = this.all("PRAGMA database_list").map(([, name, file]) => {
        const kept = { name: String(name), file: String(file) };
        return file ? kept : { ...kept, bytes: this.#bytesOf(kept.name, room) };
      });
    } catch (error) {
      this.#loss = `${this.location} did not outlast its run. ${(error as Error).message}`;
      warn(this.#loss);
    }
    // `process.exit` inside a function leaves it in use. The worker closes it in any case.
    try {
      this.#disconnect();
    } catch {
      open.delete(this.#id ?? 0);
      this.#id = undefined;
    }
  }

  #bytesOf(name: string, room: { bytes: number }): Uint8Array {
    const fact = (pragma: string) => Number(this.all(`PRAGMA ${quote(name)}.${pragma}`));
    const size = fact("page_count") * fact("page_size");
    if (size > room.bytes)
      throw new Error(
        `Its ${Math.ceil(size / 2 ** 20)} MB in memory are too many to keep. Use a file, such as new DatabaseSync("data.db").`,
      );
    room.bytes -= size;
    return size > 0 ? call("serializeDatabase", this.id, name) : new Uint8Array();
  }

  #disconnect(): void {
    if (this.#id === undefined) return;
    call("closeDatabase", this.#id);
    open.delete(this.#id);
    this.#id = undefined;
  }

  #connect(): number {
    // SQLite would make an empty one in its place.
    for (const { file } of this.#kept) if (file) call("stat", file, "open");
    const [main] = this.#kept;
    const query = /^file:[^?]*(\?.*)/.exec(this.location)?.[1] ?? "";
    const file = main?.file && `file:${encodeURI(main.file).replace(/[?#]/g, escape)}${query}`;
    const id = call("openDatabase", main ? file || ":memory:" : this.location, this.options);
    [this.#id, this.session] = [id, {}];
    open.set(id, this);
    try {
      for (const [index, { name, shape }] of this.functions.entries())
        call("defineFunction", id, name, { ...shape, index });
      const [temporary, others] = [true, false].map((wanted) =>
        this.#kept.filter(({ name }) => (name === "temp") === wanted),
      );
      for (const kept of others ?? []) this.#restore(kept);
      for (const { bytes } of temporary ?? []) if (bytes?.length) this.#restoreTemporary(bytes);
      call("execSql", id, this.#settings);
    } catch (error) {
      this.#disconnect();
      throw error;
    }
    this.#kept = [];
    return id;
  }

  #restore({ name, file, bytes }: Kept): void {
    if (name !== "main") this.all("ATTACH ? AS ?", file || ":memory:", name);
    if (bytes?.length) call("deserializeDatabase", this.id, name, bytes);
  }

  /** SQLite cannot be given the bytes of `temp`, so its parts are made again from a copy. */
  #restoreTemporary(bytes: Uint8Array): void {
    this.#restore({ name: "kept temp", file: "", bytes });
    // Its triggers and views may name other databases, which only those of `temp` may do.
    this.all("PRAGMA writable_schema = ON");
    const parts = this.all(
      `SELECT type, name, sql FROM "kept temp".sqlite_schema WHERE sql NOT NULL
       ORDER BY type != 'table', name = 'sqlite_sequence', rowid`,
    );
    for (const [type, name, sql] of parts) {
      const own = `temp.${quote(String(name))}`;
      const exists = this.all("SELECT 1 FROM temp.sqlite_schema WHERE name = ?", String(name));
      const made = String(sql).replace(/^CREATE (TABLE|VIEW|TRIGGER|VIRTUAL TABLE) /, "$&temp.");
      if (exists.length === 0) this.all(made);
      if (type !== "table" || made.startsWith("CREATE VIRTUAL")) continue;
      const columns = this.all("SELECT name FROM pragma_table_info(?, 'temp')", String(name));
      const hasRowid = !/WITHOUT\s+ROWID[\s\w,]*$/i.test(made);
      const names = [...(hasRowid ? ["_rowid_"] : []), ...columns.map(String).map(quote)];
      this.all(`DELETE FROM ${own}`);
      this.all(`INSERT INTO ${own} (${names}) SELECT ${names} FROM "kept temp".${own.slice(5)}`);
    }
    call("execSql", this.id, 'PRAGMA writable_schema = OFF; DETACH "kept temp"');
  }
}
