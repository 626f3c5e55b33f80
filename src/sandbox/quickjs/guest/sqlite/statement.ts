import type { Prepared, Rows, Stepping, Wire } from "../../sqlite-calls";
import { call } from "../bridge";
import { withCode } from "../errors";
import { type Link, running } from "./link";
import { checkFlag, fromWire, toWire, wrongState, wrongType } from "./values";

const ROWS_PER_BATCH = 2000;

export interface StatementOptions {
  readBigInts: boolean;
  returnArrays: boolean;
  allowBareNamedParameters: boolean;
  allowUnknownNamedParameters: boolean;
}

type MakeRow = (cells: unknown[]) => object;

/** An object literal is the fastest way to make a row. Names enter it as JSON strings. */
function rowMaker(names: string[]): MakeRow {
  const key = (name: string) => (name === "__proto__" ? '["__proto__"]' : JSON.stringify(name));
  const cells = names.map((name, index) => `${key(name)}: cells[${index}]`);
  return new Function("cells", `return { __proto__: null, ${cells.join()} }`) as MakeRow;
}

let latest: { key: string; makeRow: MakeRow } | undefined;

export class StatementSync {
  readonly #link: Link;
  readonly #options: StatementOptions;
  #prepared: Prepared;
  #session: object;
  /** Counts its starts, since each ends an earlier iterator. */
  #starts = 0;

  constructor(link: Link, sql: string, options: StatementOptions) {
    if (!options) throw withCode(new Error("Illegal constructor"), "ERR_ILLEGAL_CONSTRUCTOR");
    this.#link = link;
    this.#options = options;
    this.#prepared = call("prepareSql", link.id, sql);
    this.#session = link.session;
  }

  get sourceSQL(): string {
    return this.#use(() => this.#prepared.sql);
  }

  get expandedSQL(): string {
    return this.#use((id) => call("describeSql", id)).expandedSql;
  }

  columns(): object[] {
    const { columns } = this.#use((id) => call("describeSql", id));
    return columns.map((column) => ({ __proto__: null, ...column }));
  }

  run(...args: unknown[]): object {
    const values = this.#bind(args);
    const result = this.#use((id) => call("runSql", id, values, this.#options.readBigInts));
    const [changes, lastInsertRowid] = result.map(fromWire);
    return { changes, lastInsertRowid };
  }

  get(...args: unknown[]): object | undefined {
    return this.#toRows(this.#step({ values: this.#bind(args), most: 1, isLast: true }))[0];
  }

  all(...args: unknown[]): object[] {
    let batch = this.#step({ values: this.#bind(args), most: ROWS_PER_BATCH });
    const rows = this.#toRows(batch);
    while (!batch.isDone) {
      batch = this.#step({ most: ROWS_PER_BATCH });
      rows.push(...this.#toRows(batch));
    }
    return rows;
  }

  iterate(...args: unknown[]): IterableIterator<object> {
    this.#step({ values: this.#bind(args), most: 0 });
    const [start, session] = [this.#starts, this.#session];
    let isDone = false;
    const isCurrent = () => this.#use(() => start === this.#starts && session === this.#session);
    const end = () => ({ __proto__: null, done: true, value: null });
    const iterator = {
      next: () => {
        if (isDone) return end();
        if (!isCurrent())
          throw wrongState("iterator was invalidated by a new start, or by the end of its run");
        isDone = true;
        const [value] = this.#toRows(this.#step({ most: 1 }));
        isDone = !value;
        return value ? { __proto__: null, done: false, value } : end();
      },
      return: () => {
        if (!isDone && isCurrent()) this.#step({ most: 0, isLast: true });
        isDone = true;
        return end();
      },
    };
    return Object.setPrototypeOf(iterator, Object.getPrototypeOf(Object.getPrototypeOf([].keys())));
  }

  setReadBigInts(value: unknown): void {
    this.#options.readBigInts = checkFlag("readBigInts", value);
  }

  setReturnArrays(value: unknown): void {
    this.#options.returnArrays = checkFlag("returnArrays", value);
  }

  setAllowBareNamedParameters(value: unknown): void {
    this.#options.allowBareNamedParameters = checkFlag("allowBareNamedParameters", value);
  }

  setAllowUnknownNamedParameters(value: unknown): void {
    this.#options.allowUnknownNamedParameters = checkFlag("enabled", value);
  }

  /** Prepares it again if it is from an earlier run, or the worker has let it go. */
  #use<Result>(work: (id: number) => Result | undefined): Result {
    const link = this.#link;
    if (link.isClosed) throw wrongState("statement has been finalized");
    const database = link.id;
    return running(() => {
      const result = link.session === this.#session ? work(this.#prepared.id) : undefined;
      if (result !== undefined) return result;
      this.#prepared = call("prepareSql", database, this.#prepared.sql);
      this.#session = link.session;
      return work(this.#prepared.id) as Result;
    });
  }

  #step(stepping: Stepping): Rows {
    stepping.bigints = this.#options.readBigInts;
    return this.#use((id) => call("stepSql", id, stepping));
  }

  #toRows({ names, rows }: Rows): object[] {
    for (const row of rows as unknown[][])
      for (let index = 0; index < row.length; index++)
        if (typeof row[index] === "object") row[index] = fromWire(row[index] as Wire);
    if (this.#options.returnArrays || rows.length === 0) return rows;
    const key = names.join("\0");
    if (latest?.key !== key) latest = { key, makeRow: rowMaker(names) };
    return rows.map(latest.makeRow);
  }

  #bind(args: unknown[]): Wire[] {
    this.#starts++;
    const { parameters } = this.#prepared;
    const values: Wire[] = [];
    const [first] = args;
    const hasNames = typeof first === "object" && first !== null && !ArrayBuffer.isView(first);
    if (hasNames) {
      for (const [key, value] of Object.entries(first)) {
        const index = this.#indexOf(key);
        if (index >= 0) values[index] = wireFor(value, index);
        else if (!this.#options.allowUnknownNamedParameters)
          throw wrongState(`Unknown named parameter '${key}'`);
      }
    }
    for (let at = hasNames ? 1 : 0, index = 0; at < args.length; at++, index++) {
      while (parameters[index] && parameters[index]?.[0] !== "?") index++;
      values[index] = wireFor(args[at], index);
    }
    return values;
  }

  #indexOf(key: string): number {
    const { parameters } = this.#prepared;
    const exact = parameters.indexOf(key);
    if (exact >= 0 || !this.#options.allowBareNamedParameters) return exact;
    const [one, other] = parameters.filter((name) => name?.slice(1) === key);
    if (other)
      throw wrongState(
        `Cannot create bare named parameter '${key}' because of conflicting names '${one}' and '${other}'.`,
      );
    return one ? parameters.indexOf(one) : -1;
  }
}

function wireFor(value: unknown, index: number): Wire {
  const wire = toWire(typeof value === "boolean" ? BigInt(value) : value);
  if (wire !== undefined) return wire;
  throw wrongType(`Provided value cannot be bound to SQLite parameter ${index + 1}.`);
}
