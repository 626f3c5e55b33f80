import { viewBytes } from "../../bytes";
import { service } from "../../service";

const NO_BYTES = new Uint8Array(0);

class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: unknown = ""): Uint8Array {
    return service("encodeText", String(text));
  }

  encodeInto(text: string, target: Uint8Array): TextEncoderEncodeIntoResult {
    const bytes = this.encode(text.slice(0, target.length + 1));
    let written = Math.min(bytes.length, target.length);
    // Step back over continuation bytes, so that no character is cut.
    while ((bytes[written] ?? 0) >> 6 === 0b10) written--;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    return { read: service("decodeText", "utf-8", { ignoreBOM: true }, fitting).length, written };
  }
}

class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  /** The start of a character that the next chunk of a stream will end. */
  #held: Uint8Array = NO_BYTES;
  #midStream = false;

  constructor(label: unknown = "utf-8", options?: TextDecoderOptions) {
    this.encoding = service("encodingName", String(label));
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
  }

  decode(input: unknown = NO_BYTES, options?: TextDecodeOptions): string {
    const bytes = concat(this.#held, viewBytes(input));
    const isStream = Boolean(options?.stream);
    const end = bytes.length - (isStream ? service("unfinishedBytes", this.encoding, bytes) : 0);
    const settings = { fatal: this.fatal, ignoreBOM: this.ignoreBOM || this.#midStream };
    this.#held = bytes.slice(end);
    this.#midStream = isStream && (this.#midStream || end > 0);
    return service("decodeText", this.encoding, settings, bytes.subarray(0, end));
  }
}

function concat(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second;
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

export default {
  TextEncoder,
  TextDecoder,
  atob: (text: unknown) => service("atob", String(text)),
  btoa: (text: unknown) => service("btoa", String(text)),
};
