import { Failure } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import { imageType } from "../workspace/images";

/** Providers scale a larger one down themselves, or refuse it. */
const MAX_SIDE = 2000;
const MAX_BYTES = MEGABYTE;

/** A data URL that providers take. The file itself stays as it is. */
export async function imageUrl(bytes: Uint8Array): Promise<string> {
  const type = imageType(bytes);
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>], { type });
  const bitmap = await createImageBitmap(blob).catch(() => {
    throw new Failure("bad_picture", "it is damaged, or of a kind that the browser cannot read");
  });
  try {
    const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
    const isFit = type && blob.size <= MAX_BYTES && scale === 1;
    return await dataUrl(isFit ? blob : await asJpeg(bitmap, scale));
  } finally {
    bitmap.close();
  }
}

function asJpeg(bitmap: ImageBitmap, scale: number): Promise<Blob> {
  const canvas = new OffscreenCanvas(
    Math.ceil(bitmap.width * scale),
    Math.ceil(bitmap.height * scale),
  );
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  // What is transparent would turn black.
  Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}

function dataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}
