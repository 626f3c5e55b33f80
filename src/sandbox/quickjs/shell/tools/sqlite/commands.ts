// The input of `sqlite3`: SQL, and dot commands.
import { messageOf } from "../../../../../base/failure";
import { JOURNALS } from "../../../../../tables/sqlite/journals";
import { Jump, unsupported } from "../../system/endings";
import { isColumnar } from "./columns";
import { importFile } from "./import";
import { MODES } from "./modes";
import { describe, dump, listNames } from "./schema";
import type { Session } from "./session";

const MAX_DEPTH = 25;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const SEPARATORS: Record<string, string[]> = {
  list: ["|", "\n"],
  csv: [",", "\r\n"],
  tabs: ["\t"],
  quote: [",", "\n"],
  ascii: ["\x1f", "\x1e"],
};

/** False if it failed, and has said why. */
type Command = (session: Session, args: string[], depth: number) => unknown;

function wordsOf(line: string): string[] {
  const unescaped = (text: string) =>
    text.replace(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
      /[0-7]/.test(code) ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Array.from(
    line.matchAll(/'([^']*)'?|"((?:\\.|[^"])*)"?|\S+/g),
    ([whole, single, double]) => single ?? unescaped(double ?? whole),
  );
}

function isOn([word = ""]: string[]): boolean {
  if (/^(on|yes|true|1|off|no|false|0)$/i.test(word)) return /^(on|y|t|1)/i.test(word);
  throw new Error(`Not a boolean value: "${word}". Use on or off.`);
}

/** The other words, once every option is one of those `known`. */
function without(args: string[], ...known: string[]): string[] {
  const odd = args.find((arg) => /^-./.test(arg) && !known.includes(arg.replace(/^--?/, "")));
  if (odd) throw unsupported(`The option ${odd}`, "Leave it out.");
  return args.filter((arg) => !/^-./.test(arg));
}

const has = (args: string[], option: string) =>
  args.some((arg) => arg.replace(/^--?/, "-") === `-${option}`);

export function setMode({ style }: Session, mode: string): void {
  const [separator = style.separator, newline = isColumnar(mode) ? "\n" : style.newline] =
    SEPARATORS[mode] ?? [];
  Object.assign(style, { mode, separator, newline: mode === "line" ? "\n" : newline });
}

const mode: Command = (session, args) => {
  const { style } = session;
  const wrapAt = args.findIndex((arg) => /^--?wrap$/.test(arg));
  const wrap = wrapAt < 0 ? 60 : Number(args.splice(wrapAt, 2)[1]);
  const [word, table = "table"] = without(args, "quote", "noquote");
  if (word === undefined) return session.print([`current output mode: ${style.mode}\n`]);
  const name = MODES.find((each) => each.startsWith(word) || `${each}s` === word);
  if (!name) throw new Error(`mode should be one of: ${MODES.join(" ")}`);
  setMode(session, name === "qbox" ? "box" : name);
  Object.assign(style, { table, wrap, isQuoted: name === "qbox" || has(args, "quote") });
  if (name === "column" && !session.isHeaderChosen) style.hasHeader = true;
  return true;
};

const redirect =
  (isOnce: boolean): Command =>
  (session, args) => {
    const [name = "stdout"] = without(args, "bom");
    if (name.startsWith("|")) throw unsupported("A pipe", "Pipe the output of sqlite3.");
    const path = { stdout: "/dev/stdout", stderr: "/dev/stderr", off: "/dev/null" }[name] ?? name;
    session.output = { stream: session.call.process.create(path), isOnce };
    return has(args, "bom") ? session.print(["\uFEFF"]) : true;
  };

function removeDatabase({ call: { files } }: Session, path: string): void {
  for (const ending of ["", ...JOURNALS, "-shm"])
    if (files.isFile(path + ending)) files.remove(path + ending);
}

const save: Command = (session, args) => {
  const [path, schema] = without(args).reverse();
  if (!path) throw new Error("missing FILENAME argument on .backup");
  const bytes = session.connection.serialize(schema);
  removeDatabase(session, path);
  session.call.files.write(path, bytes);
};

const flag =
  (name: keyof Session["flags"]): Command =>
  ({ flags }, args) => {
    flags[name] = isOn(args);
  };

const exit: Command = (_, [code = "0"]) => {
  throw new Jump("exit", Number(code) & 255);
};

/** A name may be shortened, and then means the first that starts so. */
const COMMANDS: Record<string, Command> = {
  tables: (session, [pattern]) => session.print(listNames(session, "tables", pattern)),
  indexes: (session, [pattern]) => session.print(listNames(session, "indexes", pattern)),
  indices: (session, [pattern]) => session.print(listNames(session, "indexes", pattern)),
  schema: (session, args) =>
    session.print(describe(session, without(args, "indent", "nosys")[0], has(args, "nosys"))),
  fullschema: (session) => session.print(describe(session, undefined, true)),
  dump: (session, args) =>
    session.print(dump(session, without(args, "data-only", "newlines"), has(args, "data-only"))),
  databases: (session) =>
    session.print(
      session.connection
        .all("PRAGMA database_list")
        .map(([, name, file]) => `${name}: ${file || '""'} r/${session.isReadOnly ? "o" : "w"}\n`),
    ),
  import: importFile,
  mode,
  headers(session, args) {
    session.style.hasHeader = isOn(args);
    session.isHeaderChosen = true;
  },
  separator({ style }, [separator = style.separator, newline = style.newline]) {
    Object.assign(style, { separator, newline });
  },
  nullvalue({ style }, [text = ""]) {
    style.nullText = text;
  },
  width({ style }, args) {
    style.widths = args.map((arg) =>
      Math.max(-1000, Math.min(Number.parseInt(arg, 10) || 0, 1000)),
    );
  },
  output: redirect(false),
  once: redirect(true),
  print: (session, args) => session.print([`${args.join(" ")}\n`]),
  async read(session, [name = ""], depth) {
    if (session.call.lacks(name)) throw new Error(`cannot open "${name}"`);
    if (depth >= MAX_DEPTH) throw new Error(`Input nesting limit (${MAX_DEPTH}) reached.`);
    return runScript(session, await session.call.text(name), depth + 1);
  },
  open(session, args) {
    session.close();
    session.path = without(args, "new", "readonly")[0] ?? ":memory:";
    session.isReadOnly = has(args, "readonly");
    if (has(args, "new")) removeDatabase(session, session.path);
    return session.connection;
  },
  backup: save,
  save,
  dbconfig(session, [name, ...rest]) {
    if (name !== "dqs_dml" && name !== "dqs_ddl" && name !== "defensive")
      throw unsupported(`.dbconfig ${name ?? ""}`, "There are dqs_dml, dqs_ddl and defensive.");
    session.connection.configure(name, isOn(rest));
    return session.print([`${name.padStart(19)} ${isOn(rest) ? "on" : "off"}\n`]);
  },
  ...{ bail: flag("bail"), echo: flag("echo"), changes: flag("changes"), timer: flag("timer") },
  timeout: () => {},
  version: (session) => session.print([`SQLite ${versionOf(session)}\n`]),
  help: (session) => session.print([`${commandList()}\n`]),
  exit,
  quit: exit,
};

export const commandList = (): string =>
  `The dot commands are ${Object.keys(COMMANDS).sort().join(", ").replace(/\w+/g, ".$&")}.`;

export const versionOf = ({ connection }: Session): string =>
  String(connection.all("SELECT sqlite_version() || ' ' || sqlite_source_id()"));

async function runCommand(session: Session, line: string, depth: number): Promise<number> {
  const [word = "", ...args] = wordsOf(line.slice(1));
  try {
    const name = Object.keys(COMMANDS).find((each) => word && each.startsWith(word));
    if (!name) throw unsupported(`.${word}`, commandList());
    return (await COMMANDS[name]?.(session, args, depth)) === false ? 1 : 0;
  } catch (error) {
    if (error instanceof Jump) throw error;
    session.call.process.check();
    session.call.process.complain(`Error: ${messageOf(error)}`);
    return 1;
  }
}

/** A dot command or some SQL. Gives its status. */
export async function runPart(session: Session, text: string, line?: number, depth = 0) {
  const { output } = session;
  if (session.flags.echo) await session.print([`${text}\n`]);
  const status = await (text.startsWith(".")
    ? runCommand(session, text, depth)
    : session.runSql(text, line));
  if (output?.isOnce && output === session.output) session.output = undefined;
  return status;
}

/** False if any part failed. */
export async function runScript(session: Session, script: string, depth = 0): Promise<boolean> {
  let [sql, start, isSound] = ["", 0, true];
  const lines = script.replace(/^\uFEFF/, "").split(/\r?\n/);
  for (const [index, line] of lines.entries()) {
    if (sql === "") {
      if (/^#|^\s*(--.*)?$/.test(line)) continue;
      start = index + 1;
    }
    const isCommand = sql === "" && line.startsWith(".");
    sql += sql === "" ? line : `\n${line}`;
    if (/^\s*\/\*((?!\*\/).)*\*\/\s*$/s.test(line.includes("*/") ? sql : "")) sql = "";
    if (!isCommand && !(line.includes(";") && session.sqlite.isComplete(sql))) continue;
    if ((await runPart(session, sql, start, depth)) !== 0) isSound = false;
    if (!isSound && session.flags.bail) return false;
    sql = "";
  }
  return (sql === "" || (await runPart(session, sql.trimEnd(), start, depth)) === 0) && isSound;
}
