// gzip, gunzip and zcat.
import { messageOf } from "../../../../../base/failure";
import { formatSize, MAX_FILE_BYTES } from "../../../../../workspace/files";
import type { CodecSettings } from "../../../service-calls";
import { type Bytes, concat } from "../../system/bytes";
import type { Call, Tool } from "../../system/call";
import { StatusError } from "../../system/endings";
import { type Options, readOptions } from "../../system/options";
import type { Input } from "../../system/streams";
import { loadLibraries } from "./members";

const GRAMMAR = `c|stdout|to-stdout d|decompress|uncompress k|keep f|force t|test r|recursive n|no-name q|quiet v|verbose
  1|fast 2 3 4 5 6 7 8 9|best`;
const PIECE_BYTES = 64 * 1024;
const [MORE_TO_COME, FINISH] = [0, 4];
const WARNING = 2;

export const isGzip = (bytes: Bytes): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Packs or unpacks a piece at a time. Without a `level`, it unpacks. */
export async function* gzipped(call: Call, input: Input, level?: number): AsyncGenerator<Bytes> {
  const settings: CodecSettings = { format: "gzip", packs: level !== undefined, level };
  const { Codec } = await loadLibraries(call);
  const codec = new Codec(settings);
  for (let chunk: Bytes | undefined = new Uint8Array(); chunk; ) {
    chunk = await input.read();
    codec.write(chunk ?? new Uint8Array(), chunk ? MORE_TO_COME : FINISH);
    for (let piece = codec.read(PIECE_BYTES); piece.length > 0; piece = codec.read(PIECE_BYTES)) {
      call.process.check();
      yield piece;
    }
  }
}

export async function gather(pieces: AsyncIterable<Bytes>, most: number): Promise<Bytes> {
  const all: Bytes[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    if (size > most) throw new Error(`the result is over ${formatSize(most)}, which is the limit`);
    all.push(piece);
  }
  return concat(all);
}

function targetOf(name: string, unpacks: boolean): string {
  const isPacked = /\.t?gz$/.test(name);
  if (isPacked && unpacks) return name.replace(/\.tgz$/, ".tar.gz").slice(0, -".gz".length);
  if (unpacks) throw new StatusError(`${name}: unknown suffix -- ignored`, WARNING);
  if (isPacked) throw new StatusError(`${name} already has .gz suffix -- unchanged`, 0);
  return `${name}.gz`;
}

async function convert(call: Call, options: Options, name: string, level?: number) {
  const { files } = call;
  if (files.isFolder(name)) throw new StatusError(`${name} is a directory -- ignored`, WARNING);
  const input = call.open(name);
  const prints = name === "-" || options.has("c") || call.name === "zcat";
  const target = prints || options.has("t") ? undefined : targetOf(name, !level);
  if (target && files.exists(target) && !options.has("f"))
    throw new StatusError(`${target} already exists; not overwritten. Use -f.`, WARNING);

  const start = (await input.read()) ?? new Uint8Array();
  input.unread(start);
  const isPlain = !level && start[0] !== 0x1f;
  if (isPlain && !(prints && options.has("f"))) throw new Error(`${name}: not in gzip format`);
  const pieces = isPlain ? input.chunks() : gzipped(call, input, level);
  try {
    if (target) files.write(target, await gather(pieces, MAX_FILE_BYTES));
    else for await (const piece of pieces) if (!options.has("t")) await call.print(piece);
  } catch (error) {
    throw error instanceof Error ? new Error(`${name}: ${messageOf(error)}`) : error;
  }
  if (target && !options.has("k")) files.remove(name);
  if (options.has("v")) call.process.complain(`${name}:\t${target ? `wrote ${target}` : "OK"}`);
}

export const gzip: Tool = (call) => {
  const { files } = call;
  const options = readOptions(call.args, GRAMMAR);
  const unpacks = call.name !== "gzip" || options.has("d", "t");
  const level = unpacks ? undefined : Number(options.last(..."123456789") ?? 6);
  const names = options.operands.flatMap((name) => {
    if (unpacks && call.lacks(name) && files.isFile(`${name}.gz`)) return `${name}.gz`;
    if (!options.has("r") || !files.isFolder(name)) return name;
    const isWanted = (inner: string) => files.isFile(inner) && /\.t?gz$/.test(inner) === unpacks;
    return [...files.walk(name)].filter(isWanted);
  });
  return call.each(options.operands.length > 0 ? names : ["-"], (name) =>
    convert(call, options, name, level),
  );
};
