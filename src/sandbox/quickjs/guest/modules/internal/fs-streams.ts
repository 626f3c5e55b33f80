import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync, writeSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { toOptions } from "../../fs-arguments";

type Done = (error?: Error | null) => void;

interface Options {
  encoding?: BufferEncoding;
  fd?: number | { fd: number; close(): Promise<void> };
  flags?: string;
  start?: number;
  end?: number;
  autoClose?: boolean;
  highWaterMark?: number;
  signal?: AbortSignal;
}

const CHUNK_BYTES = 64 * 1024;

function attempt(action: () => void, done: Done): void {
  try {
    action();
  } catch (error) {
    done(error as Error);
    return;
  }
  done();
}

/** Gives a stream its file: opened when the stream starts, and closed when it is destroyed. */
function fileOptions(path: unknown, options: Options, defaultFlags: string) {
  const {
    fd,
    flags = defaultFlags,
    autoClose = true,
    highWaterMark = CHUNK_BYTES,
    signal,
  } = options;
  type Stream = (Readable | Writable) & { fd?: number };
  return {
    highWaterMark,
    signal,
    autoDestroy: autoClose,
    construct(this: Stream, done: Done): void {
      attempt(() => {
        this.fd = typeof fd === "object" ? fd.fd : (fd ?? openSync(path as string, flags));
        this.emit("open", this.fd);
        this.emit("ready");
      }, done);
    },
    destroy(this: Stream, error: Error | null, done: Done): void {
      attempt(
        () => {
          if (typeof fd === "object") fd.close();
          else if (this.fd !== undefined) closeSync(this.fd);
        },
        (closing) => done(error ?? closing),
      );
    },
  };
}

class ReadStream extends Readable {
  declare fd: number;
  bytesRead = 0;
  readonly #options: Options;

  constructor(
    readonly path: unknown,
    given?: Options | BufferEncoding,
  ) {
    const options = toOptions(given);
    super({ ...fileOptions(path, options, "r"), encoding: options.encoding });
    this.#options = options;
  }

  override _read(size: number): void {
    const { start, end = Infinity } = this.#options;
    const position = (start ?? 0) + this.bytesRead;
    const chunk = Buffer.allocUnsafe(Math.max(0, Math.min(size, end + 1 - position)));
    const length = readSync(this.fd, chunk, 0, chunk.length, start === undefined ? null : position);
    this.bytesRead += length;
    // Later, so that timers and other streams get their turn.
    setImmediate(() => this.push(length > 0 ? chunk.subarray(0, length) : null));
  }

  close(callback?: () => void): void {
    if (callback) this.once("close", callback);
    this.destroy();
  }
}

class WriteStream extends Writable {
  declare fd: number;
  bytesWritten = 0;
  readonly #start?: number;

  constructor(
    readonly path: unknown,
    given?: Options | BufferEncoding,
  ) {
    const options = toOptions(given);
    super({ ...fileOptions(path, options, "w"), defaultEncoding: options.encoding });
    this.#start = options.start;
  }

  override _writev(writes: { chunk: Buffer }[], done: Done): void {
    const bytes = Buffer.concat(writes.map(({ chunk }) => chunk));
    const position = this.#start === undefined ? null : this.#start + this.bytesWritten;
    attempt(() => {
      this.bytesWritten += writeSync(this.fd, bytes, 0, bytes.length, position);
    }, done);
  }

  close(callback?: () => void): void {
    if (callback) this.once("close", callback);
    this.end();
  }
}

export default { ReadStream, WriteStream };
