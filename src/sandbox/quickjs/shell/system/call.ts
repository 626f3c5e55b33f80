import { messageOf } from "../../../../base/failure";
import type { Machine } from "../machine";
import { type Data, decode, encode, joinBytes, splitBytes } from "./bytes";
import { Jump, StatusError } from "./endings";
import type { Files } from "./files";
import { ENTRY_BYTES } from "./limits";
import { isDevice, type Process } from "./process";
import type { Input, Output } from "./streams";

export type Environment = Record<string, string>;

/** It fails by throwing, or by setting the call's status. */
export interface Tool {
  (call: Call): void | Promise<void>;
  /** It only says what to use instead. */
  isAbsent?: boolean;
}

/** What the shell does for a tool. */
export interface Caller {
  machine: Machine;
  environment(): Environment;
  /** Runs a tool or a script, and gives its status. */
  spawn(words: string[], process: Process, env: Environment): Promise<number>;
}

export const isBytewise = (env: (name: string) => string | undefined): boolean =>
  /^(C|POSIX)$/.test(env("LC_ALL") || env("LC_CTYPE") || env("LANG") || "");

/** One run of a tool. */
export class Call {
  status = 0;
  /** The status that an error gives. */
  failure = 1;
  /** What ends a line. */
  delimiter = "\n";
  /** True once `followLocale` has found the C locale, where a character is a byte. */
  bytewise = false;
  #env?: Environment;

  constructor(
    readonly name: string,
    public args: string[],
    readonly process: Process,
    readonly caller: Caller,
  ) {}

  get files(): Files {
    return this.process.files;
  }

  get env(): Environment {
    this.#env ??= this.caller.environment();
    return this.#env;
  }

  /** For a tool that works on characters. */
  followLocale(): void {
    this.bytewise = isBytewise((name) => this.env[name]);
    if (this.bytewise) this.args = this.args.map(splitBytes);
  }

  decode(bytes: Uint8Array): string {
    return this.bytewise ? splitBytes(decode(bytes)) : decode(bytes);
  }

  /** Waits while the reader is behind. */
  print(data: Data, output = this.process.output()): Promise<void> | undefined {
    this.process.check();
    if (data.length > 0) output.write(encode(data));
    return output.room?.();
  }

  printLines(lines: string[], output?: Output): Promise<void> | undefined {
    const { delimiter } = this;
    return this.print(lines.length > 0 ? lines.join(delimiter) + delimiter : "", output);
  }

  /** Reports an error, and lets the tool go on. */
  fail(error: unknown): void {
    if (error instanceof Jump) throw error;
    this.status = error instanceof StatusError ? error.status : this.failure;
    this.process.complain(`${this.name}: ${messageOf(error)}`);
  }

  /** An error with one name is reported, and the others still have their turn. */
  async each(names: string[], act: (name: string) => unknown): Promise<void> {
    for (const name of names) {
      try {
        await act(name);
      } catch (error) {
        this.fail(error);
      }
    }
  }

  /** The same for files to read, which are standard input if there are none. */
  eachInput(names: string[], act: (input: Input, name: string) => unknown): Promise<void> {
    return this.each(names.length > 0 ? names : ["-"], (name) => act(this.open(name), name));
  }

  /** For a tool that would go on reading what it writes. */
  refuseOwnOutput(name: string): void {
    if (this.process.output().file === this.files.resolve(name))
      throw new Error(`${name}: input file is also the output`);
  }

  lacks(name: string): boolean {
    return name !== "-" && !isDevice(name) && !this.files.exists(name);
  }

  open(name = "-"): Input {
    return name === "-" ? this.process.input() : this.process.open(name);
  }

  async text(name?: string): Promise<string> {
    return this.decode(await this.open(name).all());
  }

  split(text: string): string[] {
    const lines = text.split(this.delimiter);
    if (lines.at(-1) === "") lines.pop();
    return lines;
  }

  /** The lines without their ends, some at a time. */
  async *lines(input: Input): AsyncGenerator<string[]> {
    for await (const block of input.blocks(this.delimiter.charCodeAt(0)))
      yield this.split(this.decode(block));
  }

  async allLines(...names: string[]): Promise<string[]> {
    const all: string[] = [];
    let size = 0;
    for (const name of names.length > 0 ? names : ["-"]) {
      for await (const lines of this.lines(this.open(name))) {
        for (const line of lines) size += line.length + ENTRY_BYTES;
        this.process.limits.hold(size);
        for (const line of lines) all.push(line);
      }
    }
    return all;
  }

  /** Prints what `change` makes of each line, unless that is undefined. */
  mapLines(names: string[], change: (line: string) => string | undefined): Promise<void> {
    return this.eachInput(names, async (input) => {
      for await (const lines of this.lines(input))
        await this.printLines(lines.map(change).filter((line) => line !== undefined));
    });
  }

  spawn(words: string[], process = this.process.fork(), env = this.env): Promise<number> {
    return this.caller.spawn(words.map(joinBytes), process, env);
  }
}
