// The files and commands that an awk program names. A command runs once its input is complete.
import { encode } from "../../system/bytes";

import { unsupported } from "../../system/endings";
import type { Output } from "../../system/streams";
import { MainInput, Records } from "./records";
import type { Runtime } from "./runtime";

const FULL = 64 * 1024;

interface Target {
  text: string;
  /** Without one, the name is a command. */
  output?: Output;
}

export class Streams {
  readonly main: MainInput;
  /** Set by the parser if the program has a `getline`. */
  readsAhead = false;
  readonly #stdout: Target;
  readonly #targets = new Map<string, Target>();
  readonly #sources = new Map<string, Records>();
  /** Commands that were closed, each with what was printed before it. */
  readonly #closed: { before: string; command: string; input: string }[] = [];

  constructor(private readonly runtime: Runtime) {
    this.main = new MainInput(runtime);
    this.#stdout = { text: "", output: runtime.call.process.output() };
  }

  write(text: string, operator?: string, name = "/dev/stdout"): void {
    const { process } = this.runtime.call;
    let target = name === "/dev/stdout" || name === "-" ? this.#stdout : this.#targets.get(name);
    if (!target) {
      if (operator === "|") this.#flush(this.#stdout);
      const output =
        operator === "|" ? undefined : process.create(name, operator === ">>" ? "a" : "w");
      target = { text: "", output };
      this.#targets.set(name, target);
    }
    target.text += text;
    process.limits.hold(target.text.length, "piped");
    if (target.text.length > FULL || name === "/dev/stderr") this.#flush(target);
  }

  #flush(target: Target): void {
    if (!target.output || (target === this.#stdout && this.#closed.length > 0)) return;
    this.runtime.call.process.check();
    if (target.text) target.output.write(encode(target.text));
    target.text = "";
  }

  flushFiles(): void {
    for (const target of this.#targets.values()) this.#flush(target);
  }

  /** Nothing at the file's end, and -1 if it cannot be read. */
  read(name: string): string | undefined | -1 {
    const { runtime } = this;
    if (this.#closed.length > 0)
      throw unsupported("getline after closing a command", "Use a pipeline.");
    if (runtime.call.lacks(name) || runtime.call.files.isFolder(name)) return -1;
    const records =
      this.#sources.get(name) ?? new Records(runtime, runtime.call.open(name)).finish();
    this.#sources.set(name, records);
    return records.next();
  }

  close(name: string, isAtExit = false): number {
    const target = this.#targets.get(name);
    if (target?.output) this.#flush(target);
    else if (target) {
      // At its exit, gawk lets commands finish before it prints what is left.
      const before = isAtExit ? "" : this.#stdout.text;
      this.#closed.push({ before, command: name, input: target.text });
      if (before) this.#stdout.text = "";
      this.runtime.call.process.limits.checkEntries(this.#closed.length);
    }
    return this.#targets.delete(name) || this.#sources.delete(name) ? 0 : -1;
  }

  /** Sends on all that is due. */
  async settle(): Promise<void> {
    const { call } = this.runtime;
    for (const { before, command, input } of this.#closed.splice(0)) {
      await call.print(before);
      const process = call.process.fork();
      process.streams.set(0, process.inputOf(input));
      await call.spawn(["sh", "-c", command], process);
    }
    const hasCommand = [...this.#targets.values()].some(({ output }) => !output);
    if (!hasCommand) this.#flush(this.#stdout);
    await this.#stdout.output?.room?.();
  }

  async closeAll(): Promise<void> {
    for (const name of [...this.#targets.keys()].reverse()) this.close(name, true);
    await this.settle();
  }
}
