// Runs sed's commands on each line.
import { splitBytes } from "../../system/bytes";
import type { Call } from "../../system/call";
import { escaped } from "../../text/escapes";
import type { Regex } from "../../text/regex";
import { type Reader, Writer } from "./lines";
import type { Address, Command, Substitution } from "./script";

/** How a round of the script ends. */
type Ending = "print" | "delete" | "again";

export class Editor {
  hasQuit = false;
  #space = "";
  #held = { text: "", isEnded: true };
  #line = { isEnded: true, file: "-" };
  #hasReplaced = false;
  #lastRegex: Regex | undefined;
  #appended: string[] = [];
  /** The ranges that are open, with the line that each began on. */
  readonly #open = new Map<Command, number>();
  readonly #begun = new Set<Command>();
  readonly #written = new Map<string, Writer>();
  readonly #read = new Map<string, string[]>();
  #reader!: Reader;
  #writer!: Writer;

  constructor(
    private readonly call: Call,
    private readonly commands: Command[],
    private readonly isQuiet: boolean,
    stdout: Writer,
  ) {
    for (const { name, text } of commands)
      if ("wWs".includes(name) && text)
        this.#written.set(
          text,
          text === "/dev/stdout" ? stdout : new Writer(call, call.process.create(text)),
        );
  }

  async edit(reader: Reader, writer: Writer): Promise<void> {
    [this.#reader, this.#writer] = [reader, writer];
    this.#open.clear();
    this.#begun.clear();
    for (const command of this.commands)
      if (command.from?.type === "line" && command.from.count === 0) this.#open.set(command, 0);
    let ending: Ending | undefined;
    while (!this.hasQuit) {
      if (reader.isLow || writer.isFull) await this.#catchUp();
      if (ending !== "again") {
        if (reader.isAtEnd) break;
        this.#space = this.#nextLine();
        this.#hasReplaced = false;
      }
      ending = undefined;
      for (let at = 0; at < this.commands.length && !ending; at++) {
        const command = this.commands[at] as Command;
        if (this.#selects(command) === command.isNegated) {
          if (command.name === "{") at = command.target ?? at;
        } else if (this.#branches(command)) at = (command.target ?? 0) - 1;
        else {
          if (writer.isFull || (reader.isLow && "nN".includes(command.name))) await this.#catchUp();
          ending = this.#perform(command);
        }
      }
      if ((ending ?? "print") === "print" && !this.isQuiet) this.#print();
      this.#append();
    }
    reader.giveBack();
    for (const each of [writer, ...this.#written.values()]) await each.flush();
  }

  async #catchUp(): Promise<void> {
    await this.#writer.flush();
    await this.#reader.fill();
  }

  #nextLine(): string {
    const line = this.#reader.next();
    this.#line = line ?? this.#line;
    return line?.text ?? "";
  }

  #print(writer = this.#writer): void {
    writer.line(this.#space, this.#line.isEnded);
  }

  #append(): void {
    if (this.#appended.length > 0)
      for (const text of this.#appended.splice(0)) this.#writer.write(text);
  }

  #regex(given: Regex | undefined): Regex {
    this.#lastRegex = given ?? this.#lastRegex;
    if (!this.#lastRegex) throw new Error("no previous regular expression");
    return this.#lastRegex;
  }

  /** `start` is the line on which a range began. */
  #matches(address: Address, start = 0): boolean {
    const { number, isAtEnd } = this.#reader;
    switch (address.type) {
      case "match":
        return this.#regex(address.regex).test(this.#space);
      case "last":
        return isAtEnd;
      case "step":
        return number >= address.first && (number - address.first) % address.step === 0;
      case "multiple":
        return !(number % address.count);
      case "more":
        return number >= start + address.count;
      case "line":
        return start > 0 ? number >= address.count : number === address.count;
    }
  }

  #selects(command: Command): boolean {
    const { from, to } = command;
    if (!from || !to) return !from || this.#matches(from);
    const { number } = this.#reader;
    const start = this.#open.get(command);
    if (start === undefined) {
      // An earlier command may have deleted the line on which the range was to begin.
      const isLate =
        from.type === "line" && from.count > 0 && number > from.count && !this.#begun.has(command);
      if (isLate ? to.type === "line" && number > to.count : !this.#matches(from)) return false;
      this.#begun.add(command);
      if (to.type === "match" || !this.#matches(to, number)) this.#open.set(command, number);
      return true;
    }
    if (this.#matches(to, start)) this.#open.delete(command);
    return to.type !== "line" || number <= to.count;
  }

  #branches({ name }: Command): boolean {
    if (name !== "t" && name !== "T") return name === "b";
    const hasReplaced = this.#hasReplaced;
    this.#hasReplaced = false;
    return hasReplaced === (name === "t");
  }

  #perform(command: Command): Ending | undefined {
    const { name, text, substitution, swaps } = command;
    const { call } = this;
    const { delimiter } = call;
    const firstEnd = "DPW".includes(name) ? this.#space.indexOf(delimiter) : -1;
    switch (name) {
      case "s":
        if (substitution) this.#substitute(substitution, text);
        break;
      case "y":
        this.#space = this.#space.replace(
          /./gsu,
          (character) => swaps?.get(character) ?? character,
        );
        break;
      case "c":
        if (!this.#open.has(command) || command.isNegated) this.#writer.write(text);
        return "delete";
      case "d":
        return "delete";
      case "D":
        this.#space = this.#space.slice(firstEnd + 1);
        return firstEnd < 0 ? "delete" : "again";
      case "n":
      case "N":
        if (this.#reader.isAtEnd) return "print";
        if (name === "n" && !this.isQuiet) this.#print();
        this.#append();
        this.#space = (name === "N" ? this.#space + delimiter : "") + this.#nextLine();
        break;
      case "q":
      case "Q":
        this.hasQuit = true;
        call.status = Number(text);
        return name === "q" ? "print" : "delete";
      case "p":
      case "w":
        this.#print(this.#written.get(text));
        break;
      case "P":
      case "W":
        if (firstEnd < 0) this.#print(this.#written.get(text));
        else (this.#written.get(text) ?? this.#writer).line(this.#space.slice(0, firstEnd));
        break;
      case "g":
      case "G":
        this.#space = name === "g" ? this.#held.text : this.#space + delimiter + this.#held.text;
        this.#line.isEnded = this.#held.isEnded;
        break;
      case "h":
      case "H":
      case "x": {
        const [held, { isEnded }] = [this.#held, this.#line];
        this.#held = { text: (name === "H" ? held.text + delimiter : "") + this.#space, isEnded };
        if (name === "x") [this.#space, this.#line.isEnded] = [held.text, held.isEnded];
        break;
      }
      case "z":
        this.#space = "";
        break;
      case "a":
      case "r":
      case "R":
        this.#appended.push(name === "a" ? text : this.#readFile(text, name === "R"));
        call.process.limits.checkEntries(this.#appended.length);
        break;
      case "i":
        this.#writer.write(text);
        break;
      case "=":
      case "F":
        this.#writer.write(`${name === "F" ? this.#line.file : this.#reader.number}\n`);
        break;
      case "l":
        this.#writer.write(listed(this.#space, Number(text || 70)));
    }
    call.process.limits.hold(this.#space.length + this.#held.text.length);
    return undefined;
  }

  #substitute({ regex, replacement, nth, isGlobal, prints }: Substitution, file: string): void {
    const change = (match: string[], n: number) => (n >= nth ? replacement(match) : undefined);
    const { text, count } = this.#regex(regex).replace(
      this.#space,
      change,
      isGlobal ? Infinity : 1,
    );
    if (count === 0) return;
    [this.#space, this.#hasReplaced] = [text, true];
    if (prints) this.#print();
    if (file) this.#print(this.#written.get(file));
  }

  /** All of the file or its next line. One that is missing is empty. */
  #readFile(name: string, oneLine: boolean): string {
    const { call } = this;
    if (!this.#read.has(name) || (!oneLine && !name.startsWith("/dev/"))) {
      const text =
        call.files.isFile(name) || name.startsWith("/dev/")
          ? call.decode(call.open(name).take())
          : "";
      this.#read.set(name, text.split(/(?<=\n)/));
    }
    return (
      this.#read
        .get(name)
        ?.splice(0, oneLine ? 1 : Infinity)
        .join("") ?? ""
    );
  }
}

function listed(text: string, width: number): string {
  let [result, column] = ["", 0];
  for (const byte of splitBytes(text)) {
    const shown = byte === "\\" ? "\\\\" : /[ -~]/.test(byte) ? byte : escaped(byte);
    if (width > 1 && column + shown.length >= width) [result, column] = [`${result}\\\n`, 0];
    result += shown;
    column += shown.length;
  }
  return `${result}$\n`;
}
