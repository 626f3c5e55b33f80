// The slash picks the package over Node's module of the same name.
import { Buffer } from "buffer/";
import { viewBytes } from "../bytes";
import { service } from "../service";

declare const require: (name: "node:internal/blob") => { Blob: unknown; File: unknown };
const blobs = () => require("node:internal/blob");

/** From this length on, the worker converts text faster than the package's own loops. */
const WORTH_A_CALL = 64;

const isUtf8 = (encoding: unknown = "utf8") => /^utf-?8$/i.test(String(encoding));
/** The package lacks base64url, but its base64 reads both alphabets. */
const isUrlSafe = (encoding: unknown) =>
  typeof encoding === "string" && /^base64url$/i.test(encoding);
const known = (encoding: unknown) => (isUrlSafe(encoding) ? "base64" : encoding);

function encodeInWorker(value: unknown, encoding: unknown): Uint8Array | undefined {
  if (typeof value !== "string" || value.length < WORTH_A_CALL) return undefined;
  if (isUtf8(encoding)) return service("encodeText", value);
  return known(encoding) === "base64" ? service("fromBase64", value) : undefined;
}

const { from, byteLength, isEncoding } = Buffer;
const { toString: decode, write, writeFloatLE, writeFloatBE } = Buffer.prototype;

Object.assign(Buffer, {
  isEncoding: (encoding: unknown) => isEncoding(known(encoding) as string),
  from(value: unknown, encoding?: unknown, length?: unknown): Buffer {
    // The package reads "1g" as a byte, where Node stops.
    if (encoding === "hex" && typeof value === "string")
      return from(value.split(/[^\da-f]/i, 1).join(), "hex");
    const bytes = encodeInWorker(value, encoding);
    return Reflect.apply(from, Buffer, bytes ? [bytes.buffer] : [value, known(encoding), length]);
  },
  byteLength: (value: string, encoding?: unknown): number =>
    encodeInWorker(value, encoding)?.length ?? byteLength(value, known(encoding) as string),
});

// The package rounds a half up, where IEEE 754 rounds it to even.
for (const [name, writeFloat] of Object.entries({ writeFloatLE, writeFloatBE })) {
  Object.assign(Buffer.prototype, {
    [name](this: Buffer, value: number, offset = 0) {
      return writeFloat.call(this, Math.fround(value), offset);
    },
  });
}

Object.assign(Buffer.prototype, {
  write(this: Buffer, text: string, ...rest: unknown[]): number {
    return Reflect.apply(write, this, [text, ...rest.map(known)]);
  },
  toString(this: Buffer, encoding?: string, start?: number, end?: number): string {
    const isLong = this.length >= WORTH_A_CALL;
    // Unlike `subarray`, `toString` does not count from the end.
    const part = () => this.subarray(Math.max(start ?? 0, 0), Math.max(end ?? this.length, 0));
    const decodeInWorker = () => service("decodeText", "utf-8", { ignoreBOM: true }, part());
    if (isLong && isUtf8(encoding)) return decodeInWorker();
    const text =
      isLong && known(encoding) === "base64"
        ? service("toBase64", part())
        : decode.call(this, known(encoding) as string, start, end);
    // The package counts broken characters differently.
    if (isUtf8(encoding) && text.includes("\ufffd")) return decodeInWorker();
    if (!isUrlSafe(encoding)) return text;
    return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  },
});

export default {
  Buffer,
  get Blob(): unknown {
    return blobs().Blob;
  },
  get File(): unknown {
    return blobs().File;
  },
  isAscii: (data: unknown) => viewBytes(data).every((byte) => byte < 0x80),
  isUtf8(data: unknown): boolean {
    const bytes = viewBytes(data);
    return Buffer.from(service("decodeText", "utf-8", { ignoreBOM: true }, bytes)).equals(
      Buffer.from(bytes),
    );
  },
  kStringMaxLength: 2 ** 30 - 1,
  kMaxLength: 2 ** 31 - 1,
  constants: { MAX_LENGTH: 2 ** 31 - 1, MAX_STRING_LENGTH: 2 ** 30 - 1 },
  atob: (text: string) => atob(text),
  btoa: (text: string) => btoa(text),
};
