// An image's size is read before it is decoded, since a small file can declare gigabytes of pixels.
import { imageType } from "../../../../workspace/images";

export interface Size {
  width: number;
  height: number;
}

const DAMAGED = "The image is damaged or cut short.";
const [IHDR, EXIF, ORIENTATION] = [0x49484452, 0x45584946, 0x112];

export function readHeader(bytes: Uint8Array): Size & { format: string } {
  const format = imageType(bytes)?.slice("image/".length);
  const read = format && SIZES[format];
  if (!read) throw new Error(`${otherKind(bytes)} sharp here reads JPEG, PNG, WebP and GIF.`);
  try {
    return { format, ...read(new DataView(bytes.buffer, bytes.byteOffset, bytes.length)) };
  } catch (error) {
    throw error instanceof RangeError ? new Error(DAMAGED) : error;
  }
}

export const damaged = (): never => {
  throw new Error(DAMAGED);
};

function otherKind(bytes: Uint8Array): string {
  const start = String.fromCharCode(...bytes.subarray(0, 400));
  if (/^.{4}ftypavi/s.test(start)) return "This image is AVIF.";
  if (/^.{4}ftyp(he[iv]|m[is]f1)/s.test(start))
    return "This image is HEIC. Ask the user to export it as JPEG.";
  if (/^(II\*\0|MM\0\*|BM)/.test(start)) return "This image is TIFF or BMP, which jimp reads.";
  return start.includes("<svg") ? "This image is SVG." : "This is not a known kind of image.";
}

const SIZES: Record<string, (view: DataView) => Size> = {
  png: (view) =>
    view.getUint32(12) === IHDR
      ? { width: view.getUint32(16), height: view.getUint32(20) }
      : damaged(),

  // A decoder makes room for a first frame that is larger than the screen.
  gif(view) {
    const word = (at: number) => view.getUint16(at, true);
    const flags = view.getUint8(10);
    let at = 13 + (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
    for (; view.getUint8(at) === 0x21; at++)
      for (at += 2; view.getUint8(at) > 0; ) at += view.getUint8(at) + 1;
    if (view.getUint8(at) !== 0x2c) damaged();
    return {
      width: Math.max(word(6), word(at + 1) + word(at + 5)),
      height: Math.max(word(8), word(at + 3) + word(at + 7)),
    };
  },

  jpeg(view) {
    for (let at = 2; ; ) {
      const marker = view.getUint8(at + 1);
      // Padding, stray bytes and markers with no length are passed over, as decoders do.
      if (view.getUint8(at) !== 0xff || marker <= 1 || marker === 0xff || marker >> 3 === 0x1a)
        at++;
      else if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker))
        return { height: view.getUint16(at + 5), width: view.getUint16(at + 7) };
      else at += 2 + view.getUint16(at + 2);
    }
  },

  webp(view) {
    const bits = (at: number, shift: number, count: number) =>
      (view.getUint32(at, true) >>> shift) & (2 ** count - 1);
    const kind = String.fromCharCode(view.getUint8(15));
    if (kind === "X" && orientationOfWebp(view) > 1)
      throw new Error(
        "This WebP is stored turned, which not every browser undoes. Ask for a JPEG.",
      );
    if (kind === "X") return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
    if (kind === "L") return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
    return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
  },
};

function orientationOfWebp(view: DataView): number {
  let at = 12;
  while (at + 8 < view.byteLength && view.getUint32(at) !== EXIF)
    at += 8 + 2 * Math.ceil(view.getUint32(at + 4, true) / 2);
  if (at + 8 >= view.byteLength) return 1;
  const tiff = at + (view.getUint8(at + 8) === 0x45 ? 14 : 8);
  const isLittle = view.getUint8(tiff) === 0x49;
  const fields = tiff + view.getUint32(tiff + 4, isLittle);
  for (let index = view.getUint16(fields, isLittle); index-- > 0; ) {
    const field = fields + 2 + 12 * index;
    if (view.getUint16(field, isLittle) === ORIENTATION) return view.getUint16(field + 8, isLittle);
  }
  return 1;
}
