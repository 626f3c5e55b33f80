// The write-ahead log's format is in https://www.sqlite.org/fileformat2.html#walformat.
const HEADER_BYTES = 32;
export const FRAME_HEADER_BYTES = 24;
const MAGIC = 0x377f0682;

export const isInWalMode = (database: Uint8Array): boolean => database[18] === 2;

/** A copy of the database, with the transactions that its log has whole. */
export function withLog(database: Uint8Array, log: Uint8Array): Uint8Array<ArrayBuffer> {
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  if (log.length < HEADER_BYTES || (view.getUint32(0) & ~1) !== MAGIC) return database.slice();
  const isLittleEndian = view.getUint32(0) === MAGIC;
  const pageBytes = view.getUint32(8);
  let [first, second] = [0, 0];
  function add(start: number, length: number): void {
    for (let at = start; at < start + length; at += 8) {
      first = (first + view.getInt32(at, isLittleEndian) + second) | 0;
      second = (second + view.getInt32(at + 4, isLittleEndian) + first) | 0;
    }
  }

  add(0, HEADER_BYTES - 8);
  const frameBytes = FRAME_HEADER_BYTES + pageBytes;
  let [end, size] = [HEADER_BYTES, database.length];
  for (let at = HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes) {
    if (view.getBigUint64(at + 8) !== view.getBigUint64(16)) break;
    add(at, 8);
    add(at + FRAME_HEADER_BYTES, pageBytes);
    if (first !== view.getInt32(at + 16) || second !== view.getInt32(at + 20)) break;
    // A commit's frame has the size of the database.
    const pages = view.getUint32(at + 4);
    if (pages > 0) [end, size] = [at + frameBytes, pages * pageBytes];
  }

  const whole = new Uint8Array(size);
  whole.set(database.subarray(0, size));
  for (let at = HEADER_BYTES; at < end; at += frameBytes) {
    const start = (view.getUint32(at) - 1) * pageBytes;
    if (start < size) whole.set(log.subarray(at + FRAME_HEADER_BYTES, at + frameBytes), start);
  }
  return whole;
}
