import { messageOf } from "../../../../../base/failure";
import type { Connection, SqliteError } from "../../../../../tables/sqlite/connection";
import type { Disk } from "../../../../../tables/sqlite/database-file";
import type { Sqlite } from "../../../../../tables/sqlite/sqlite";
import type { Statement } from "../../../../../tables/sqlite/statement";
import { quoteName } from "../../../../../tables/sqlite/values";
import { decode, encode } from "../../system/bytes";
import type { Call } from "../../system/call";
import { Jump } from "../../system/endings";
import { ENTRY_BYTES } from "../../system/limits";
import type { Output } from "../../system/streams";
import { zoneOf } from "../../time/zones";
import type { Cell } from "./cells";
import { isColumnar } from "./columns";
import { defineExtras } from "./extras";
import { format, planOf, type Style } from "./modes";

const PIECE_LENGTH = 16 * 1024;

function diskOf({ files, caller }: Call): Disk {
  return {
    resolve: (name) => files.resolve(name),
    read: (path) => (files.isFile(path) ? files.read(path) : undefined),
    create: (path) => files.write(path, new Uint8Array()),
    remove: (path) => files.remove(path),
    replace: (path, make) => files.writeLater(path, make),
    count: (bytes) => caller.machine.run.countWritten(bytes),
  };
}

/** The place of an error in its statement. */
function pointAt(sql: string, offset = -1): string {
  if (offset < 0) return "";
  const start = Math.max(0, offset - 50);
  const bytes = encode(sql);
  const shown = decode(bytes.subarray(start, start + 78)).replace(/\s/g, " ");
  const column = offset - start;
  const mark =
    column < 25
      ? `${" ".repeat(column)}^--- error here`
      : `${" ".repeat(column - 14)}error here ---^`;
  return `\n  ${shown.toWellFormed()}\n  ${mark}`;
}

/** One run of `sqlite3`. */
export class Session {
  readonly style: Style = {
    ...{ mode: "list", separator: "|", newline: "\n", nullText: "", table: "table" },
    ...{ hasHeader: false, widths: [], wrap: 0, isQuoted: false },
    quoteName: (name) =>
      /^[a-z_]\w*$/i.test(name) && !this.sqlite.isKeyword(name) ? name : quoteName(name),
  };
  readonly flags = { bail: false, echo: false, changes: false, timer: false };
  /** True once an option or a command has said whether there are headers. */
  isHeaderChosen = false;
  isReadOnly = false;
  path = ":memory:";
  /** Where results go, if not to standard output. */
  output?: { stream: Output; isOnce: boolean };
  #connection?: Connection;

  constructor(
    readonly call: Call,
    readonly sqlite: Sqlite,
  ) {}

  get connection(): Connection {
    this.#connection ??= this.#open();
    return this.#connection;
  }

  #open(): Connection {
    const { call } = this;
    const shouldInterrupt = () => {
      try {
        call.process.check();
        return false;
      } catch {
        return true;
      }
    };
    const zone = zoneOf(call.env.TZ);
    const opening = { disk: diskOf(call), isReadOnly: this.isReadOnly, shouldInterrupt };
    try {
      const connection = this.sqlite.open(this.path, { ...opening, offsetAt: zone.offset });
      defineExtras(connection, call);
      return connection;
    } catch (error) {
      call.process.complain(`Error: unable to open database "${this.path}": ${messageOf(error)}`);
      throw new Jump("exit", 1);
    }
  }

  close(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  async print(pieces: Iterable<string>): Promise<void> {
    let text = "";
    try {
      for (const piece of pieces) {
        text += piece;
        if (text.length < PIECE_LENGTH) continue;
        const whole = text;
        text = "";
        await this.call.print(whole, this.output?.stream);
      }
    } finally {
      await this.call.print(text, this.output?.stream);
    }
  }

  /** `isHeld` if the caller keeps them all. */
  *rowsOf(statement: Statement, isHeld = false): Generator<Cell[]> {
    for (let size = 0; statement.step(); ) {
      const row = statement.row().map((value, at): Cell => {
        if (value === null || value instanceof Uint8Array) return { value };
        return { value, text: typeof value === "number" ? statement.text(at) : String(value) };
      });
      for (const { text } of isHeld ? row : []) size += ENTRY_BYTES + (text?.length ?? 0);
      this.call.process.limits.hold(size);
      yield row;
    }
  }

  /** Gives SQLite's code for an error, or 0. `line` is where in a script the SQL starts. */
  async runSql(sql: string, line?: number): Promise<number> {
    const { connection, style, flags } = this;
    const start = performance.now();
    let unprepared: string | undefined;
    try {
      const statements = connection.prepareEach(sql, (rest) => {
        unprepared = rest;
      });
      for (const statement of statements) {
        try {
          const rows = this.rowsOf(statement, isColumnar(style.mode));
          const isPlan = /^\s*explain\s+query\s+plan\b/i.test(statement.sql);
          await this.print(isPlan ? planOf([...rows]) : format(statement.names, rows, style));
        } finally {
          statement.finalize();
        }
      }
    } catch (error) {
      this.call.process.check();
      const { message, code, offset } = error as Partial<SqliteError>;
      if (code === undefined) throw error;
      const status = code & 0xff;
      const [inArgument, inScript] =
        unprepared === undefined ? ["stepping", "Runtime"] : ["in prepare", "Parse"];
      const head = line ? `${inScript} error near line ${line}:` : `Error: ${inArgument},`;
      const rest = unprepared?.trimStart() ?? "";
      const place = unprepared && pointAt(rest, (offset ?? -1) - (unprepared.length - rest.length));
      this.call.process.complain(
        `${head} ${message}${status > 1 ? ` (${status})` : ""}${place ?? ""}`,
      );
      return status;
    } finally {
      if (line && flags.timer)
        await this.print([`Run Time: real ${((performance.now() - start) / 1000).toFixed(3)}\n`]);
    }
    const { last, total } = connection.changes;
    if (line && flags.changes) await this.print([`changes: ${last}   total_changes: ${total}\n`]);
    return 0;
  }
}
