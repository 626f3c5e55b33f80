import { EventEmitter, on } from "node:events";
import { StringDecoder } from "node:string_decoder";
import { invalidArgument } from "../errors";

type Input = NodeJS.ReadableStream;
type Output = NodeJS.WritableStream;
type Options = { input: Input; output?: Output; prompt?: string; signal?: AbortSignal };

/** Reads lines. There is no terminal, so nothing is echoed or edited. */
class Interface extends EventEmitter {
  readonly input: Input;
  readonly output?: Output;
  readonly terminal = false;
  closed = false;
  readonly #decoder = new StringDecoder("utf8");
  #prompt: string;
  #unfinished = "";
  #endedInReturn = false;
  #onAnswer?: (answer: string) => void;

  constructor(source: Input | Options, output?: Output) {
    super();
    const options: Options = "input" in source ? source : { input: source, output };
    if (!options.input?.on) throw invalidArgument("input", "Readable", options.input);
    this.input = options.input;
    this.output = options.output;
    this.#prompt = options.prompt ?? "> ";
    options.signal?.addEventListener("abort", () => this.close());
    this.input.on("data", this.#read).on("end", this.#end).on("error", this.#fail);
    this.input.resume();
  }

  readonly #read = (chunk: string | Buffer): void => {
    const text = typeof chunk === "string" ? chunk : this.#decoder.write(chunk);
    // A CRLF may be split between two chunks.
    const fresh = this.#endedInReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.#endedInReturn = text.endsWith("\r");
    const lines = fresh.split(fresh.includes("\r") ? /\r\n?|\n/ : "\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) this.#deliver(line);
  };

  readonly #end = (): void => {
    if (this.#unfinished) this.#deliver(this.#unfinished);
    this.close();
  };

  readonly #fail = (error: unknown): void => void this.emit("error", error);

  #deliver(line: string): void {
    const onAnswer = this.#onAnswer;
    this.#onAnswer = undefined;
    if (onAnswer) onAnswer(line);
    else this.emit("line", line);
  }

  question(query: string, ...rest: unknown[]): void {
    this.output?.write(query);
    this.#onAnswer = rest.at(-1) as (answer: string) => void;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  prompt(): void {
    this.output?.write(this.#prompt);
  }

  write(text: string): void {
    this.#read(text);
  }

  pause(): this {
    this.input.pause();
    return this;
  }

  resume(): this {
    this.input.resume();
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.pause().input.off("data", this.#read).off("end", this.#end).off("error", this.#fail);
    this.emit("close");
  }

  [Symbol.asyncIterator](): AsyncIterator<string> {
    const events = this.closed ? [] : on(this, "line", { close: ["close"] });
    return (async function* () {
      for await (const [line] of events) yield line;
    })();
  }
}

class PromiseInterface extends Interface {
  override question(query: string): Promise<string> {
    return new Promise((resolve) => super.question(query, resolve));
  }
}

const withoutTerminal = () => true;

export default {
  Interface,
  createInterface: (source: Input | Options, output?: Output) => new Interface(source, output),
  promises: {
    Interface: PromiseInterface,
    createInterface: (source: Input | Options, output?: Output) =>
      new PromiseInterface(source, output),
  },
  clearLine: withoutTerminal,
  clearScreenDown: withoutTerminal,
  cursorTo: withoutTerminal,
  moveCursor: withoutTerminal,
  emitKeypressEvents: withoutTerminal,
};
