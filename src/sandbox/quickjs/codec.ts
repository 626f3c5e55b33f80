// zlib, a piece at a time, for Node's module and the shell. It is pako, a port of the C library, so
// the options, checks and messages are Node's own. fflate verifies no checksum.
import * as zlib from "pako";
import type { CodecSettings } from "./service-calls";

const GZIP_START = 0x1f;
const [WITH_GZIP_HEADER, WITH_ANY_HEADER] = [16, 32];

export class CodecError extends Error {
  constructor(
    message: string,
    /** zlib's status. */
    readonly errno: number,
  ) {
    super(message);
  }
}

export class Codec {
  readonly #stream = new zlib.ZStream();
  readonly #packs: boolean;
  readonly #format: CodecSettings["format"];
  #flush: zlib.Z_FlushMode = zlib.Z_NO_FLUSH;
  #isGzip: boolean | undefined;
  hasEnded = false;

  constructor(
    { packs, format, level = -1, windowBits = 15, memLevel = 8, strategy = 0 }: CodecSettings,
    private readonly dictionary?: Uint8Array,
  ) {
    const stream = this.#stream;
    const header = { gzip: WITH_GZIP_HEADER, any: WITH_ANY_HEADER, zlib: 0, raw: 0 }[format];
    const bits = format === "raw" ? -Math.max(windowBits, packs ? 9 : 8) : windowBits + header;
    const status = packs
      ? zlib.zlibDeflateInit2(stream, level, 8, bits, memLevel, strategy as zlib.Z_Strategy, false)
      : zlib.zlibInflateInit2(stream, bits);
    if (status !== zlib.Z_OK) throw new CodecError("Initialization failed", status);
    if (dictionary && packs) zlib.zlibDeflateSetDictionary(stream, dictionary);
    else if (dictionary && format === "raw") zlib.zlibInflateSetDictionary(stream, dictionary);
    this.#packs = packs;
    this.#format = format;
  }

  /** How much of the last write was not used. */
  get unused(): number {
    return this.#stream.avail_in;
  }

  /** Call `read` until it gives nothing, before the next write. */
  write(input: Uint8Array, flush: number): void {
    Object.assign(this.#stream, { input, next_in: 0, avail_in: input.length });
    this.#flush = flush as zlib.Z_FlushMode;
    if (input.length > 0) this.#isGzip ??= /gzip|any/.test(this.#format) && input[0] === GZIP_START;
  }

  read(most: number): Uint8Array<ArrayBuffer> {
    const stream = this.#stream;
    Object.assign(stream, { output: new Uint8Array(most), next_out: 0, avail_out: most });
    const status = this.#packs ? zlib.zlibDeflate(stream, this.#flush) : this.#inflate();
    this.hasEnded = status === zlib.Z_STREAM_END;
    if (status === zlib.Z_NEED_DICT)
      throw new CodecError(this.dictionary ? "Bad dictionary" : "Missing dictionary", status);
    if (status < 0 && status !== zlib.Z_BUF_ERROR) throw new CodecError(stream.msg, status);
    if (this.#flush === zlib.Z_FINISH && !this.hasEnded && stream.next_out === 0)
      throw new CodecError("unexpected end of file", zlib.Z_BUF_ERROR);
    return stream.output.subarray(0, stream.next_out);
  }

  #inflate(): number {
    const stream = this.#stream;
    const step = () => zlib.zlibInflate(stream, zlib.Z_NO_FLUSH);
    let status = step();
    if (status === zlib.Z_NEED_DICT && this.dictionary) {
      if (zlib.zlibInflateSetDictionary(stream, this.dictionary) === zlib.Z_OK) status = step();
    }
    // One gzip may follow another. Zeros are padding.
    while (status === zlib.Z_STREAM_END && this.#isGzip && stream.avail_in > 0) {
      if (stream.input[stream.next_in] === 0) break;
      zlib.zlibInflateReset(stream);
      status = step();
    }
    return status;
  }
}
