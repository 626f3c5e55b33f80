// Keeps the memory limit, for Python's own memory and for what it allocates through `js`.
import type { Imports } from "./boot";

/** Through these, Python calls JavaScript or hands it data. */
const CROSSINGS =
  /^(JsvFunction_(Call|Construct)|JsvObject_CallMethod|JsArray_(inplace_)?repeat_js|JsvArray_(Push|Extend|Insert|slice_assign)|_python2js_(ascii|ucs|buffer))/;
const OBJECT_BYTES = 64;
const ITEM_BYTES = 8;

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return value.byteLength;
  if (value instanceof Blob) return value.size;
  if (typeof value !== "object" || value === null) return 0;
  // An array, or an object such as `Array.from` takes. Reading `length` plainly could call Python.
  const length = Object.getOwnPropertyDescriptor(value, "length")?.value;
  return OBJECT_BYTES + (typeof length === "number" && length > 0 ? length * ITEM_BYTES : 0);
}

/**
 * JavaScript does not say what it frees, so all that a run allocates there counts until the run ends.
 * The sizes are estimates, and code that is written to defeat them can.
 */
export class Meter {
  /** All that was counted since the worker started. */
  total = 0;
  /** The size of the interpreter's own memory, before any code. */
  baseBytes = 0;
  #limit = Number.POSITIVE_INFINITY;
  #counted = 0;
  #onExceed?: () => void;
  readonly #known = new WeakMap<object, number>();

  /** Without `onExceed`, Python gets a MemoryError. */
  begin(limit: number, onExceed?: () => void): void {
    this.#limit = limit;
    this.#counted = 0;
    this.#onExceed = onExceed;
  }

  watch(imports: Imports): void {
    for (const [name, real] of Object.entries(imports)) {
      const watched =
        name === "emscripten_resize_heap"
          ? (bytes: unknown) => this.#allows((Number(bytes) >>> 0) - this.baseBytes) && real(bytes)
          : CROSSINGS.test(name) && ((...args: unknown[]) => this.#cross(name, real, args));
      // Emscripten keeps a function's signature on it.
      if (watched) imports[name] = Object.assign(watched, real);
    }
  }

  #allows(heapBytes: number): boolean {
    if (heapBytes + this.#counted <= this.#limit) return true;
    this.#onExceed?.();
    return false;
  }

  #cross(name: string, real: Imports[string], args: unknown[]): unknown {
    // Before the call too: a long array costs nothing until one call fills it.
    const given = args.at(-1);
    for (const operand of [...args, ...(Array.isArray(given) ? given.slice(0, 4) : [])])
      if (typeof operand === "object") this.#count(operand);
    if (name.includes("repeat")) this.#add(sizeOf(args[0]) * Number(args[1]));
    const result = real(...args);
    this.#count(result);
    return result;
  }

  /** An object counts once, and again as it grows. */
  #count(value: unknown): void {
    const size = sizeOf(value);
    const isObject = typeof value === "object" && value !== null;
    const growth = size - ((isObject && this.#known.get(value)) || 0);
    if (isObject && growth > 0) this.#known.set(value, size);
    this.#add(growth);
  }

  #add(bytes: number): void {
    if (!(bytes > 0)) return;
    this.#counted += bytes;
    this.total += bytes;
    if (this.#counted > this.#limit) {
      this.#onExceed?.();
      throw new RangeError("Out of memory.");
    }
  }
}
