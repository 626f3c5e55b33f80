// The zip's own records are written here. fflate's writer has no zip64, so it ends at 65,535 files
// or 4 GB, and that of zip.js takes five times as long over many small files.
import crc32 from "crc-32";
import { Deflate, type DeflateOptions } from "fflate";
import { joinBytes, lengthOf, type Write } from "../../base/streams";

const PIECE_BYTES = 128 * 1024;
/** Small pieces are gathered up to this, since each write to a stream has a cost. */
const WRITE_BYTES = 1024 * 1024;

const [MAX_16, MAX_32] = [0xffff, 0xffffffff];
const [VERSION, ZIP64_VERSION, UTF8_NAME, STORED, DEFLATED] = [20, 45, 0x800, 0, 8];
/** Info-ZIP's unzip garbles the names of a zip that says MS-DOS, even those marked as UTF-8. */
const MADE_ON_UNIX = 0x300;
const [FILE_MODE, FOLDER_MODE] = [0o100644, 0o40755];

type Field = readonly [bytes: 2 | 4 | 8, value: number];

function record(...fields: Field[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(fields.reduce((sum, [bytes]) => sum + bytes, 0)));
  let at = 0;
  for (const [bytes, value] of fields) {
    if (bytes === 2) view.setUint16(at, Math.min(value, MAX_16), true);
    else if (bytes === 4) view.setUint32(at, Math.min(value, MAX_32), true);
    else view.setBigUint64(at, BigInt(value), true);
    at += bytes;
  }
  return new Uint8Array(view.buffer);
}

const dosTime = (now: Date): Field[] => [
  [2, (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1)],
  [2, (Math.max(0, now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate()],
];

/** Packs one file after another, each under 4 GB, and awaits `pace` often. */
export class ZipWriter {
  readonly #time = dosTime(new Date());
  /** What the list at the zip's end says of each file. */
  readonly #directory: Uint8Array[] = [];
  #unwritten: Uint8Array[] = [];
  #writtenUpTo = 0;
  #length = 0;

  constructor(
    private readonly write: Write,
    private readonly pace: () => Promise<void>,
  ) {}

  /** Gives its packed size. At level 0 it is stored as it is. */
  async add(path: string, bytes: Uint8Array, level?: number): Promise<number> {
    const packed: Uint8Array[] = [];
    const deflate = new Deflate({ level } as DeflateOptions, (piece) => packed.push(piece));
    let checksum = 0;
    for (let at = 0; at === 0 || at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.subarray(at, at + PIECE_BYTES);
      checksum = crc32.buf(piece, checksum);
      if (level === 0) packed.push(piece);
      else deflate.push(piece, at + PIECE_BYTES >= bytes.length);
      await this.pace();
    }

    const [name, offset] = [new TextEncoder().encode(path), this.#length];
    const farOffset = offset < MAX_32 ? record() : record([2, 1], [2, 8], [8, offset]);
    const facts: Field[] = [
      [2, offset < MAX_32 ? VERSION : ZIP64_VERSION],
      [2, UTF8_NAME],
      [2, level === 0 ? STORED : DEFLATED],
      ...this.#time,
      [4, checksum >>> 0],
      [4, lengthOf(packed)],
      [4, bytes.length],
      [2, name.length],
    ];
    // Its extra field, then no comment or disk number, its mode, and where it begins.
    const place: Field[] = [
      [2, farOffset.length],
      [2, 0],
      [4, 0],
      [4, (path.endsWith("/") ? FOLDER_MODE : FILE_MODE) * 2 ** 16],
      [4, offset],
    ];
    const listed = record([4, 0x02014b50], [2, MADE_ON_UNIX | ZIP64_VERSION], ...facts, ...place);
    this.#directory.push(await joinBytes([listed, name, farOffset]));
    await this.#append([record([4, 0x04034b50], ...facts, [2, 0]), name, ...packed]);
    return lengthOf(packed);
  }

  async end(): Promise<void> {
    const [start, count] = [this.#length, this.#directory.length];
    await this.#append(this.#directory);
    const size = this.#length - start;
    if (count >= MAX_16 || this.#length >= MAX_32) {
      const versions: Field[] = [
        [2, ZIP64_VERSION],
        [2, ZIP64_VERSION],
      ];
      await this.#append([
        record(
          [4, 0x06064b50],
          [8, 44],
          ...versions,
          [8, 0],
          [8, count],
          [8, count],
          [8, size],
          [8, start],
        ),
        record([4, 0x07064b50], [4, 0], [8, start + size], [4, 1]),
      ]);
    }
    await this.#append([
      record([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, size], [4, start], [2, 0]),
    ]);
    await this.#flush();
  }

  async #append(pieces: readonly Uint8Array[]): Promise<void> {
    for (const piece of pieces) {
      this.#unwritten.push(piece);
      this.#length += piece.length;
      if (this.#length - this.#writtenUpTo >= WRITE_BYTES) await this.#flush();
    }
  }

  async #flush(): Promise<void> {
    await this.write(await joinBytes(this.#unwritten, this.pace));
    [this.#unwritten, this.#writtenUpTo] = [[], this.#length];
  }
}
