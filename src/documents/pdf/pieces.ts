// Gathers a page's letters into pieces: words that stand together on one line.

import type { Pdf } from "./pdfium";
import { strikesOn } from "./strikes";

/** In points, along the text's own direction, so turned text is like any other. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  /** It grows upwards. */
  baseline: number;
  size: number;
  /** Anticlockwise, in radians. */
  angle: number;
}

export interface PageLetters {
  /** In the order of the file, which keeps each column of text whole. */
  pieces: Piece[];
  /** Letters that PDFium has no font for. */
  undrawn: Piece[];
  /** How many letters their fonts give no name. PDFium guesses at those. */
  unnamed: number;
}

/** Stands for a hyphen that ends a line. */
export const BREAK = "\u00AD";

/** Follows each letter that is struck out. */
export const STRUCK = "\u0001";

/** PDFium guesses at a space where it sees a gap or a new line. */
type Space = "typed" | "guessed" | undefined;

const INVISIBLE = 3;
export const UNSPACED: RegExp =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303F\uFF00-\uFFEF]/u;

/** PDFium mixes up lines that are shown sideways, so such a page is turned to be read. */
export function lettersOf(pdf: Pdf, page: number): PageLetters {
  const { api } = pdf;
  const letters = gather(pdf, page);
  const shown = api.FPDFPage_GetRotation(page);
  const turns = letters.pieces.map(({ angle }) => (Math.round((angle * 2) / Math.PI) + 4) % 4);
  const upright = [0, 1, 2, 3].find(
    (turn) => turns.filter((each) => each === turn).length > turns.length / 2,
  );
  if (upright === undefined || upright === shown) return letters;
  api.FPDFPage_SetRotation(page, upright);
  const turned = gather(pdf, page);
  api.FPDFPage_SetRotation(page, shown);
  return turned;
}

function gather(pdf: Pdf, page: number): PageLetters {
  const { api, out } = pdf;
  const text = api.FPDFText_LoadPage(page);
  const [pieces, undrawn]: [Piece[], Piece[]] = [[], []];
  let style = { object: -1, size: 0, angle: 0, lacksFont: false };
  let unnamed = 0;
  let space: Space;
  let last: Piece | undefined;
  const isStruck = strikesOn(pdf, page);

  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index);
    if ([9, 10, 13, 32, 160].includes(code)) {
      space = space === "typed" || !api.FPDFText_IsGenerated(text, index) ? "typed" : "guessed";
      continue;
    }
    const isBreak = code === 2 && api.FPDFText_IsHyphen(text, index) === 1;
    const object = api.FPDFText_GetTextObject(text, index);
    const isNewObject = object !== style.object;
    if (isNewObject) style = styleAt(pdf, text, index, object);
    const { size, angle } = style;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    api.FPDFText_GetCharOrigin(text, index, out, out + 8);
    const [x, y] = [pdf.double(0), pdf.double(1)];
    api.FPDFText_GetLooseCharBox(text, index, out);
    const width = Math.abs(
      Math.abs(cos) > 0.7 ? pdf.float(2) - pdf.float(0) : pdf.float(1) - pdf.float(3),
    );
    const left = x * cos + y * sin;
    const letter: Piece = {
      text: isBreak ? BREAK : code < 32 || code > 0x10ffff ? "\uFFFD" : String.fromCodePoint(code),
      left,
      right: left + width,
      baseline: y * cos - x * sin,
      size,
      angle,
    };
    if (style.lacksFont && isBeyondLatin(code)) undrawn.push({ ...letter });
    if (!isBreak && isStruck(letter)) letter.text += STRUCK;

    const piece = pieces.at(-1);
    // Cells may stand close, but each is an object of its own with no space typed before it.
    const widestGap = isNewObject && space !== "typed" ? 0.7 : 1.25;
    // A font's private code names nothing, but one that starts a piece is only a bullet.
    let isPrivate = false;
    if (piece && last && continues(piece, last, letter, widestGap)) {
      isPrivate = /\p{Co}/u.test(letter.text);
      piece.text = extended(piece.text, last, letter, space);
      piece.left = Math.min(piece.left, letter.left);
      piece.right = Math.max(piece.right, letter.right);
      if (size > piece.size) Object.assign(piece, { size, baseline: letter.baseline });
    } else pieces.push({ ...letter });
    const isGuess = code < 32 || api.FPDFText_HasUnicodeMapError(text, index);
    if (isPrivate || (isGuess && !isBreak)) unnamed++;
    [last, space] = [letter, undefined];
  }
  api.FPDFText_ClosePage(text);
  return { pieces, undrawn, unnamed };
}

const ACCENTS = new Map(
  [..."`´ˆ˜¯˘˙¨˚˝ˇ¸"].map((accent, at) => [
    accent,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327"[at],
  ]),
);

const isRaised = (letter: Piece, beside: Piece): boolean =>
  letter.size < beside.size * 0.88 && letter.baseline - beside.baseline > letter.size * 0.3;

function extended(text: string, last: Piece, letter: Piece, space: Space): string {
  const gap = gapBetween(last, letter) / letter.size;
  // TeX draws an accent, and then the letter under it.
  const accent = gap < -0.2 && ACCENTS.get(last.text);
  if (accent) return text.slice(0, -1) + (letter.text.replace("ı", "i") + accent).normalize();
  // Or else a footnote's number would join the figure before or after it.
  const isApart =
    space === "typed" || (space && gap > 0.1) || (isRaised(last, letter) && /\d/.test(letter.text));
  return text + (isApart ? " " : "") + (isRaised(letter, last) ? "^" : "") + letter.text;
}

const gapBetween = (a: Piece, b: Piece): number => Math.max(b.left - a.right, a.left - b.right);

function continues(piece: Piece, last: Piece, letter: Piece, widestGap: number): boolean {
  if (Math.abs(piece.angle - letter.angle) > 0.05) return false;
  const size = Math.max(last.size, letter.size);
  const drop = last.baseline - letter.baseline;
  if (Math.abs(drop) < size * 0.6) return gapBetween(piece, letter) < size * widestGap;
  const isUpright = piece.right - piece.left < size * 1.6 && gapBetween(piece, letter) < 0;
  return isUpright && drop > 0 && drop < size * 1.1 && UNSPACED.test(letter.text);
}

/** PDFium's own fonts have Western letters and the common symbols. */
const isBeyondLatin = (code: number): boolean =>
  (code >= 0x400 && code < 0x2000) || (code >= 0x2e80 && code < 0xd800) || code >= 0xfb1d;

function styleAt(pdf: Pdf, text: number, index: number, object: number) {
  const { api, out } = pdf;
  const font = api.FPDFTextObj_GetFont(object);
  // A font with no name is drawn by the file itself.
  const lacksFont =
    api.FPDFFont_GetIsEmbedded(font) === 0 &&
    api.FPDFFont_GetBaseFontName(font, 0, 0) > 1 &&
    api.FPDFTextObj_GetTextRenderMode(object) !== INVISIBLE;
  const fontSize = Math.abs(api.FPDFText_GetFontSize(text, index));
  api.FPDFText_GetMatrix(text, index, out);
  const size = fontSize * Math.hypot(pdf.float(2), pdf.float(3));
  const angle = Math.atan2(pdf.float(1), pdf.float(0));
  // Such a font has a scale of its own, so only its letters' boxes tell its size.
  api.FPDFText_GetLooseCharBox(text, index, out);
  return {
    object,
    angle,
    lacksFont,
    size: size > 2 ? size : Math.max(8, pdf.float(1) - pdf.float(3)),
  };
}
