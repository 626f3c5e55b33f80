// The dot command `.import`.

import { messageOf } from "../../../../../base/failure";
import { journalsOf } from "../../../../../tables/sqlite/journals";
import { quoteName } from "../../../../../tables/sqlite/values";
import { loadBundle } from "../../../load-bundle";
import type * as Tables from "../../../tables/main";
import { unsupported } from "../../system/endings";
import type { Session } from "./session";

const USAGE = "Usage: .import [--csv] [--skip N] [--schema S] [--typed] [--sheet NAME] FILE TABLE";
/** The real program would read these as text, and make nonsense of them. */
const NOT_TEXT = /\.(xls[xmb]?|ods|parquet|json|jsonl|ndjson|db|sqlite3?)$/i;

interface Record {
  line: number;
  fields: string[];
}

function* recordsOf(text: string, separator: string, newline: string, takesQuotes: boolean) {
  const [column, row] = [separator, newline].map(
    (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`,
  );
  const end = `(${column}|\\r?${row}|$)`;
  const quoted = new RegExp(`"((?:[^"]+|""|"(?!${column}|\\r?${row}|$))*)("?)${end}`, "uy");
  const plain = new RegExp(`([^${column}${row}]*?)()${end}`, "uy");
  for (let [at, line] = [0, 1]; at < text.length; ) {
    const record: Record = { line, fields: [] };
    for (let ending = separator; ending === separator; ) {
      const pattern = takesQuotes && text[at] === '"' ? quoted : plain;
      pattern.lastIndex = at;
      const [whole = "", field = "", closing, after = ""] = pattern.exec(text) ?? [];
      if (pattern === quoted && !closing) throw new Error(`${line}: unterminated "-quoted field`);
      record.fields.push(pattern === quoted ? field.replaceAll('""', '"') : field);
      if (whole.includes(newline)) line += whole.split(newline).length - 1;
      at += whole.length;
      ending = after;
    }
    yield record;
  }
}

/** A repeated name gets its place added. */
function namesOf(fields: string[]): string[] {
  const names = fields.map((field) => field || "?");
  const count = (name: string) =>
    names.filter((n) => n.toLowerCase() === name.toLowerCase()).length;
  return names.map((name, index) => (count(name) > 1 ? `${name}_${index + 1}` : name));
}

export async function importFile(session: Session, args: string[]): Promise<boolean> {
  const { call, connection, style } = session;
  let { separator, newline } = style;
  let takesQuotes = style.mode !== "ascii";
  let [skip, isTyped] = [0, false];
  let [schema, sheet]: (string | undefined)[] = [];
  const words: string[] = [];
  for (let arg = args.shift(); arg !== undefined; arg = args.shift()) {
    const option = /^--?(.+)/.exec(arg)?.[1];
    if (!option) words.push(arg);
    else if (option === "csv") [separator, newline, takesQuotes] = [",", "\n", true];
    else if (option === "ascii") [separator, newline, takesQuotes] = ["\x1f", "\x1e", false];
    else if (option === "skip") skip = Number(args.shift());
    else if (option === "schema") schema = args.shift();
    else if (option === "sheet") sheet = args.shift();
    else if (option === "typed") isTyped = true;
    else throw unsupported(`.import ${arg}`, USAGE);
  }
  const [file, table] = words;
  if (!file || !table || words.length > 2 || !(skip >= 0)) throw new Error(USAGE);
  if (file.startsWith("|")) throw unsupported("A pipe in .import", "Pipe to /dev/stdin.");
  if (call.lacks(file)) throw new Error(`cannot open "${file}"`);
  const bytes = await call.open(file).all();

  if (isTyped || sheet !== undefined || NOT_TEXT.test(file)) {
    if (skip || schema) throw unsupported("--skip or --schema with types", "Leave it out.");
    const { run } = call.caller.machine;
    const { load, locateEngines } = await loadBundle<typeof Tables>(
      run.job.urls.tables,
      "The table libraries",
    );
    locateEngines(run.job.urls);
    const beside = (path: string) => (call.files.isFile(path) ? call.files.read(path) : undefined);
    const source = { bytes, path: file, journals: journalsOf(file, beside) };
    const { notes } = await load(() => connection, source, { table, sheet, ifExists: "append" });
    for (const note of notes) call.process.complain(`[${file}: ${note}]`);
    return true;
  }

  newline = newline.replace("\r\n", "\n");
  if (separator.length !== 1 || newline.length !== 1)
    throw new Error("the separators for import must be one character each");
  const text = call.decode(bytes).replace(/^\uFEFF/, "");
  if (!text.isWellFormed()) throw new Error(`${file} is not UTF-8. Convert it with iconv.`);
  const records = recordsOf(text, separator, newline, takesQuotes);
  while (skip-- > 0 && !records.next().done);
  const target = (schema ? `${quoteName(schema)}.` : "") + quoteName(table);
  const complain = (line: number, problem: string) =>
    call.process.complain(`${file}:${line}: ${problem}`);
  let isWhole = true;
  connection.atomically(() => {
    let width = connection.all(
      "SELECT 1 FROM pragma_table_info(?, ?)",
      table,
      schema ?? null,
    ).length;
    if (width === 0) {
      const header = records.next().value?.fields ?? [];
      const names = namesOf(header);
      const renamed = names.filter((name, at) => header[at] && name !== header[at]);
      if (renamed.length > 0) complain(1, `repeated names became ${renamed.join(", ")}`);
      if (names.length === 0) throw new Error(`${file}: empty file`);
      if (names.length === 1 && separator === "|" && names[0]?.includes(","))
        complain(1, "read as one column. For commas, use .import --csv");
      const columns = names.map((name) => `${quoteName(name)} TEXT`);
      const lines = columns.map((each, at) => (at > 0 && at % 4 === 0 ? `\n ${each}` : ` ${each}`));
      connection.exec(`CREATE TABLE ${target}(\n${lines.join(",").slice(1)})`);
      width = names.length;
    }
    const insert = connection.prepare(`INSERT INTO ${target} VALUES (${Array(width).fill("?")})`);
    for (const { line, fields } of records) {
      call.process.check();
      const found = `expected ${width} columns but found ${fields.length}`;
      if (fields.length < width) complain(line, `${found} - filling the rest with NULL`);
      if (fields.length > width) complain(line, `${found} - extras ignored`);
      try {
        insert.start(fields.slice(0, width));
        insert.run();
      } catch (error) {
        complain(line, `INSERT failed: ${messageOf(error)}`);
        // Such as a full disk, after which SQLite has undone all.
        if (!connection.isInTransaction) throw error;
        isWhole = false;
      }
    }
    insert.finalize();
  });
  return isWhole;
}
