import { formatSize, MAX_FILE_BYTES } from "../../../../workspace/files";
import type { TextCalls } from "../../service-calls";
import type { Handlers } from "../../system-calls";
import { asBytes, asShortText } from "./arguments";
import { fromBase64, toBase64 } from "./base64";

const MAX_LABEL_LENGTH = 100;
const MAX_CHARACTER_BYTES = 4;

const decoder = (label: unknown, options?: TextDecoderOptions) =>
  new TextDecoder(asShortText(label, MAX_LABEL_LENGTH), options);

function asEncodedText(value: unknown): Uint8Array {
  const bytes = asBytes(value);
  if (bytes.length <= MAX_FILE_BYTES) return bytes;
  throw new RangeError(`This sandbox decodes at most ${formatSize(MAX_FILE_BYTES)} at once.`);
}

export const textCalls: Handlers<TextCalls> = {
  encodeText: (text) => new TextEncoder().encode(asShortText(text, MAX_FILE_BYTES)),
  encodingName: (label) => decoder(label).encoding,
  decodeText: (encoding, options, bytes) =>
    decoder(encoding, options as TextDecoderOptions).decode(asEncodedText(bytes)),

  unfinishedBytes(encoding, value) {
    const bytes = asEncodedText(value);
    for (let count = 0; count < MAX_CHARACTER_BYTES; count++) {
      const probe = decoder(encoding);
      probe.decode(bytes.subarray(0, bytes.length - count), { stream: true });
      if (probe.decode() === "") return count;
    }
    return 0;
  },

  toBase64: (bytes) => toBase64(asEncodedText(bytes)),
  fromBase64: (text) => fromBase64(asShortText(text, 2 * MAX_FILE_BYTES)),
  atob: (text) => atob(asShortText(text, MAX_FILE_BYTES)),
  btoa: (text) => btoa(asShortText(text, MAX_FILE_BYTES)),
};
