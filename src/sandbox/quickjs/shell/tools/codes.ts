// base64, iconv and the checksums.
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Buffer } from "buffer/";
import type { Tool } from "../system/call";
import { unsupported } from "../system/endings";
import { operandsOf, readOptions } from "../system/options";

export const base64: Tool = async (call) => {
  const options = readOptions(call.args, "d|decode w|wrap= i|ignore-garbage");
  const [name] = operandsOf(options, 0, 1);
  if (options.has("d")) {
    const text = (await call.text(name)).replace(options.has("i") ? /[^A-Za-z\d+/=]/g : /\n/g, "");
    const [valid = ""] = /^[A-Za-z\d+/=]*/.exec(text) ?? [];
    for (const part of valid.split(/=+/))
      await call.print(new Uint8Array(Buffer.from(part, "base64")));
    if (valid !== text || text.length % 4 !== 0) throw new Error("invalid input");
    return;
  }
  const text = Buffer.from(await call.open(name).all()).toString("base64");
  const width = options.count("w") ?? 76;
  await call.print(width > 0 ? text.replace(new RegExp(`.{1,${width}}`, "g"), "$&\n") : text);
};

const HASHES = { md5sum: md5, sha1sum: sha1, sha256sum: sha256, sha512sum: sha512 };

const checksum =
  (hash: (typeof HASHES)[keyof typeof HASHES]): Tool =>
  async (call) => {
    const options = readOptions(call.args, "c|check quiet status b|binary t|text");
    const sumOf = async (name: string) => bytesToHex(hash(await call.open(name).all()));
    if (!options.has("c")) {
      const mark = options.has("b") ? "*" : " ";
      return call.eachInput(options.operands, async (_, name) =>
        call.printLines([`${await sumOf(name)} ${mark}${name}`]),
      );
    }
    const lines = await call.allLines(...options.operands);
    if (lines.length === 0) throw new Error("no checksum lines found");
    await call.each(lines, async (line) => {
      const [, sum, name] = /^([\da-f]{32,}) [ *]?(.+)$/i.exec(line) ?? [];
      if (!sum || !name) throw new Error(`improperly formatted line: ${line}`);
      const isRight = sum.toLowerCase() === (await sumOf(name));
      if (!isRight) call.status = 1;
      if (options.has("status") || (isRight && options.has("quiet"))) return;
      await call.printLines([`${name}: ${isRight ? "OK" : "FAILED"}`]);
      if (!isRight) throw new Error("WARNING: a computed checksum did NOT match");
    });
  };

export const checksums = Object.fromEntries(
  Object.entries(HASHES).map(([name, hash]) => [name, checksum(hash)]),
);

/** A browser reads these names as Windows-1252. */
const HIGHEST = [
  [/^(l(atin)?-?1|iso[-_]?8859-?1)$/i, 0xff],
  [/^(us-)?ascii$/i, 0x7f],
] as const;
const highestOf = (encoding: string) => HIGHEST.find(([pattern]) => pattern.test(encoding))?.[1];

export const iconv: Tool = async (call) => {
  const options = readOptions(call.args, "f|from-code= t|to-code= o|output=");
  const [from, to] = [options.get("f") ?? "utf-8", options.get("t") ?? "utf-8"];
  const [highestIn, highestOut] = [highestOf(from), highestOf(to)];
  if (!highestOut && !/^utf-?8$/i.test(to))
    throw unsupported(`writing ${to}`, "It writes UTF-8, Latin-1 and ASCII.");
  const bytes = await call.open(operandsOf(options, 0, 1)[0]).all();
  // Plain UTF-16 has its order in a mark, which is dropped.
  const isMarked = /^utf-?16$/i.test(from);
  const label = isMarked ? `utf-16${bytes[0] === 0xfe ? "be" : "le"}` : from;
  const text = highestIn
    ? Buffer.from(bytes).toString("latin1")
    : new TextDecoder(label, { fatal: true, ignoreBOM: !isMarked }).decode(bytes);
  const highest = Math.min(highestIn ?? Infinity, highestOut ?? Infinity);
  for (let at = 0; at < text.length; at++)
    if (text.charCodeAt(at) > highest)
      throw new Error(`cannot convert the character at position ${at}`);
  const file = options.get("o");
  await call.print(
    highestOut ? new Uint8Array(Buffer.from(text, "latin1")) : text,
    file ? call.process.create(file) : undefined,
  );
};
