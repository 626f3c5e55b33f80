import { Buffer } from "node:buffer";
import { viewBytes } from "../bytes";
import { absentMembers, invalidArgument, withCode } from "../errors";
import { service } from "../service";
import { codes, constants } from "../zlib/constants";
import { Handle, type Mode, type Options } from "../zlib/handle";
import { asBuffer, streamClass } from "../zlib/streams";

type Callback = (error: unknown, result?: unknown) => void;

const MODES: Record<string, Mode> = {
  Deflate: { packs: true, format: "zlib" },
  DeflateRaw: { packs: true, format: "raw" },
  Gzip: { packs: true, format: "gzip" },
  Inflate: { packs: false, format: "zlib" },
  InflateRaw: { packs: false, format: "raw" },
  Gunzip: { packs: false, format: "gzip" },
  Unzip: { packs: false, format: "any" },
};

const BROTLI =
  "BrotliCompress BrotliDecompress brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress createBrotliDecompress";

const bytesOf = (data: unknown): Uint8Array =>
  typeof data === "string" ? Buffer.from(data) : viewBytes(data);

function convert(handle: Handle, input: Uint8Array, options: Options): unknown {
  const { finishFlush = constants.Z_FINISH, maxOutputLength = Infinity } = options;
  const pieces: Buffer[] = [];
  let length = 0;
  try {
    for (const piece of handle.process(input, finishFlush)) {
      length += piece.length;
      if (length > maxOutputLength) {
        const message = `Cannot create a Buffer larger than ${maxOutputLength} bytes`;
        throw withCode(new RangeError(message), "ERR_BUFFER_TOO_LARGE");
      }
      pieces.push(asBuffer(piece));
    }
  } finally {
    handle.close();
  }
  const buffer = Buffer.concat(pieces);
  return options.info ? { buffer, engine: handle } : buffer;
}

function membersOf([name, mode]: [string, Mode]): [string, unknown][] {
  const Stream = streamClass(name, mode);
  const verb = name.replace(/^./, (letter) => letter.toLowerCase());

  function later(data: unknown, ...rest: unknown[]): void {
    const callback = rest.findLast((given) => typeof given === "function") as Callback | undefined;
    if (!callback) throw invalidArgument("callback", "function", rest.at(-1));
    const options: Options = (typeof rest[0] === "object" && rest[0]) || {};
    const [handle, input] = [new Handle(mode, options), bytesOf(data)];
    Promise.resolve()
      .then(() => convert(handle, input, options))
      .then(
        (result) => setImmediate(callback, null, result),
        (error) => setImmediate(callback, error),
      );
  }

  const now = (data: unknown, options?: Options) =>
    convert(new Handle(mode, options ?? {}), bytesOf(data), options ?? {});

  return [
    [name, Stream],
    [`create${name}`, (options?: Options) => Stream(options)],
    [verb, later],
    [`${verb}Sync`, now],
  ];
}

export default {
  ...Object.fromEntries(Object.entries(MODES).flatMap(membersOf)),
  ...absentMembers("zlib", BROTLI.split(" ")),
  ...constants,
  constants,
  codes: {
    ...codes,
    ...Object.fromEntries(Object.entries(codes).map(([name, value]) => [value, name])),
  },
  crc32: (data: unknown, start = 0): number => service("crc32", start, bytesOf(data)),
};
