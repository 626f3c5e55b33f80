// A PDF does not say that words are struck out. It only draws a line through them.

import type { Pdf } from "./pdfium";

type Letter = Record<"left" | "right" | "baseline" | "size" | "angle", number>;

const PATH = 2;
/** A page with more is a drawing, whose lines cross its labels by chance. */
const MAX_LINES = 400;

/** Gives a test for a letter. */
export function strikesOn(pdf: Pdf, page: number): (letter: Letter) => boolean {
  const { api, out } = pdf;
  const lines: { left: number; right: number; y: number }[] = [];
  for (let index = 0, count = api.FPDFPage_CountObjects(page); index < count; index++) {
    const object = api.FPDFPage_GetObject(page, index);
    if (api.FPDFPageObj_GetType(object) !== PATH) continue;
    api.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12);
    const [left, bottom, right, top] = [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3)];
    if (top - bottom < 2.5) lines.push({ left, right, y: (top + bottom) / 2 });
    if (lines.length > MAX_LINES) return () => false;
  }
  return ({ left, right, baseline, size, angle }) =>
    angle === 0 &&
    lines.some((line) => {
      const [height, middle] = [(line.y - baseline) / size, (left + right) / 2];
      return height > 0.18 && height < 0.42 && line.left < middle && middle < line.right;
    });
}
