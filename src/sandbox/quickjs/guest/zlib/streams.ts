import { Buffer } from "node:buffer";
import { Transform, type TransformCallback } from "node:stream";
import { absent } from "../errors";
import { constants } from "./constants";
import { Handle, type Mode, type Options } from "./handle";

interface ZlibStream extends Transform {
  _handle: Handle;
  options: Options;
  /** Goes on with the output that the reader had no room for. */
  resumeOutput?: () => void;
}

/** An empty write that stands for a flush, so that it keeps its place among the others. */
const flushes = new WeakMap<Uint8Array, number>();

export const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function pump(stream: ZlibStream, input: Uint8Array, flush: number, done: TransformCallback): void {
  const size = stream.options.chunkSize ?? constants.Z_DEFAULT_CHUNK;
  const pieces = stream._handle.process(input, flush, () => size);
  function go(): void {
    stream.resumeOutput = undefined;
    while (!stream.destroyed) {
      let piece: Uint8Array | undefined;
      try {
        piece = pieces.next().value;
      } catch (error) {
        done(error as Error);
        return;
      }
      if (!piece) break;
      // A flush must finish whether or not anything reads.
      if (!stream.push(asBuffer(piece)) && input.length > 0) {
        stream.resumeOutput = go;
        return;
      }
    }
    done();
  }
  go();
}

const methods: ThisType<ZlibStream> & object = {
  _transform(chunk: Uint8Array, _encoding: string, done: TransformCallback): void {
    pump(this, chunk, flushes.get(chunk) ?? this.options.flush ?? constants.Z_NO_FLUSH, done);
  },
  _flush(done: TransformCallback): void {
    pump(this, new Uint8Array(), this.options.finishFlush ?? constants.Z_FINISH, (error) => {
      this._handle.close();
      done(error);
    });
  },
  _read(size: number): void {
    if (this.resumeOutput) this.resumeOutput();
    else Transform.prototype._read.call(this, size);
  },
  _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this._handle?.close();
    done(error);
  },
  /** Node's internal call, which the package tar makes. It then reads what `concat` was given. */
  _processChunk(chunk: Uint8Array, flush: number): Buffer {
    return Buffer.concat(Array.from(this._handle.process(chunk, flush), asBuffer));
  },
  flush(kind?: number | (() => void), callback?: () => void): void {
    const done = typeof kind === "function" ? kind : callback;
    const mark = Buffer.alloc(0);
    flushes.set(mark, typeof kind === "number" ? kind : constants.Z_FULL_FLUSH);
    if (!this.writableEnded) this.write(mark, done);
    else if (done && this.writableFinished) queueMicrotask(done);
    else if (done) this.once("end", done);
  },
  reset(): void {
    this._handle.close();
  },
  close(callback?: () => void): void {
    if (callback && this.closed) queueMicrotask(callback);
    else if (callback) this.once("close", callback);
    this.destroy();
  },
  params: absent("A zlib stream's params"),
  get bytesWritten(): number {
    return this._handle.bytesWritten;
  },
};

/** Not a class, as packages inherit from these with `call`. */
export function streamClass(name: string, mode: Mode) {
  function Zlib(this: unknown, given?: Options): unknown {
    if (!(this instanceof Zlib)) return Reflect.construct(Zlib, [given]);
    const options = given ?? {};
    Reflect.apply(Transform, this, [{ ...options, flush: undefined }]);
    const _chunkSize = options.chunkSize ?? constants.Z_DEFAULT_CHUNK;
    return Object.assign(this as object, {
      options,
      _handle: new Handle(mode, options),
      // pngjs reads these.
      _chunkSize,
      _outBuffer: Buffer.allocUnsafe(_chunkSize),
      _outOffset: 0,
      _finishFlushFlag: options.finishFlush ?? constants.Z_FINISH,
    });
  }
  Object.setPrototypeOf(Zlib.prototype, Transform.prototype);
  Object.defineProperties(Zlib.prototype, Object.getOwnPropertyDescriptors(methods));
  return Object.defineProperty(Zlib, "name", { value: name });
}
