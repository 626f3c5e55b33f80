// sed's input and output, which keep a missing newline missing.
import { encode } from "../../system/bytes";
import type { Call } from "../../system/call";
import type { Output } from "../../system/streams";

export interface Line {
  text: string;
  isEnded: boolean;
  file: string;
}

/** The lines of some files, with one always read ahead, to know which is the last. */
export class Reader {
  number = 0;
  /** Last first. */
  #ahead: Line[] = [];
  readonly #batches: AsyncGenerator<Line[]>;

  constructor(
    private readonly call: Call,
    names: string[],
  ) {
    this.#batches = batchesOf(call, names);
  }

  /** True if `fill` must be awaited before `next`. */
  get isLow(): boolean {
    return this.#ahead.length < 2;
  }

  get isAtEnd(): boolean {
    return this.#ahead.length === 0;
  }

  async fill(): Promise<void> {
    while (this.isLow) {
      const { value, done } = await this.#batches.next();
      if (done) return;
      this.#ahead = value.reverse().concat(this.#ahead);
    }
  }

  /** Leaves what was read ahead from standard input for the next command. */
  giveBack(): void {
    const { call } = this;
    for (const { text, isEnded, file } of this.#ahead.splice(0))
      if (file === "-") call.open().unread(encode(isEnded ? text + call.delimiter : text));
  }

  next(): Line | undefined {
    if (!this.isAtEnd) this.number++;
    return this.#ahead.pop();
  }
}

async function* batchesOf(call: Call, names: string[]): AsyncGenerator<Line[]> {
  for (const file of names) {
    try {
      for await (const block of call.open(file).blocks(call.delimiter.charCodeAt(0))) {
        const all = call.decode(block);
        const texts = call.split(all);
        const ended = texts.length - Number(!all.endsWith(call.delimiter));
        yield texts.map((text, index) => ({ text, isEnded: index < ended, file }));
      }
    } catch (error) {
      call.fail(error);
      call.status = 2;
    }
  }
}

const FULL = 64 * 1024;

export class Writer {
  #text = "";
  #owesEnd = false;

  constructor(
    private readonly call: Call,
    private readonly output: Output,
  ) {}

  get isFull(): boolean {
    return this.#text.length > FULL;
  }

  write(text: string): void {
    this.#text += this.#owesEnd ? this.call.delimiter + text : text;
    this.#owesEnd = false;
  }

  line(text: string, isEnded = true): void {
    this.write(isEnded ? text + this.call.delimiter : text);
    this.#owesEnd = !isEnded;
  }

  async flush(): Promise<void> {
    const text = this.#text;
    this.#text = "";
    await this.call.print(text, this.output);
  }
}
