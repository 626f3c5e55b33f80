// The slash picks the package over Node's module of the same name.
import { Buffer } from "buffer/";
import { service } from "../service";

/** From this length on, the worker converts UTF-8 faster than the package's own loops. */
const WORTH_A_CALL = 64;

const isUtf8 = (encoding: unknown = "utf8") => /^utf-?8$/i.test(String(encoding));
const isLongUtf8 = (value: unknown, encoding: unknown): value is string =>
  typeof value === "string" && value.length >= WORTH_A_CALL && isUtf8(encoding);
/** The package lacks base64url, but its base64 reads both alphabets. */
const known = (encoding: unknown) => (encoding === "base64url" ? "base64" : encoding);

const { from, byteLength, isEncoding } = Buffer;
const { toString: decode, write } = Buffer.prototype;

Object.assign(Buffer, {
  isEncoding: (encoding: unknown) => isEncoding(known(encoding) as string),
  from: (value: unknown, encoding?: unknown, length?: unknown): Buffer =>
    isLongUtf8(value, encoding)
      ? from(service("encodeText", value).buffer)
      : Reflect.apply(from, Buffer, [value, known(encoding), length]),
  byteLength: (value: string, encoding?: unknown): number =>
    isLongUtf8(value, encoding)
      ? service("encodeText", value).length
      : byteLength(value, known(encoding) as string),
});

Object.assign(Buffer.prototype, {
  write(this: Buffer, text: string, ...rest: unknown[]): number {
    return Reflect.apply(write, this, [text, ...rest.map(known)]);
  },
  toString(this: Buffer, encoding?: string, start?: number, end?: number): string {
    if (this.length >= WORTH_A_CALL && isUtf8(encoding)) {
      return service("decodeText", "utf-8", { ignoreBOM: true }, this.subarray(start, end));
    }
    const text = decode.call(this, known(encoding) as string, start, end);
    if (encoding !== "base64url") return text;
    return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  },
});

export default {
  Buffer,
  constants: { MAX_LENGTH: 2 ** 31 - 1, MAX_STRING_LENGTH: 2 ** 30 - 1 },
  atob: (text: string) => atob(text),
  btoa: (text: string) => btoa(text),
};
