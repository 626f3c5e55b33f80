import type { Disk } from "./database-file";
import { Statement } from "./statement";
import type { SqlValue } from "./values";
import type { Client } from "./vfs";
import type { Wasm } from "./wasm";

const NOT_A_DATABASE = 26;
const [READ_ONLY, READ_WRITE_CREATE, URI] = [1, 6, 0x40];
const SETTINGS = { defensive: 1010, dqs_dml: 1013, dqs_ddl: 1014 };
const [UTF8, FREE_AND_RESIZE] = [1, 3];
/** How many of SQLite's instructions pass between two looks at `shouldInterrupt`. */
const PROGRESS_STEPS = 100_000;

export type Phase = "call" | "step" | "inverse" | "value" | "final";
/** `group` tells apart the groups that an aggregate is at work on. */
export type SqlFunction = (phase: Phase, args: SqlValue[], group: number) => SqlValue;

/** What the connections of one instance share. */
export interface Instance {
  readonly wasm: Wasm;
  /** The connection that is at work. */
  active: Connection;
  readonly functions: SqlFunction[];
  /** C pointers, which serve every connection and function. */
  readonly callbacks: Record<Phase | "progress", number>;
}

export interface Opening {
  disk: Disk;
  isReadOnly?: boolean;
  /** Whether "word" is text where no column has that name. */
  takesDoubleQuotedText?: boolean;
  shouldInterrupt?(): boolean;
  /** How many milliseconds the clocks are ahead of UTC. By default, the browser's. */
  offsetAt?(time: number): number;
}

export class SqliteError extends Error {
  constructor(
    message: string,
    /** The extended result code. */
    readonly code: number,
    readonly meaning: string,
    /** Where in the statement, in bytes, or -1. */
    readonly offset: number,
  ) {
    super(message);
  }
}

export class Connection implements Client {
  readonly disk: Disk;
  readonly pointer: number;
  readonly statements = new Set<Statement>();
  problem?: string;

  constructor(
    readonly sqlite: Instance,
    path: string,
    readonly opening: Opening,
  ) {
    const { wasm, callbacks } = sqlite;
    this.disk = opening.disk;
    const flags = URI | (opening.isReadOnly ? READ_ONLY : READ_WRITE_CREATE);
    const status = wasm.lend(path, (name) => this.enter().open_v2(name, wasm.out, flags, 0));
    this.pointer = wasm.int(wasm.out);
    if (status !== 0) {
      const error = this.error();
      this.close();
      throw error;
    }
    for (const setting of ["dqs_dml", "dqs_ddl"] as const)
      this.configure(setting, Boolean(opening.takesDoubleQuotedText));
    wasm.api.progress_handler(this.pointer, PROGRESS_STEPS, callbacks.progress, 0);
  }

  configure(setting: keyof typeof SETTINGS, isOn: boolean): void {
    this.sqlite.wasm.api._wasm_db_config_ip(this.pointer, SETTINGS[setting], Number(isOn), 0);
  }

  /** For any call that may reach a file. */
  enter() {
    this.sqlite.active = this;
    this.problem = undefined;
    return this.sqlite.wasm.api;
  }

  /** That of the last call. */
  error(): SqliteError {
    const { wasm } = this.sqlite;
    const { api } = wasm;
    const code = api.extended_errcode(this.pointer);
    const why = code === NOT_A_DATABASE ? "It may be encrypted or damaged." : this.problem;
    const message = wasm.text(api.errmsg(this.pointer)) + (why ? `. ${why}` : "");
    const meaning = wasm.text(api.errstr(code));
    return new SqliteError(message, code, meaning, api.error_offset(this.pointer));
  }

  get isInTransaction(): boolean {
    return this.sqlite.wasm.api.get_autocommit(this.pointer) === 0;
  }

  get changes(): { last: number; total: number; rowid: bigint } {
    const { changes, total_changes, last_insert_rowid } = this.sqlite.wasm.api;
    const at = this.pointer;
    return { last: changes(at), total: total_changes(at), rowid: BigInt(last_insert_rowid(at)) };
  }

  /** Each is prepared once the one before it has had its turn, and is the caller's to finalize. */
  *prepareEach(sql: string, onFailure?: (rest: string) => void): Generator<Statement, undefined> {
    const { wasm } = this.sqlite;
    const [text] = wasm.put(sql);
    try {
      for (let start = text; wasm.bytes[start] !== 0; ) {
        if (this.enter().prepare_v2(this.pointer, start, -1, wasm.out, wasm.out + 4) !== 0) {
          onFailure?.(wasm.text(start));
          throw this.error();
        }
        const [pointer, end] = [wasm.int(wasm.out), wasm.int(wasm.out + 4)];
        if (pointer !== 0) yield new Statement(this, pointer, wasm.text(start, end - start));
        start = end;
      }
    } finally {
      wasm.api.free(text);
    }
  }

  /** The first statement. */
  prepare(sql: string): Statement {
    for (const statement of this.prepareEach(sql)) return statement;
    throw new Error("The SQL query contains no statements.");
  }

  exec(sql: string): void {
    for (const statement of this.prepareEach(sql)) statement.use(() => statement.run());
  }

  all(sql: string, ...values: SqlValue[]): SqlValue[][] {
    const statement = this.prepare(sql);
    return statement.use(() => {
      const rows = [];
      for (statement.start(values); statement.step(); ) rows.push(statement.row());
      return rows;
    });
  }

  /** All of `work` or none, also inside a transaction. */
  atomically(work: () => void): void {
    this.exec("SAVEPOINT fumehood");
    try {
      work();
      this.exec("RELEASE fumehood");
    } catch (error) {
      if (this.isInTransaction) this.exec("ROLLBACK TO fumehood; RELEASE fumehood");
      throw error;
    }
  }

  define(
    name: string,
    { kind, count, flags }: { kind: string; count: number; flags: number },
    work: SqlFunction,
  ): void {
    const { wasm, functions, callbacks } = this.sqlite;
    const { call, step, final, value, inverse } = callbacks;
    const status = wasm.lend(name, (text) => {
      const head = [this.pointer, text, count, UTF8 | flags, functions.push(work) - 1];
      if (kind === "window")
        return wasm.api.create_window_function(...head, step, final, value, inverse, 0);
      const parts = kind === "aggregate" ? [0, step, final] : [call, 0, 0];
      return wasm.api.create_function_v2(...head, ...parts, 0);
    });
    if (status !== 0) throw this.error();
  }

  /** The bytes that a file of this database would have. */
  serialize(schema = "main"): Uint8Array<ArrayBuffer> {
    const { wasm } = this.sqlite;
    const size = wasm.out + 8;
    const start = wasm.lend(schema, (name) => this.enter().serialize(this.pointer, name, size, 0));
    if (start === 0 && wasm.int(size) !== 0) throw new Error(`${schema} could not be copied.`);
    const bytes = wasm.bytes.slice(start, start + wasm.int(size));
    wasm.api.free(start);
    return bytes;
  }

  /** Makes it a database in memory, with these bytes. */
  deserialize(schema: string, bytes: Uint8Array): void {
    const { wasm } = this.sqlite;
    const [start, length] = wasm.put(bytes);
    const size = BigInt(length);
    const status = wasm.lend(schema, (name) =>
      this.enter().deserialize(this.pointer, name, start, size, size, FREE_AND_RESIZE),
    );
    if (status !== 0) throw this.error();
  }

  /** What is not committed is rolled back. */
  close(): void {
    for (const statement of this.statements) statement.finalize();
    this.enter().close_v2(this.pointer);
  }
}
