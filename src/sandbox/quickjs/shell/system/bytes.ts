// Text is UTF-8. A byte that is no part of a character stands in a string as a lone surrogate,
// U+DC80 to U+DCFF, so that any bytes come back from text as they were.

export type Bytes = Uint8Array<ArrayBuffer>;
export type Data = string | Bytes;

export const NEWLINE = 10;
/** The range of such bytes, for a class in a pattern with the flag `u`. */
export const STRAY = "\\udc80-\\udcff";
const STRAY_BASE = 0xdc00;
const STRAY_RUN = new RegExp(`([${STRAY}]+)`, "u");

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const byteAsText = (byte: number): string =>
  String.fromCharCode(byte < 0x80 ? byte : STRAY_BASE + byte);

export function decode(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.includes("\ufffd") ? keepStrays(bytes) : text;
}

function keepStrays(bytes: Uint8Array): string {
  let text = "";
  const codes: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = characterLength(bytes, at);
    const first = bytes[at++] ?? 0;
    let code = length === 0 ? STRAY_BASE + first : length === 1 ? first : first & (0x7f >> length);
    for (let left = length; left > 1; left--) code = (code << 6) | ((bytes[at++] ?? 0) & 63);
    if (codes.push(code) === 4096) text += String.fromCodePoint(...codes.splice(0));
  }
  return text + String.fromCodePoint(...codes);
}

/** 0 if no character starts there. */
function characterLength(bytes: Uint8Array, at: number): number {
  const first = bytes[at] ?? 0;
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  const length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  const second = bytes[at + 1] ?? 0;
  if (second < (first === 0xe0 ? 0xa0 : first === 0xf0 ? 0x90 : 0x80)) return 0;
  if (second > (first === 0xed ? 0x9f : first === 0xf4 ? 0x8f : 0xbf)) return 0;
  for (let next = 2; next < length; next++) if ((bytes[at + next] ?? 0) >> 6 !== 2) return 0;
  return length;
}

export function encode(data: Data): Bytes {
  if (typeof data !== "string") return data;
  if (data.isWellFormed()) return encoder.encode(data);
  const bytes = new Uint8Array(data.length * 3);
  let end = 0;
  for (const [index, piece] of data.split(STRAY_RUN).entries()) {
    if (index % 2 === 0) end += encoder.encodeInto(piece, bytes.subarray(end)).written;
    else for (const stray of piece) bytes[end++] = stray.charCodeAt(0) - STRAY_BASE;
  }
  return bytes.slice(0, end);
}

export const startsStray = (text: string): boolean => !text.charAt(0).isWellFormed();

/** Makes characters of stray bytes that together spell them. */
export const joinBytes = (text: string): string =>
  text.isWellFormed() ? text : decode(encode(text));

/** One character a byte, as the C locale sees text. */
export const splitBytes = (text: string): string =>
  text.replace(/[^\0-\x7f]+/g, (run) => Array.from(encode(run), byteAsText).join(""));

/** Pieces that already lie in a row, as those of a file do, are not copied. */
export function concat(pieces: Bytes[]): Bytes {
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  const [first] = pieces;
  const follows = ({ buffer, byteOffset }: Bytes, before?: Bytes) =>
    !before || (buffer === before.buffer && byteOffset === before.byteOffset + before.length);
  if (first && pieces.every((piece, index) => follows(piece, pieces[index - 1])))
    return new Uint8Array(first.buffer, first.byteOffset, size);
  const all = new Uint8Array(size);
  let end = 0;
  for (const piece of pieces) {
    all.set(piece, end);
    end += piece.length;
  }
  return all;
}

/** The order of the texts' bytes. JavaScript's own order differs from it only with surrogates. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const [x, y] = [a.charCodeAt(at), b.charCodeAt(at)];
    if (x === y) continue;
    if (x < 0xd800 && y < 0xd800) return x - y;
    return splitBytes(a) < splitBytes(b) ? -1 : 1;
  }
  return a.length - b.length;
}
