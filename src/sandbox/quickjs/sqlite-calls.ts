// The calls behind `node:sqlite`. Ids last as long as the process.

/** A value as JSON. A plain number is a REAL on its way in. */
export type Wire = null | number | string | [kind: "integer" | "real" | "blob", text: string];

export interface DatabaseOptions {
  readOnly?: boolean;
  enableDoubleQuotedStringLiterals?: boolean;
  defensive?: boolean;
}

export interface Prepared {
  id: number;
  sql: string;
  parameters: (string | null)[];
}

export interface Stepping {
  /** With these, the statement starts anew. */
  values?: Wire[];
  /** How many rows to give at most. */
  most: number;
  /** Ends the statement after them. */
  isLast?: boolean;
  bigints?: boolean;
}

export interface Rows {
  names: string[];
  rows: Wire[][];
  isDone: boolean;
}

export interface FunctionShape {
  kind: "scalar" | "aggregate" | "window";
  /** Of arguments, or -1 for any. */
  count: number;
  flags: number;
  bigints: boolean;
}

/** What the worker asks of the guest, in the middle of a call. The answer is a `Wire`, or nothing for an error. */
export type CallBack =
  | { offsetAt: number }
  | { database: number; index: number; phase: string; args: Wire[]; group: number };

/** A call on a statement gives nothing if the worker has let it go. Prepare it again. */
export interface SqliteCalls {
  openDatabase(path: string, options: DatabaseOptions): number;
  closeDatabase(database: number): void;
  isInTransaction(database: number): boolean;
  execSql(database: number, sql: string): void;
  defineFunction(database: number, name: string, shape: FunctionShape & { index: number }): void;
  serializeDatabase(database: number, schema: string): Uint8Array<ArrayBuffer>;
  deserializeDatabase(database: number, schema: string, bytes: Uint8Array): void;
  /** How many bytes of databases may be kept among the variables. Nothing if those do not last. */
  roomForDatabases(): number | undefined;
  prepareSql(database: number, sql: string): Prepared;
  stepSql(statement: number, stepping: Stepping): Rows | undefined;
  /** Gives the count of changes, and the last rowid. */
  runSql(statement: number, values: Wire[], bigints: boolean): Wire[] | undefined;
  describeSql(statement: number): { expandedSql: string; columns: object[] } | undefined;
}
