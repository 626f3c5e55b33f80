// awk's input. A program runs without waiting, so what it may ask for is fetched beforehand.
import type { Input } from "../../system/streams";
import { unescaped } from "../../text/escapes";
import { endOf } from "../../text/regex";
import type { Runtime } from "./runtime";
import { Field, toNumber } from "./values";

/** The records of one input. */
export class Records {
  #text = "";
  #at = 0;
  hasEnded = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly input: Input,
  ) {}

  /** Reads some more lines. Where records are not lines, it reads all. */
  async more(): Promise<void> {
    const byLines = this.runtime.setting("RS") === "\n";
    const bytes = byLines ? await this.input.line(undefined, true) : await this.input.all();
    this.#add(bytes, !bytes || !byLines);
  }

  /** Takes the rest, which must have been fetched. */
  finish(): this {
    if (!this.hasEnded) this.#add(this.input.take(), true);
    return this;
  }

  #add(bytes: Uint8Array | undefined, hasEnded: boolean): void {
    this.#text = this.#text.slice(this.#at) + (bytes ? this.runtime.call.decode(bytes) : "");
    [this.#at, this.hasEnded] = [0, hasEnded];
  }

  /** Nothing, if no whole record is at hand. */
  next(): string | undefined {
    const { runtime } = this;
    const [text, separator] = [this.#text, runtime.setting("RS")];
    if (separator !== "\n" && !this.hasEnded) return undefined;
    while (separator === "" && text[this.#at] === "\n") this.#at++;
    const start = this.#at;
    if (start >= text.length) return undefined;
    let end: number;
    if (separator.length === 1) {
      end = text.indexOf(separator, start);
      this.#at = end + 1;
    } else {
      const regex = runtime.regex(separator || "\n\n+|\n$");
      let match = regex.find(text, start);
      while (match?.[0] === "")
        match = match.index < text.length ? regex.find(text, match.index + 1) : null;
      [end, this.#at] = match ? [match.index, endOf(match)] : [-1, 0];
    }
    if (end < 0) this.#at = end = text.length;
    runtime.global("RT").value = text.slice(end, this.#at);
    return text.slice(start, end);
  }
}

/** Applies `name=value`, and tells whether the text was that. */
export function assignFrom(runtime: Runtime, text: string): boolean {
  const [, name, value = ""] = /^([a-z_]\w*)=(.*)$/is.exec(text) ?? [];
  if (name) runtime.global(name).value = new Field(unescaped(value, "awk"));
  return Boolean(name);
}

/** The files in ARGV, one after another. */
export class MainInput {
  #records: Records | undefined;
  #index = 0;
  #hasOpened = false;
  readonly #counters;

  constructor(private readonly runtime: Runtime) {
    this.#counters = [runtime.global("NR"), runtime.global("FNR")];
  }

  /** The next record that is at hand. */
  next(): string | undefined {
    const record = this.#records?.next();
    if (record !== undefined)
      for (const cell of this.#counters) cell.value = toNumber(cell.value) + 1;
    return record;
  }

  /** Makes more records ready, or gives false at the end. */
  async more(): Promise<boolean> {
    if (!this.#records || this.#records.hasEnded) return this.#openNext();
    await this.#records.more();
    return true;
  }

  /** For `getline`, which cannot wait. */
  nextNow(): string | undefined {
    do {
      this.#records?.finish();
      const record = this.next();
      if (record !== undefined) return record;
    } while (this.#openNext());
    return undefined;
  }

  skipFile(): void {
    this.#records = undefined;
  }

  #openNext(): boolean {
    const { runtime } = this;
    while (++this.#index < toNumber(runtime.global("ARGC").value)) {
      const name = runtime.text(runtime.table("ARGV").entries.get(`${this.#index}`) ?? "");
      if (name !== "" && !assignFrom(runtime, name)) return this.#open(name);
    }
    return !this.#hasOpened && this.#open("-");
  }

  #open(name: string): true {
    const { runtime } = this;
    this.#hasOpened = true;
    this.#records = undefined;
    if (runtime.call.files.isFolder(name)) {
      runtime.call.process.complain(`awk: warning: ${name} is a directory: skipped`);
      return true;
    }
    this.#records = new Records(runtime, runtime.call.open(name));
    runtime.global("FILENAME").value = name;
    runtime.global("FNR").value = 0;
    runtime.global("ARGIND").value = this.#index;
    return true;
  }
}
