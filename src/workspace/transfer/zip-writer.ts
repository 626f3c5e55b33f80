import { Zip, ZipDeflate } from "fflate";

const PIECE_BYTES = 128 * 1024;

/** Packs one file after another, and awaits `pace` often. */
export class ZipWriter {
  readonly #pieces: Uint8Array[] = [];
  readonly #zip = new Zip((error, piece) => {
    if (error) throw error;
    this.#pieces.push(piece);
  });

  constructor(private readonly pace: () => Promise<void>) {}

  async add(path: string, bytes: Uint8Array): Promise<void> {
    const entry = new ZipDeflate(path);
    this.#zip.add(entry);
    for (let at = 0; at === 0 || at < bytes.length; at += PIECE_BYTES) {
      entry.push(bytes.subarray(at, at + PIECE_BYTES), at + PIECE_BYTES >= bytes.length);
      await this.pace();
    }
  }

  end(): Promise<Uint8Array<ArrayBuffer>> {
    this.#zip.end();
    return joinBytes(this.#pieces, this.pace);
  }
}

export async function joinBytes(
  pieces: readonly Uint8Array[],
  pace: () => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
    await pace();
  }
  return whole;
}
