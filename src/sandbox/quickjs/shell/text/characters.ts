const SURROGATE = /[\ud800-\udfff]/;
const WIDE =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;

export const lengthOf = (text: string): number =>
  SURROGATE.test(text) ? [...text].length : text.length;

export const sliceOf = (text: string, start: number, end?: number): string =>
  SURROGATE.test(text) ? [...text].slice(start, end).join("") : text.slice(start, end);

/** Where the character at `index` ends. */
export const after = (text: string, index: number): number =>
  index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);

/** The columns that it takes in a terminal. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text)
    if (!/[\p{Mn}\p{Me}\p{Cf}\p{Cc}\p{Cs}]/u.test(character)) width += WIDE.test(character) ? 2 : 1;
  return width;
}

/** One character for one, as C does it: ß has no capital. */
function recase(text: string, change: (text: string) => string): string {
  return text.replace(/[\0-\x7f]+|./gsu, (piece) => {
    const changed = change(piece);
    return changed.length === piece.length ? changed : piece;
  });
}

export const upper = (text: string): string => recase(text, (piece) => piece.toUpperCase());
export const lower = (text: string): string => recase(text, (piece) => piece.toLowerCase());
/** For tools that ignore case byte by byte. */
export const upperAscii = (text: string): string =>
  text.replace(/[a-z]+/g, (run) => run.toUpperCase());
