import { formatSize } from "../../../../workspace/files";
import { IMAGE_FORMATS, type ImageCalls, type ImageJob, MAX_IMAGE_STEPS } from "../../image-calls";
import type { Handlers } from "../../system-calls";
import { GuestError } from "../guest-error";
import type { HostCalls } from "../host-calls";
import { damaged, readHeader, type Size } from "./header";
import { applyStep, free, isOpaque, type NewCanvas, type Pixels } from "./steps";

/** WebP's limit, and about that of a canvas in some browsers. */
const MAX_SIDE = 16_383;
const DEFAULT_QUALITY = 80;

/** One process's side of `sharp`. The browser decodes, draws and encodes, one image at a time. */
export function imageCalls(memoryBytes: number, hostCalls: HostCalls): Handlers<ImageCalls> {
  let made = new Uint8Array();

  function checkSize({ width, height }: Size): void {
    const size = `${width} × ${height} pixels`;
    if (![width, height].every((side) => Number.isInteger(side) && side > 0 && side <= MAX_SIDE))
      throw new Error(`An image cannot be ${size}: each side must be from 1 to ${MAX_SIDE}.`);
    if (width * height * 4 > memoryBytes)
      throw new Error(
        `An image of ${size} needs ${formatSize(width * height * 4)}, and the sandbox's memory limit is ${formatSize(memoryBytes)}.`,
      );
  }

  const blank: NewCanvas = (size) => {
    checkSize(size);
    // This keeps it off the graphics card, whose memory is not the worker's.
    const pen = new OffscreenCanvas(size.width, size.height).getContext("2d", {
      willReadFrequently: true,
    });
    if (!pen) throw new Error("The browser has no room for the image.");
    return pen;
  };

  async function work(job: ImageJob | null, input: Uint8Array<ArrayBuffer>) {
    const header = readHeader(input);
    checkSize(header);
    // It comes upright, and in sRGB.
    let image: Pixels = await createImageBitmap(new Blob([input])).catch(damaged);
    try {
      if (!job) return { ...header, width: image.width, height: image.height, size: input.length };
      const format = IMAGE_FORMATS.find((each) => each === (job.format ?? header.format));
      if (!format) throw new Error("sharp here writes only with jpeg(), png() or webp().");
      if (job.steps.length > MAX_IMAGE_STEPS) throw new Error("There are too many steps.");
      for (const step of job.steps) image = applyStep(image, step, blank);

      const pen = blank(image);
      pen.drawImage(image, 0, 0);
      free(image);
      image = pen.canvas;
      if (format === "jpeg" && !isOpaque(pen))
        throw new Error(
          'The image has transparent parts, which JPEG would turn black. Add .flatten({ background: "white" }), or write PNG or WebP.',
        );
      const type = `image/${format}`;
      const quality = (job.quality ?? DEFAULT_QUALITY) / 100;
      const blob = await image.convertToBlob({ type, quality });
      if (blob.type !== type) throw new Error(`This browser cannot write ${format}. Use png().`);
      made = new Uint8Array(await blob.arrayBuffer());
      return { format, width: image.width, height: image.height, size: made.length };
    } finally {
      free(image);
    }
  }

  return {
    startImage(job, input) {
      if (typeof createImageBitmap === "undefined")
        throw new GuestError("sharp works only in a browser. Here, install jimp and use that.");
      if (!(input instanceof Uint8Array)) throw new GuestError("Expected bytes.");
      const bytes = input.slice();
      return hostCalls.startHere(() => work(job as ImageJob | null, bytes));
    },
    takeImage() {
      const bytes = made;
      made = new Uint8Array();
      return bytes;
    },
  };
}
