// Each step draws the image so far on a new canvas.
import type { ImageStep, Resize } from "../../image-calls";
import type { Size } from "./header";

export type Pixels = ImageBitmap | OffscreenCanvas;
export type Pen = OffscreenCanvasRenderingContext2D;
/** Throws if the size is not allowed. */
export type NewCanvas = (size: Size) => Pen;

/** It frees `image`. */
export function applyStep(image: Pixels, step: ImageStep, blank: NewCanvas): OffscreenCanvas {
  try {
    return draw(image, step, blank).canvas;
  } finally {
    free(image);
  }
}

export function free(image: Pixels): void {
  if ("close" in image) image.close();
  else image.width = 0;
}

function draw(image: Pixels, step: ImageStep, blank: NewCanvas): Pen {
  const { width, height } = image;
  const copy = (size: Size, prepare: (pen: Pen) => void): Pen => {
    const pen = blank(size);
    prepare(pen);
    pen.drawImage(image, 0, 0);
    return pen;
  };
  switch (step.type) {
    case "resize":
      return resize(image, step, blank);
    case "extract": {
      const { left, top } = step;
      const isInside = left + step.width <= width && top + step.height <= height;
      if (![left, top].every((edge) => Number.isInteger(edge) && edge >= 0) || !isInside)
        throw new Error(`The area to extract is not inside the image of ${width} × ${height}.`);
      return copy(step, (pen) => pen.translate(-left, -top));
    }
    case "rotate":
      return copy(step.angle % 180 === 0 ? image : { width: height, height: width }, (pen) => {
        pen.translate(pen.canvas.width / 2, pen.canvas.height / 2);
        pen.rotate((step.angle * Math.PI) / 180);
        pen.translate(-width / 2, -height / 2);
      });
    case "flip":
      return copy(image, (pen) => pen.transform(1, 0, 0, -1, 0, height));
    case "flop":
      return copy(image, (pen) => pen.transform(-1, 0, 0, 1, width, 0));
    case "flatten":
      return copy(image, (pen) => fill(pen, step.background));
    case "greyscale":
      return toGrey(copy(image, () => {}));
    default:
      throw new Error("Unknown step.");
  }
}

function resize(image: Pixels, wanted: Resize, blank: NewCanvas): Pen {
  const { width, height, fit = "cover", withoutEnlargement, background = "#000" } = wanted;
  const across = width && width / image.width;
  const down = height && height / image.height;
  const ratios = [across, down].filter((ratio) => ratio !== undefined);
  const even = fit === "cover" || fit === "outside" ? Math.max(...ratios) : Math.min(...ratios);
  const scale = (length: number, ratio = 1): number =>
    Math.max(
      1,
      Math.round(
        length * Math.min(fit === "fill" ? ratio : even, withoutEnlargement ? 1 : Infinity),
      ),
    );
  const scaled = { width: scale(image.width, across), height: scale(image.height, down) };

  let frame = scaled;
  if (width && height && fit === "contain") frame = { width, height };
  if (width && height && fit === "cover")
    frame = { width: Math.min(width, scaled.width), height: Math.min(height, scaled.height) };
  const pen = blank(frame);
  const left = Math.floor((frame.width - scaled.width) / 2);
  const top = Math.floor((frame.height - scaled.height) / 2);
  if (fit === "contain") {
    fill(pen, background);
    pen.clearRect(left, top, scaled.width, scaled.height);
  }

  // Some browsers skip pixels when they shrink by more than half, which turns fine lines to noise.
  let source = image;
  while (source.width > 2 * scaled.width || source.height > 2 * scaled.height) {
    const halve = (side: keyof Size) =>
      source[side] > 2 * scaled[side] ? Math.ceil(source[side] / 2) : source[side];
    const half = blank({ width: halve("width"), height: halve("height") });
    half.drawImage(source, 0, 0, half.canvas.width, half.canvas.height);
    free(source);
    source = half.canvas;
  }
  pen.imageSmoothingQuality = "high";
  pen.drawImage(source, left, top, scaled.width, scaled.height);
  free(source);
  return pen;
}

function fill(pen: Pen, colour: string): void {
  // A canvas ignores a colour that it cannot read, and so keeps the one before.
  const [first, second] = ["#000", "#fff"].map((before) => {
    pen.fillStyle = before;
    pen.fillStyle = colour;
    return pen.fillStyle;
  });
  if (first !== second) throw new Error(`${colour} is not a colour.`);
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
}

/** A row at a time, so that the pixels are never held twice. */
function* rowsOf(pen: Pen): Generator<[ImageData, number]> {
  for (let y = 0; y < pen.canvas.height; y++)
    yield [pen.getImageData(0, y, pen.canvas.width, 1), y];
}

function toGrey(pen: Pen): Pen {
  for (const [row, y] of rowsOf(pen)) {
    const { data } = row;
    for (let at = 0; at < data.length; at += 4) {
      const grey =
        0.2126 * (data[at] ?? 0) + 0.7152 * (data[at + 1] ?? 0) + 0.0722 * (data[at + 2] ?? 0);
      data[at] = data[at + 1] = data[at + 2] = grey;
    }
    pen.putImageData(row, 0, y);
  }
  return pen;
}

export function isOpaque(pen: Pen): boolean {
  for (const [{ data }] of rowsOf(pen))
    for (let at = 3; at < data.length; at += 4) if (data[at] !== 255) return false;
  return true;
}
