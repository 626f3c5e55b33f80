import crc32 from "crc-32";
import { Codec, CodecError } from "../../codec";
import { CODEC_FORMATS, CODEC_PIECE_BYTES, type ZlibCalls } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asInteger, GuestError } from "../guest-error";
import { asBytes, asOneOf } from "./arguments";

/** The most that one takes, with its tables, its dictionary and a piece each way. */
const CODEC_BYTES = 640 * 1024;

function asPiece(value: unknown): Uint8Array {
  if (asBytes(value).length <= CODEC_PIECE_BYTES) return asBytes(value);
  throw new RangeError(`This sandbox takes at most ${CODEC_PIECE_BYTES} bytes here.`);
}

/** Only a piece is here at a time. The whole is in the guest, whose memory is capped. */
export function zlibCalls(memoryBytes: number): Handlers<ZlibCalls> {
  const codecs = new Map<unknown, Codec>();

  function codecOf(id: unknown): Codec {
    const codec = codecs.get(id);
    if (codec) return codec;
    throw new Error("A zlib stream does not last from one run to the next. Make a new one.");
  }

  return {
    openCodec(settings, dictionary) {
      if (codecs.size >= memoryBytes / CODEC_BYTES)
        throw new RangeError(`At most ${codecs.size} zlib streams can be open. End some first.`);
      const given = Object(settings);
      const format = asOneOf(given.format, CODEC_FORMATS);
      const preset = asPiece(dictionary).length > 0 ? asBytes(dictionary) : undefined;
      // A stream's object may be restored in another worker.
      const id = Math.random();
      codecs.set(id, new Codec({ ...given, format }, preset));
      return id;
    },
    writeCodec: (id, flush, bytes) => codecOf(id).write(asPiece(bytes), asInteger(flush)),
    readCodec(id, most) {
      try {
        return codecOf(id).read(Math.min(asInteger(most), CODEC_PIECE_BYTES));
      } catch (error) {
        if (!(error instanceof CodecError)) throw error;
        throw new GuestError(error.message, { errno: error.errno });
      }
    },
    unusedByCodec: (id) => codecOf(id).unused,
    closeCodec: (id) => void codecs.delete(id),
    crc32: (start, bytes) => crc32.buf(asBytes(bytes), asInteger(start)) >>> 0,
  };
}
