import { type Bytes, concat, NEWLINE } from "./bytes";
import { BROKEN_PIPE } from "./endings";
import type { Limits } from "./limits";

const CHUNK_BYTES = 64 * 1024;
/** A real pipe takes this much before its writer waits, or learns that the reader has gone. */
const PIPE_BYTES = 64 * 1024;
const GRACE_MS = 50;
/** What a piece costs, however short. */
const PIECE_BYTES = 100;

export interface Output {
  /** Its path, if it is a file. */
  file?: string;
  write(bytes: Bytes): void;
  /** Something to wait for, if the reader is behind. */
  room?(): Promise<void> | undefined;
}

/** Bytes to read. Commands share it, so what one leaves is there for the next. */
export class Input {
  /** The size, if it is a file. */
  size?: number;
  /** True if nothing feeds it. */
  isAbsent = false;
  /** What was fetched and not yet read, last first. */
  #ahead: Bytes[] = [];
  #hasEnded = false;

  constructor(
    private readonly limits: Limits,
    private readonly pull: () => Promise<Bytes | undefined> = async () => undefined,
  ) {}

  /** Reads the bytes where they are, with no copy. */
  static of(limits: Limits, bytes: Bytes): Input {
    const input = new Input(limits);
    input.unread(bytes);
    input.#hasEnded = true;
    return input;
  }

  async read(most = CHUNK_BYTES): Promise<Bytes | undefined> {
    const chunk = this.#ahead.pop() ?? (await this.pull());
    if (!chunk || chunk.length <= most) return chunk;
    this.unread(chunk.subarray(most));
    return chunk.subarray(0, most);
  }

  unread(bytes: Bytes): void {
    if (bytes.length > 0) this.#ahead.push(bytes);
  }

  /** Fetches all that is to come, as far as the memory allows, for a program that cannot wait. */
  async fetch(): Promise<void> {
    const fetched: Bytes[] = [];
    for (let size = this.#aheadBytes(); !this.#hasEnded && size <= this.limits.memoryBytes; ) {
      const chunk = await this.pull();
      if (chunk) fetched.push(chunk);
      else this.#hasEnded = true;
      size += chunk?.length ?? 0;
    }
    if (fetched.length > 0) this.#ahead = fetched.reverse().concat(this.#ahead);
  }

  /** Everything, after `fetch`. */
  take(): Bytes {
    if (!this.#hasEnded) this.limits.hold(Number.POSITIVE_INFINITY, "piped");
    return concat(this.#ahead.splice(0).reverse());
  }

  async all(): Promise<Bytes> {
    await this.fetch();
    return this.take();
  }

  async *chunks(): AsyncGenerator<Bytes> {
    for (let chunk = await this.read(); chunk; chunk = await this.read()) yield chunk;
  }

  /** One line with its delimiter, or with `many` as many whole lines as are at hand. */
  async line(delimiter = NEWLINE, many = false): Promise<Bytes | undefined> {
    const pieces: Bytes[] = [];
    let size = 0;
    for (let chunk = await this.read(); chunk; chunk = await this.read()) {
      const end = (many ? chunk.lastIndexOf(delimiter) : chunk.indexOf(delimiter)) + 1;
      pieces.push(end > 0 ? chunk.subarray(0, end) : chunk);
      if (end > 0) {
        this.unread(chunk.subarray(end));
        break;
      }
      size += chunk.length;
      this.limits.hold(size);
    }
    return pieces.length > 0 ? concat(pieces) : undefined;
  }

  /** Runs of whole lines. */
  async *blocks(delimiter = NEWLINE): AsyncGenerator<Bytes> {
    for (let block = await this.line(delimiter, true); block; ) {
      yield block;
      block = await this.line(delimiter, true);
    }
  }

  #aheadBytes(): number {
    return this.#hasEnded ? 0 : this.#ahead.reduce((sum, { length }) => sum + length, 0);
  }
}

/** Joins two commands that run side by side. */
export class Pipe implements Output {
  readonly input: Input;
  #pieces: Bytes[] = [];
  #size = 0;
  #hasEnded = false;
  #leftAt: number | undefined;
  #waiting: (() => void)[] = [];

  constructor(private readonly limits: Limits) {
    this.input = new Input(limits, () => this.#pull());
  }

  write(bytes: Bytes): void {
    if (bytes.length === 0) return;
    this.#size += bytes.length;
    if (this.#leftAt !== undefined) {
      if (this.#size > PIPE_BYTES || performance.now() - this.#leftAt > GRACE_MS) throw BROKEN_PIPE;
      return;
    }
    this.limits.hold(this.#size + this.#pieces.length * PIECE_BYTES, "piped");
    this.#pieces.push(bytes);
    this.#wake();
  }

  room(): Promise<void> | undefined {
    return this.#size > PIPE_BYTES && this.#leftAt === undefined ? this.#change() : undefined;
  }

  /** The writer has finished. */
  end(): void {
    this.#hasEnded = true;
    this.#wake();
  }

  /** The reader has finished. */
  leave(): void {
    this.#leftAt = performance.now();
    this.#pieces = [];
    this.#wake();
  }

  async #pull(): Promise<Bytes | undefined> {
    while (this.#pieces.length === 0 && !this.#hasEnded) await this.#change();
    if (this.#pieces.length === 0) return undefined;
    this.#size = 0;
    this.#wake();
    return concat(this.#pieces.splice(0));
  }

  #change(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
