import { viewBytes } from "../../bytes";
import { invalidArgument, withCode } from "../../errors";
import { service } from "../../service";

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

type Inspect = (value: unknown, options: object) => string;

class Blob {
  #bytes: Uint8Array<ArrayBuffer>;
  readonly #type: string;

  constructor(parts: Iterable<unknown> = [], options?: BlobPropertyBag) {
    if (typeof parts !== "object" || !parts?.[Symbol.iterator])
      throw invalidArgument("sources", "sequence", parts);
    const pieces = Array.from(parts, (part) => {
      if (#bytes in Object(part)) return (part as Blob).#bytes;
      if (part instanceof ArrayBuffer || ArrayBuffer.isView(part)) return viewBytes(part);
      const isNative = options?.endings === "native";
      return service("encodeText", isNative ? `${part}`.replaceAll("\r\n", "\n") : `${part}`);
    });
    this.#bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
    let end = 0;
    for (const piece of pieces) {
      this.#bytes.set(piece, end);
      end += piece.length;
    }
    const type = `${options?.type ?? ""}`;
    this.#type = /[^ -~]/.test(type) ? "" : type.toLowerCase();
  }

  get size(): number {
    return this.#bytes.length;
  }

  get type(): string {
    return this.#type;
  }

  slice(start?: number, end?: number, type?: string): Blob {
    const part = new Blob([], { type });
    part.#bytes = this.#bytes.subarray(start, end);
    return part;
  }

  async bytes(): Promise<Uint8Array> {
    return this.#bytes.slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return this.#bytes.slice().buffer;
  }

  async text(): Promise<string> {
    return service("decodeText", "utf-8", {}, this.#bytes);
  }

  stream(): ReadableStream<Uint8Array> {
    return new ReadableStream({
      type: "bytes",
      start: (controller) => {
        if (this.size > 0) controller.enqueue(this.#bytes.slice());
        controller.close();
      },
    });
  }

  get [Symbol.toStringTag](): string {
    return "Blob";
  }

  [INSPECT](_depth: number, options: object, inspect: Inspect): string {
    const { size, type } = this;
    const more = this instanceof File && { name: this.name, lastModified: this.lastModified };
    return `${this[Symbol.toStringTag]} ${inspect({ size, type, ...more }, options)}`;
  }
}

class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(...given: [parts: Iterable<unknown>, name: string, options?: FilePropertyBag]) {
    if (given.length < 2) {
      const message = 'The "fileBits" and "fileName" arguments must be specified';
      throw withCode(new TypeError(message), "ERR_MISSING_ARGS");
    }
    const [parts, name, options] = given;
    super(parts, options);
    this.#name = `${name}`;
    this.#lastModified = Number(options?.lastModified ?? Date.now()) || 0;
  }

  get name(): string {
    return this.#name;
  }

  get lastModified(): number {
    return this.#lastModified;
  }

  override get [Symbol.toStringTag](): string {
    return "File";
  }
}

export default { Blob, File };
