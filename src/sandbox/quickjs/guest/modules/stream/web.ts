import * as streams from "web-streams-polyfill";
import { viewBytes } from "../../bytes";
import { withCode } from "../../errors";
import { constants } from "../../zlib/constants";
import { Handle, type Mode } from "../../zlib/handle";

const FORMATS = new Map<string, Mode["format"]>([
  ["gzip", "gzip"],
  ["deflate", "zlib"],
  ["deflate-raw", "raw"],
]);

/** The two ends of a stream that changes each chunk into some others. */
class Pair<In, Out> {
  readonly #stream: streams.TransformStream<In, Out>;

  constructor(
    change: (chunk: In) => Iterable<Out>,
    finish: () => Iterable<Out>,
    cancel?: () => void,
  ) {
    this.#stream = new streams.TransformStream({
      transform(chunk, controller) {
        for (const piece of change(chunk)) controller.enqueue(piece);
      },
      flush(controller) {
        for (const piece of finish()) controller.enqueue(piece);
      },
      cancel,
    });
  }

  get readable() {
    return this.#stream.readable;
  }

  get writable() {
    return this.#stream.writable;
  }
}

class CodecStream extends Pair<unknown, Uint8Array> {
  constructor(name: string, packs: boolean) {
    const format = FORMATS.get(name);
    if (!format) {
      const message = `The format must be gzip, deflate or deflate-raw. Received ${name}`;
      throw withCode(new TypeError(message), "ERR_INVALID_ARG_VALUE");
    }
    const handle = new Handle({ packs, format }, {});
    function* process(chunk: unknown, flush: number) {
      let goesOn = false;
      try {
        const bytes =
          typeof chunk === "string" ? new TextEncoder().encode(chunk) : viewBytes(chunk);
        yield* handle.process(bytes, flush);
        goesOn = flush !== constants.Z_FINISH;
      } finally {
        if (!goesOn) handle.close();
      }
    }
    super(
      (chunk) => process(chunk, constants.Z_NO_FLUSH),
      () => process(new Uint8Array(), constants.Z_FINISH),
      () => handle.close(),
    );
  }
}

class CompressionStream extends CodecStream {
  constructor(format: string) {
    super(format, true);
  }
}

class DecompressionStream extends CodecStream {
  constructor(format: string) {
    super(format, false);
  }
}

class TextEncoderStream extends Pair<unknown, Uint8Array> {
  readonly encoding = "utf-8";

  constructor() {
    const encode = (text: string) => (text ? [new TextEncoder().encode(text)] : []);
    /** The first half of a surrogate pair. */
    let held = "";
    super(
      (chunk) => {
        const text = `${held}${chunk}`;
        held = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
        return encode(held ? text.slice(0, -1) : text);
      },
      () => encode(held),
    );
  }
}

class TextDecoderStream extends Pair<BufferSource, string> {
  constructor(label?: string, options?: TextDecoderOptions) {
    const decoder = new TextDecoder(label, options);
    super(
      (chunk) => [decoder.decode(chunk, { stream: true })].filter(Boolean),
      () => [decoder.decode()].filter(Boolean),
    );
    const { encoding, fatal, ignoreBOM } = decoder;
    Object.assign(this, { encoding, fatal, ignoreBOM });
  }
}

export default {
  ...streams,
  CompressionStream,
  DecompressionStream,
  TextDecoderStream,
  TextEncoderStream,
};
