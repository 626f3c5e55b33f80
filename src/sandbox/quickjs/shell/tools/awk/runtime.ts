// What a running awk program has: variables, the current record, and regexes.
import type { Call } from "../../system/call";
import { literal } from "../../text/brackets";
import { endOf, Regex } from "../../text/regex";
import { Cell, Heap, type Table } from "./cells";
import { Random } from "./random";
import { Field, isTrue, sprintf, toNumber, toText, UNSET, type Value } from "./values";

const DEFAULTS = {
  FS: " ",
  OFS: " ",
  ORS: "\n",
  RS: "\n",
  SUBSEP: "\x1c",
  CONVFMT: "%.6g",
  OFMT: "%.6g",
};
const MAX_CACHED = 500;

export class Runtime {
  readonly heap: Heap;
  readonly random = new Random();
  /** The parameters of the function that is running. */
  frame: Cell[] = [];
  readonly #globals = new Map<string, Cell>();
  readonly #regexes = new Map<string, Regex>();
  #record: string | undefined = "";
  #fields: Value[] | undefined = [];
  /** What FS and FPAT were when the record was read. */
  #splitting: [separator: Value, pattern: Value] = [" ", UNSET];
  /** What OFS was when a field last changed. */
  #joiner = " ";
  readonly #fs = this.global("FS");
  readonly #fpat = this.global("FPAT");
  readonly #convfmt = this.global("CONVFMT");
  readonly #ignoreCase = this.global("IGNORECASE");

  constructor(readonly call: Call) {
    this.heap = new Heap(call.process.limits);
    const counters = { NR: 0, FNR: 0, RSTART: 0, RLENGTH: -1 };
    for (const [name, value] of Object.entries({ ...DEFAULTS, ...counters }))
      this.global(name).value = value;
  }

  global(name: string): Cell {
    const cell = this.#globals.get(name) ?? new Cell();
    this.#globals.set(name, cell);
    return cell;
  }

  table(name: string): Table {
    return this.global(name).asTable(this.heap);
  }

  setting(name: string): string {
    return this.text(this.global(name).value);
  }

  readonly text = (value: Value): string =>
    typeof value === "number" ? toText(value, toText(this.#convfmt.value)) : toText(value);

  format([template = "", ...values]: Value[]): string {
    return sprintf(this.text(template), values, {
      bytewise: this.call.bytewise,
      textOf: this.text,
    });
  }

  get ignoresCase(): boolean {
    return this.#ignoreCase.value !== UNSET && isTrue(this.#ignoreCase.value);
  }

  regex(source: string): Regex {
    const flags = this.ignoresCase ? "i" : "";
    const key = flags ? `\0${source}` : source;
    const known = this.#regexes.get(key);
    if (known) return known;
    const { call } = this;
    const warn = (message: string) => call.process.complain(`awk: warning: ${message}`);
    const regex = Regex.posix(
      source,
      { extended: true, escapes: "awk", bytewise: call.bytewise, warn },
      flags,
    );
    if (this.#regexes.size > MAX_CACHED) this.#regexes.clear();
    this.#regexes.set(key, regex);
    return regex;
  }

  /** As FS does: a space stands for any blanks, and one other character for itself. */
  split(text: string, separator: string | Regex): string[] {
    if (text === "") return [];
    if (separator === " ") return text.match(/[^ \t\n]+/g) ?? [];
    if (separator === "") return [...text];
    if (typeof separator === "string" && separator.length === 1) return text.split(separator);
    const parts: string[] = [];
    let start = 0;
    for (const match of (typeof separator === "string" ? this.regex(separator) : separator).findAll(
      text,
    )) {
      if (match[0] === "") continue;
      parts.push(text.slice(start, match.index));
      start = endOf(match);
    }
    return [...parts, text.slice(start)];
  }

  get record(): string {
    this.#record ??= this.fields.map(this.text).join(this.#joiner);
    return this.#record;
  }

  set record(text: string) {
    [this.#record, this.#fields] = [text, undefined];
    this.#splitting = [this.#fs.value, this.#fpat.value];
  }

  get fields(): Value[] {
    this.#fields ??= this.asFields(this.#splitRecord());
    return this.#fields;
  }

  asFields(texts: string[]): Field[] {
    this.call.process.limits.checkEntries(texts.length);
    return texts.map((text) => new Field(text));
  }

  #splitRecord(): string[] {
    const { record } = this;
    const [separator, pattern] = [this.text(this.#splitting[0]), this.text(this.#splitting[1])];
    if (pattern)
      return record ? Array.from(this.regex(pattern).findAll(record), ([text]) => text) : [];
    const splitsLines = separator.length === 1 && separator !== " " && this.setting("RS") === "";
    return this.split(record, splitsLines ? new Regex(`${literal(separator)}|\\n`) : separator);
  }

  field(index: number): Value {
    if (index < 0) throw new Error(`attempt to access field ${index}`);
    return index === 0 ? new Field(this.record) : (this.fields[index - 1] ?? "");
  }

  setField(index: number, value: Value): void {
    if (index < 0) throw new Error(`attempt to access field ${index}`);
    if (index === 0) this.record = this.text(value);
    else {
      this.resize(Math.max(index, this.fields.length));
      this.fields[index - 1] = value;
    }
  }

  resize(count: Value): void {
    const [{ fields }, length] = [this, Math.trunc(toNumber(count))];
    if (length < 0) throw new Error("NF set to a negative value");
    this.call.process.limits.hold(length * 8);
    while (fields.length < length) fields.push("");
    fields.length = length;
    [this.#record, this.#joiner] = [undefined, this.setting("OFS")];
  }
}
