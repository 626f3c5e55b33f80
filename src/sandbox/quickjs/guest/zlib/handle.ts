import { CODEC_PIECE_BYTES, type CodecSettings } from "../../service-calls";
import { viewBytes } from "../bytes";
import { withCode } from "../errors";
import { service } from "../service";
import { codes, constants } from "./constants";

export type Mode = Pick<CodecSettings, "packs" | "format">;

export interface Options extends Omit<CodecSettings, keyof Mode> {
  chunkSize?: number;
  flush?: number;
  finishFlush?: number;
  dictionary?: ArrayBufferView;
  maxOutputLength?: number;
  info?: boolean;
}

const RANGES = { windowBits: [8, 15], level: [-1, 9], memLevel: [1, 9], strategy: [0, 4] } as const;

/** A compressor or decompressor, which lives in the worker from its first use. */
export class Handle {
  /** How much input it has used. */
  bytesWritten = 0;
  readonly #settings: CodecSettings;
  readonly #dictionary: Uint8Array;
  #id: number | undefined;

  constructor(mode: Mode, options: Options) {
    this.#settings = { ...mode };
    this.#dictionary = options.dictionary ? viewBytes(options.dictionary) : new Uint8Array();
    for (const [name, [least, most]] of Object.entries(RANGES)) {
      const value = options[name as keyof typeof RANGES];
      if (value == null || (name === "windowBits" && value === 0 && !mode.packs)) continue;
      if (!(value >= least && value <= most)) {
        const message = `The value of "options.${name}" is out of range. It must be >= ${least} and <= ${most}. Received ${value}`;
        throw withCode(new RangeError(message), "ERR_OUT_OF_RANGE");
      }
      Object.assign(this.#settings, { [name]: value });
    }
  }

  /** Gives the output for some input, in pieces of at most `size()` bytes. */
  *process(
    input: Uint8Array,
    flush: number,
    size = () => CODEC_PIECE_BYTES,
  ): Generator<Uint8Array> {
    this.#id ??= service("openCodec", this.#settings, this.#dictionary);
    const id = this.#id;
    for (let at = 0; at === 0 || at < input.length; at += CODEC_PIECE_BYTES) {
      const piece = input.subarray(at, at + CODEC_PIECE_BYTES);
      const isLast = at + CODEC_PIECE_BYTES >= input.length;
      service("writeCodec", id, isLast ? flush : constants.Z_NO_FLUSH, piece);
      for (let output = read(id, size()); output.length > 0; output = read(id, size()))
        yield output;
      const unused = service("unusedByCodec", id);
      this.bytesWritten += piece.length - unused;
      if (unused > 0) return;
    }
  }

  #pending: Generator<Uint8Array> | undefined;
  #room = 0;

  /** Node's internal call, which pngjs makes. Gives how much input and how much room is left. */
  writeSync(
    flush: number,
    input: Uint8Array,
    ...rest: [number, number, Uint8Array, number, number]
  ) {
    const [start, length, output, offset, room] = rest;
    this.#pending ??= this.process(input.subarray(start, start + length), flush, () => this.#room);
    for (this.#room = room; this.#room > 0 && this.#pending; ) {
      const piece: Uint8Array | undefined = this.#pending.next().value;
      if (!piece) this.#pending = undefined;
      else output.set(piece, offset + room - this.#room);
      this.#room -= piece?.length ?? 0;
    }
    return [0, this.#room];
  }

  /** Used again, it starts afresh. */
  close(): void {
    if (this.#id !== undefined) service("closeCodec", this.#id);
    this.#id = undefined;
  }
}

function read(id: number, most: number): Uint8Array {
  try {
    return service("readCodec", id, most);
  } catch (error) {
    const { errno } = error as { errno?: number };
    const [code] = Object.entries(codes).find(([, value]) => value === errno) ?? [];
    throw code ? withCode(error as Error, code) : error;
  }
}
