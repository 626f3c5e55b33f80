const SIDE = 24;
/** No font has this, so it shows what the browser draws in place of a letter. */
const UNASSIGNED = "\u{50000}";

/** Those that this computer has no font for, and so would draw as empty boxes. */
export function missingLetters(text: string): string[] {
  const pen = new OffscreenCanvas(SIDE, SIDE).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  pen.font = "16px sans-serif";
  function pixelsOf(letter: string): string {
    pen.clearRect(0, 0, SIDE, SIDE);
    pen.fillText(letter, 2, 18);
    return pen.getImageData(0, 0, SIDE, SIDE).data.join();
  }
  const box = pixelsOf(UNASSIGNED);
  const letters = new Set(text.match(/(?![\0-\u024f])[\p{L}\p{N}\p{S}]/gu));
  return [...letters].filter((letter) => pixelsOf(letter) === box);
}
