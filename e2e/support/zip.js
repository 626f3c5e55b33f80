import { deflateRawSync } from "node:zlib";
import crc32 from "crc-32";

const numbers = (size, ...values) =>
  Buffer.concat(values.map((value) => Buffer.from(Uint32Array.of(value).buffer, 0, size)));

/**
 * A zip, byte by byte, so that an entry can be as odd as some system writes it. An entry has
 * `name` (text or bytes) and `data`, and may override `method`, `flags`, `mode`, `size` and `crc`.
 */
export function makeZip(entries) {
  const [locals, directory] = [[], []];
  let offset = 0;
  for (const { name, data = "", method = 8, flags = 0, mode = 0, size, crc } of entries) {
    const [nameBytes, bytes] = [Buffer.from(name), Buffer.from(data)];
    const packed = method === 8 ? deflateRawSync(bytes) : bytes;
    const common = Buffer.concat([
      numbers(2, 20, flags, method, 0, 33),
      numbers(4, crc ?? crc32.buf(bytes), packed.length, size ?? bytes.length),
      numbers(2, nameBytes.length, 0),
    ]);
    const madeOnUnix = mode ? 0x300 : 0;
    const local = Buffer.concat([numbers(4, 0x04034b50), common, nameBytes, packed]);
    directory.push(
      numbers(4, 0x02014b50),
      numbers(2, madeOnUnix + 20),
      common,
      numbers(2, 0, 0, 0),
      numbers(4, mode << 16, offset),
      nameBytes,
    );
    locals.push(local);
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, entries.length, entries.length),
    numbers(4, listing.length, offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...locals, listing, ...end]);
}

export const zipOf = (files) =>
  makeZip(Object.entries(files).map(([name, data]) => ({ name, data })));
