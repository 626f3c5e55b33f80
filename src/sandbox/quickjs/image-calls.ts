// The built-in `sharp`. The guest sends an image with all its steps at once, so it holds no handle.

export const FITS = ["cover", "contain", "fill", "inside", "outside"] as const;
export const IMAGE_FORMATS = ["jpeg", "png", "webp"] as const;
export const MAX_IMAGE_STEPS = 8;

export interface Resize {
  width?: number;
  height?: number;
  fit?: (typeof FITS)[number];
  withoutEnlargement?: boolean;
  background?: string;
}

export type ImageStep =
  | ({ type: "resize" } & Resize)
  | { type: "extract"; left: number; top: number; width: number; height: number }
  | { type: "rotate"; angle: number }
  | { type: "flip" | "flop" | "greyscale" }
  | { type: "flatten"; background: string };

export interface ImageJob {
  steps: ImageStep[];
  /** Without it, that of the input. */
  format?: (typeof IMAGE_FORMATS)[number];
  /** From 1 to 100. */
  quality?: number;
}

export interface ImageInfo {
  format: string;
  width: number;
  height: number;
  size: number;
}

export interface ImageCalls {
  /** The reply is an `ImageInfo` of the result or, without a job, of the input. */
  startImage(job: ImageJob | null, input: Uint8Array): number;
  takeImage(): Uint8Array<ArrayBuffer>;
}
