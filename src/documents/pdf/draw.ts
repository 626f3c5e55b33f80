import { contentOf, textsOf } from "./pdf-text";
import type { Pdf } from "./pdfium";
import { BREAK, type Piece, STRUCK } from "./pieces";
import type { DrawnPage, PlacedText } from "./protocol";

const WITH_ANNOTATIONS = 0x01;
const AS_RGBA = 0x10;
const WHITE = 0xffffffff;
/** PDFium gives places in whole pixels, so it is asked about a page this wide. */
const FINE = 100_000;

export function drawPage(pdf: Pdf, number: number, side: number): DrawnPage {
  const drawn = pdf.withPage(number, (page): DrawnPage => {
    const shape = pdf.api.FPDF_GetPageWidthF(page) / pdf.api.FPDF_GetPageHeightF(page);
    const content = contentOf(pdf, page);
    const place = placer(pdf, page, shape);
    const width = Math.ceil(side * Math.min(1, shape));
    const height = Math.ceil(side / Math.max(1, shape));
    const letters =
      content.undrawn.length > 0 && lettering(content.undrawn.map(place), width, height);
    return {
      png: render(pdf, page, width, height, letters || undefined),
      shape,
      placed: content.pieces.map(place),
      remarks: content.remarks,
      text: textsOf([content]).join(""),
      lacksLetters: letters === undefined,
    };
  });
  if (!drawn) throw new Error(`Page ${number} is damaged.`);
  return drawn;
}

function placer(pdf: Pdf, page: number, shape: number): (piece: Piece) => PlacedText {
  const { api, out } = pdf;
  const pageWidth = api.FPDF_GetPageWidthF(page);
  const turn = (api.FPDFPage_GetRotation(page) * Math.PI) / 2;
  return ({ text, left, right, baseline, size, angle }) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [x, y] = [left * cos - baseline * sin, left * sin + baseline * cos];
    api.FPDF_PageToDevice(page, 0, 0, FINE, Math.round(FINE / shape), 0, x, y, out, out + 4);
    return {
      text: text.replaceAll(BREAK, "-").replaceAll(STRUCK, ""),
      x: api.pdfium.getValue(out, "i32") / FINE,
      y: api.pdfium.getValue(out + 4, "i32") / FINE,
      width: (right - left) / pageWidth,
      size: size / pageWidth,
      angle: turn - angle,
    };
  };
}

/** Draws with the system's fonts, which PDFium cannot reach. Node has no canvas. */
function lettering(letters: PlacedText[], width: number, height: number): ImageData | undefined {
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) return undefined;
  for (const { text, x, y, size, angle } of letters) {
    context.setTransform(1, 0, 0, 1, x * width, y * width);
    context.rotate(angle);
    context.font = `${size * width}px sans-serif`;
    context.fillText(text, 0, 0);
  }
  return context.getImageData(0, 0, width, height);
}

function render(
  pdf: Pdf,
  page: number,
  width: number,
  height: number,
  letters?: ImageData,
): Uint8Array<ArrayBuffer> {
  const { api, out } = pdf;
  const bitmap = api.FPDFBitmap_Create(width, height, 1);
  const area = [0, 0, width, height] as const;
  api.FPDFBitmap_FillRect(bitmap, ...area, WHITE);
  api.FPDF_RenderPageBitmap(bitmap, page, ...area, 0, WITH_ANNOTATIONS | AS_RGBA);
  api.FPDF_FFLDraw(pdf.form, bitmap, page, ...area, 0, WITH_ANNOTATIONS | AS_RGBA);
  const buffer = api.FPDFBitmap_GetBuffer(bitmap);
  if (letters) overlay(pdf.bytes(buffer, width * height * 4), letters.data);
  const length = api.EPDF_PNG_EncodeRGBA(buffer, width, height, width * 4, 3, out);
  api.FPDFBitmap_Destroy(bitmap);
  if (!length) throw new Error("The page is too large to draw.");
  const encoded = api.pdfium.getValue(out, "i32");
  const png = pdf.bytes(encoded, length).slice();
  pdf.free(encoded);
  return png;
}

/** In black, or in white where the page is dark. */
function overlay(pixels: Uint8Array, letters: Uint8ClampedArray): void {
  for (let at = 0; at < pixels.length; at += 4) {
    const cover = (letters[at + 3] ?? 0) / 255;
    if (cover === 0) continue;
    const colour = pixels.subarray(at, at + 3);
    const ink = colour.reduce((sum, value) => sum + value) > 300 ? 0 : 255;
    colour.set(colour.map((value) => value + (ink - value) * cover));
  }
}
