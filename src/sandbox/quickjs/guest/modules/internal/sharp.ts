// The common part of the package `sharp`. `worker/images/` is the other half.
import {
  FITS,
  IMAGE_FORMATS,
  type ImageInfo,
  type ImageJob,
  type ImageStep,
} from "../../../image-calls";
import { call } from "../../bridge";
import type { inTurn as InTurn } from "../../host";

declare const require: {
  (name: "node:internal/turns"): typeof InTurn;
  (name: "node:buffer"): { Buffer: { from(bytes: ArrayBuffer): Uint8Array } };
  (name: "node:path"): Record<"resolve" | "extname", (path: string) => string>;
};

type Options = Record<string, unknown>;

const inTurn = require("node:internal/turns");

const ABSENT =
  "affine avif blur composite convolve ensureAlpha extend extractChannel gamma gif heif keepExif keepIccProfile keepMetadata linear median " +
  "modulate negate normalise normalize pipe raw removeAlpha sharpen stats threshold tiff tint toColorspace toColourspace trim withExif withMetadata";

function refuse(what: string): never {
  throw new Error(
    `sharp here has no ${what}. It has metadata, resize, extract, rotate, flip, flop, flatten, greyscale, jpeg, png and webp. For more, install jimp.`,
  );
}

function only(names: string, method: string, options: Options = {}): Options {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && !names.split(" ").includes(name))
      refuse(`option ${name} in ${method}()`);
  return options;
}

function toColour(given: unknown = "#000"): string {
  if (typeof given === "string") return given;
  const { r = 0, g = 0, b = 0, alpha = 1 } = Object(given);
  return `rgba(${r}, ${g}, ${b}, ${alpha})`;
}

function whole(name: string, value: unknown, least = 1, most = Infinity): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most)
    return value;
  throw new Error(
    `Expected a whole number ${most < Infinity ? `from ${least} to ${most}` : `of at least ${least}`} for ${name}, but received ${value}.`,
  );
}

class Sharp {
  constructor(
    private readonly input: string | Uint8Array,
    private readonly job: ImageJob = { steps: [] },
  ) {}

  clone = () => new Sharp(this.input, { ...this.job, steps: [...this.job.steps] });
  /** Every image is turned upright as it is read. */
  autoOrient = () => this;
  flip = (on = true) => (on ? this.add({ type: "flip" }) : this);
  flop = (on = true) => (on ? this.add({ type: "flop" }) : this);
  greyscale = (on = true) => (on ? this.add({ type: "greyscale" }) : this);
  grayscale = this.greyscale;
  jpeg = (options?: Options) => this.toFormat("jpeg", options);
  png = (options?: Options) => this.toFormat("png", options);
  webp = (options?: Options) => this.toFormat("webp", options);

  rotate(angle?: number): this {
    if (angle === undefined) return this;
    return angle % 90 === 0
      ? this.add({ type: "rotate", angle })
      : refuse(`rotation by ${angle}°, only by quarter turns`);
  }

  resize(first?: number | Options | null, second?: number | null, third?: Options): this {
    const given =
      typeof first === "object" && first
        ? first
        : { ...third, width: first ?? third?.width, height: second ?? third?.height };
    const {
      width,
      height,
      fit = "cover",
      position = "centre",
      withoutEnlargement,
      background,
    } = only("width height fit position withoutEnlargement background", "resize", given);
    if (position !== "centre" && position !== "center")
      refuse(`position ${position}, so crop with extract()`);
    if (width == null && height == null) return this;
    return this.add({
      type: "resize",
      ...(width != null && { width: whole("width", width) }),
      ...(height != null && { height: whole("height", height) }),
      fit: FITS.find((each) => each === fit) ?? refuse(`fit ${fit}`),
      withoutEnlargement: Boolean(withoutEnlargement),
      background: toColour(background),
    });
  }

  extract({ left, top, width, height }: Options): this {
    return this.add({
      type: "extract",
      left: whole("left", left, 0),
      top: whole("top", top, 0),
      width: whole("width", width),
      height: whole("height", height),
    });
  }

  flatten(options?: Options): this {
    return this.add({
      type: "flatten",
      background: toColour(only("background", "flatten", options).background),
    });
  }

  toFormat(name: string, options?: Options): this {
    const format = IMAGE_FORMATS.find((each) => each === name.replace("jpg", "jpeg"));
    this.job.format = format ?? refuse(`way to write ${name}`);
    const { quality } = only(format === "png" ? "" : "quality", name, options);
    this.job.quality = quality === undefined ? undefined : whole("quality", quality, 1, 100);
    return this;
  }

  async metadata(): Promise<object> {
    const { info } = await this.run(null);
    const metadata = { ...info, autoOrient: { width: info.width, height: info.height } };
    for (const name of ["hasAlpha", "channels", "exif", "density", "pages"])
      Object.defineProperty(metadata, name, { get: () => refuse(`${name} in metadata()`) });
    return metadata;
  }

  async toBuffer(options?: Options): Promise<unknown> {
    const { resolveWithObject } = only("resolveWithObject", "toBuffer", options);
    const result = await this.run(this.job);
    return resolveWithObject ? result : result.data;
  }

  async toFile(path: string, callback?: unknown): Promise<ImageInfo> {
    if (callback) refuse("callbacks, so await the result");
    const { resolve, extname } = require("node:path");
    if (typeof this.input === "string" && resolve(this.input) === resolve(path))
      throw new Error("Cannot use same file for input and output");
    const ending = extname(path).slice(1).toLowerCase();
    // The input's own trouble, such as being HEIC, is the one to tell.
    if (!this.job.format && !/^(jpe?g|png|webp)$/.test(ending)) await this.run(null);
    const { job } = this.job.format || !ending ? this : this.clone().toFormat(ending);
    const { data, info } = await this.run(job);
    call("write", path, "w", data);
    return info;
  }

  /** As in sharp, a step takes the place of an earlier one of its kind. Only `extract` can come twice. */
  private add(step: ImageStep): this {
    const others = this.job.steps.filter(({ type }) => type !== step.type || type === "extract");
    this.job.steps = [...others, step];
    return this;
  }

  private run(job: ImageJob | null): Promise<{ data: Uint8Array; info: ImageInfo }> {
    const { input } = this;
    const ordered = job && { ...job, steps: inOrder(job.steps) };
    return inTurn(
      () =>
        call("startImage", ordered, typeof input === "string" ? call("readBytes", input) : input),
      (info) => ({
        data: require("node:buffer").Buffer.from(call("takeImage").buffer),
        info: info as ImageInfo,
      }),
    ).catch((error: Error) => {
      if (typeof input === "string" && !error.message.includes(input))
        error.message = `${input}: ${error.message}`;
      throw error;
    });
  }
}

/** sharp's own order, which is only partly that of the calls. */
function inOrder(steps: ImageStep[]): ImageStep[] {
  const of = (...types: string[]) => steps.filter(({ type }) => types.includes(type));
  const shaping = of("rotate", "extract", "resize");
  const mirrors = of("flip", "flop");
  if (mirrors.length > 0 && of("rotate", "extract").length > 0)
    refuse("flip() or flop() beside rotate() or extract(), so take toBuffer() between them");
  if (of("rotate", "resize")[1]?.type === "rotate")
    refuse("rotate() after resize(), so rotate first");
  return [...of("flatten"), ...shaping, ...mirrors, ...of("greyscale")];
}

for (const name of ABSENT.split(" ")) Reflect.set(Sharp.prototype, name, () => refuse(`${name}()`));

function sharp(input: unknown, options?: Options): Sharp {
  only("autoOrient", "sharp", options);
  if (input instanceof ArrayBuffer) return new Sharp(new Uint8Array(input));
  if (typeof input === "string" || input instanceof Uint8Array) return new Sharp(input);
  return refuse("input but a path or a Buffer");
}

export default Object.assign(sharp, { fit: Object.fromEntries(FITS.map((fit) => [fit, fit])) });
