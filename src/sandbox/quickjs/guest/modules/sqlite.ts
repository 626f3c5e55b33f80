// `worker/sqlite-calls.ts` is the other half.
import type { FunctionShape } from "../../sqlite-calls";
import { call } from "../bridge";
import { absent, absentError } from "../errors";
import { Link, running } from "../sqlite/link";
import { type StatementOptions, StatementSync } from "../sqlite/statement";
import { checkFlag, checkText, wrongState, wrongType } from "../sqlite/values";

const [DETERMINISTIC, DIRECT_ONLY] = [0x800, 0x80000];
const STATEMENT_DEFAULTS: StatementOptions = {
  readBigInts: false,
  returnArrays: false,
  allowBareNamedParameters: true,
  allowUnknownNamedParameters: false,
};
const DEFAULTS = {
  ...STATEMENT_DEFAULTS,
  ...{ open: true, readOnly: false, defensive: false, allowExtension: false },
  ...{ enableForeignKeyConstraints: true, enableDoubleQuotedStringLiterals: false },
};
const FUNCTION_DEFAULTS = {
  ...{ deterministic: false, directOnly: false, useBigIntArguments: false, varargs: false },
};
const ABSENT =
  "applyChangeset createSession createTagStore enableDefensive enableLoadExtension loadExtension setAuthorizer";

type Callback = (...args: unknown[]) => unknown;

/** The defaults, and what was given in their place. */
function flagsOf<Flags extends object>(given: unknown, defaults: Flags): Flags {
  if (given === undefined) return { ...defaults };
  if (typeof given !== "object" || !given)
    throw wrongType('The "options" argument must be an object.');
  const entries = Object.entries(defaults).map(([name, usual]) => {
    const value = Reflect.get(given, name);
    return [name, value === undefined ? usual : checkFlag(`options.${name}`, value)];
  });
  return Object.fromEntries(entries);
}

function checkFunction(name: string, value: unknown): Callback {
  if (typeof value === "function") return value as Callback;
  throw wrongType(`The "${name}" argument must be a function.`);
}

function shapeOf(kind: FunctionShape["kind"], count: number, options: unknown): FunctionShape {
  const flags = flagsOf(options, FUNCTION_DEFAULTS);
  return {
    kind,
    count: flags.varargs ? -1 : count,
    flags: (flags.deterministic ? DETERMINISTIC : 0) | (flags.directOnly ? DIRECT_ONLY : 0),
    bigints: flags.useBigIntArguments,
  };
}

function toLocation(path: unknown): string {
  const text = path instanceof Uint8Array ? Buffer.from(path).toString() : path;
  if (path instanceof URL && path.protocol === "file:") return path.href;
  if (typeof text === "string" && !text.includes("\0")) return text;
  throw wrongType('The "path" argument must be a string, Uint8Array, or URL without null bytes.');
}

class DatabaseSync {
  readonly #location: string;
  readonly #options: typeof DEFAULTS;
  #link: Link | undefined;

  constructor(path: unknown, options?: unknown) {
    this.#location = toLocation(path);
    this.#options = flagsOf(options, DEFAULTS);
    if (Object(options).limits) throw absentError("The option limits of sqlite.DatabaseSync");
    if (this.#options.open) this.open();
  }

  get #open(): Link {
    if (this.#link) return this.#link;
    throw wrongState("database is not open");
  }

  get isOpen(): boolean {
    return this.#link !== undefined;
  }

  get isTransaction(): boolean {
    return call("isInTransaction", this.#open.id);
  }

  open(): void {
    if (this.#link) throw wrongState("database is already open");
    this.#link = new Link(this.#location, this.#options, this.#options.enableForeignKeyConstraints);
  }

  close(): void {
    this.#open.close();
    this.#link = undefined;
  }

  exec(sql: unknown): void {
    const { id } = this.#open;
    running(() => call("execSql", id, checkText("sql", sql)));
  }

  prepare(sql: unknown, options?: unknown): StatementSync {
    const own = flagsOf(options, flagsOf(this.#options, STATEMENT_DEFAULTS));
    return new StatementSync(this.#open, checkText("sql", sql), own);
  }

  location(name: unknown = "main"): unknown {
    const sql = "SELECT file FROM pragma_database_list WHERE name = ?";
    return this.#open.all(sql, checkText("dbName", name))[0]?.[0] || null;
  }

  function(name: unknown, ...rest: unknown[]): void {
    const work = checkFunction("function", rest.length > 1 ? rest[1] : rest[0]);
    const shape = shapeOf("scalar", work.length, rest.length > 1 ? rest[0] : undefined);
    this.#open.define(checkText("name", name), shape, (_, args) => work(...args));
  }

  aggregate(name: unknown, options: unknown): void {
    const { start, step, inverse, result } = Object(options);
    if (start === undefined)
      throw wrongType('The "options.start" argument must be a function or a primitive value.');
    const count = Math.max(checkFunction("options.step", step).length, inverse?.length ?? 0, 1) - 1;
    const shape = shapeOf(inverse ? "window" : "aggregate", count, options);
    const groups = new Map<number, unknown>();
    this.#open.define(checkText("name", name), shape, (phase, args, group) => {
      if (!groups.has(group)) groups.set(group, typeof start === "function" ? start() : start);
      const state = groups.get(group);
      if (phase === "final") groups.delete(group);
      if (phase === "final" || phase === "value") return result ? result(state) : state;
      groups.set(group, (phase === "step" ? step : inverse)(state, ...args));
      return null;
    });
  }

  serialize(name: unknown = "main"): Uint8Array {
    return call("serializeDatabase", this.#open.id, checkText("dbName", name));
  }

  deserialize(bytes: unknown, { dbName = "main" }: { dbName?: unknown } = {}): void {
    if (!(bytes instanceof Uint8Array))
      throw wrongType('The "buffer" argument must be a Uint8Array.');
    call("deserializeDatabase", this.#open.id, checkText("options.dbName", dbName), bytes);
  }

  [Symbol.dispose ?? Symbol.for("nodejs.dispose")](): void {
    if (this.#link) this.close();
  }

  /** For `loadTable`. */
  [Symbol.for("fumehood.connection")](): number {
    return this.#open.id;
  }
}

for (const name of ABSENT.split(" ")) {
  const value = absent(`sqlite.DatabaseSync's ${name}`);
  Object.defineProperty(DatabaseSync.prototype, name, { value, writable: true });
}

/** Gives the number of pages. */
async function backup(database: DatabaseSync, path: unknown, options?: unknown): Promise<number> {
  const { source = "main", target = "main" } = Object(options);
  if (target !== "main") throw absentError("The option target of sqlite.backup");
  const bytes = database.serialize(source);
  const copy = new DatabaseSync(path);
  const file = String(copy.location());
  // This takes in the file's journals, which would spoil the copy.
  copy.exec("PRAGMA user_version = 0");
  copy.close();
  call("write", file, "w", bytes);
  return bytes.length && new DataView(bytes.buffer).getUint32(28);
}

export default { DatabaseSync, StatementSync, backup, constants: {} };
