type Options = { transfer?: Iterable<ArrayBuffer & { transfer(): ArrayBuffer }> };
type Copies = Map<unknown, unknown>;

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const BOXES = [BigInt, Boolean, Number, String];
const UNCLONABLE = /^(Promise|Symbol|URL|URLSearchParams|.*Stream|Weak.*|.*Generator|.* Iterator)$/;

const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

function structuredClone(value: unknown, options?: Options): unknown {
  const copy = clone(value, new Map());
  // This leaves each empty, as if it had moved.
  for (const buffer of options?.transfer ?? []) buffer.transfer();
  return copy;
}

function clone(value: unknown, copies: Copies): unknown {
  if (typeof value === "function" || typeof value === "symbol") refuse(String(value));
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const whole = cloneWhole(value, copies);
  const copy = whole ?? emptyLike(value);
  copies.set(value, copy);
  if (!whole) fill(copy, value, (part) => clone(part, copies));
  return copy;
}

/** For objects that cannot lead back to themselves. */
function cloneWhole(value: object, copies: Copies): object | undefined {
  if (Object.getPrototypeOf(value) === Object.prototype || Array.isArray(value)) return;
  if (value instanceof Date) return new Date(value);
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof SharedArrayBuffer) return value;
  if (tagOf(value) === "Blob") return new Blob([value as Blob], value as Blob);
  if (tagOf(value) === "File")
    return new File([value as File], (value as File).name, value as File);
  if (BOXES.some((box) => value instanceof box)) return Object(value.valueOf());
  if (UNCLONABLE.test(tagOf(value))) refuse(`#<${tagOf(value)}>`);
  if (!ArrayBuffer.isView(value)) return;
  const length = "length" in value ? value.length : value.byteLength;
  const type = Reflect.get(globalThis, tagOf(value));
  return new type(clone(value.buffer, copies), value.byteOffset, length);
}

function emptyLike(value: object): object {
  if (Array.isArray(value)) return new Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (!(value instanceof Error)) return {};
  return new (ERRORS.find(({ name }) => name === value.name) ?? Error)(value.message);
}

function fill(copy: object, value: object, part: (value: unknown) => unknown): void {
  function define(key: string, enumerable: boolean): void {
    const settings = { enumerable, writable: true, configurable: true };
    Object.defineProperty(copy, key, { ...settings, value: part(Reflect.get(value, key)) });
  }
  if (value instanceof Map) {
    for (const [key, item] of value) (copy as typeof value).set(part(key), part(item));
  } else if (value instanceof Set) {
    for (const item of value) (copy as typeof value).add(part(item));
  } else if (value instanceof Error) {
    for (const key of ["stack", "cause"]) if (key in value) define(key, false);
  } else {
    const [from, to] = [value, copy] as [Record<string, unknown>, Record<string, unknown>];
    for (const key of Object.keys(value)) {
      if (key === "__proto__") define(key, true);
      else to[key] = part(from[key]);
    }
  }
}

function refuse(name: string): never {
  throw new DOMException(`${name} could not be cloned.`, "DataCloneError");
}

export default { structuredClone };
