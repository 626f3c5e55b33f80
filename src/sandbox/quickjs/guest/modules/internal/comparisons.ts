// Deep equality by Node's rules. The `assert` package uses this in place of its own, which passes
// errors with different causes, and any two URLs.

/** `open` holds the pairs that are being compared, so that a cycle ends. */
type Rules = { isStrict: boolean; open: Map<object, Set<object>> };

const BOXES = [BigInt, Boolean, Number, String, Symbol, Date];

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const tagOf = (value: object): string => Object.prototype.toString.call(value);
const isEnumerable = (value: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(value, key);

function isEqual(a: unknown, b: unknown, rules: Rules): boolean {
  if (Object.is(a, b)) return true;
  if (!isObject(a) || !isObject(b)) {
    // biome-ignore lint/suspicious/noDoubleEquals: this is what loose means
    return !rules.isStrict && !isObject(a) && !isObject(b) && a == b;
  }
  if (tagOf(a) !== tagOf(b)) return false;
  if (rules.isStrict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  const partners = rules.open.get(a) ?? new Set();
  if (partners.has(b)) return true;
  rules.open.set(a, partners.add(b));
  const result = haveSameInside(a, b, rules) && haveSameProperties(a, b, rules);
  partners.delete(b);
  return result;
}

/** Compares what is in no enumerable property. The two have the same tag. */
function haveSameInside(a: object, b: object, rules: Rules): boolean {
  if (Object.getPrototypeOf(a) === Object.prototype) return !(b instanceof Error);
  const agreeOn = (...keys: string[]) =>
    keys.every((key) => isEqual(Reflect.get(a, key), Reflect.get(b, key), rules));
  if (Array.isArray(a)) return agreeOn("length");
  if (a instanceof Error) return agreeOn("name", "message", "cause", "errors");
  if (a instanceof RegExp) return agreeOn("source", "flags", "lastIndex");
  if (a instanceof Map || a instanceof Set) return haveSameItems(a, b as typeof a, rules);
  if (BOXES.some((box) => a instanceof box)) return Object.is(a.valueOf(), b.valueOf());
  if (/^\[object URL/.test(tagOf(a))) return String(a) === String(b);
  // A typed array's numbers are its properties.
  const [first, second] = [a, b].map(bytesOf);
  return !first || isEqual(first, second, rules);
}

function bytesOf(value: object): Uint8Array | undefined {
  if (value instanceof DataView)
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  const isBuffer = value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;
  return isBuffer ? new Uint8Array(value) : undefined;
}

function haveSameProperties(a: object, b: object, rules: Rules): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array)
    return a.length === b.length && a.every((byte, index) => byte === b[index]);
  const keysOf = (value: object): PropertyKey[] =>
    rules.isStrict
      ? Reflect.ownKeys(value).filter((key) => isEnumerable(value, key))
      : Object.keys(value);
  const keys = keysOf(a);
  if (keys.length !== keysOf(b).length) return false;
  for (const key of keys) {
    if (!isEnumerable(b, key) || !isEqual(Reflect.get(a, key), Reflect.get(b, key), rules))
      return false;
  }
  return true;
}

/** In any order. Each item is matched once. */
function haveSameItems<Items extends Map<unknown, unknown> | Set<unknown>>(
  a: Items,
  b: Items,
  rules: Rules,
): boolean {
  if (a.size !== b.size) return false;
  const unmatched = new Map(b.entries());
  for (const [key, value] of a.entries()) {
    const matches = (other: unknown) =>
      isEqual(key, other, rules) &&
      (a instanceof Set || isEqual(value, unmatched.get(other), rules));
    const match = unmatched.has(key) && matches(key) ? [key] : findIn(unmatched.keys(), matches);
    if (!match) return false;
    unmatched.delete(match[0]);
  }
  return true;
}

/** In a list, as the item may be undefined. */
function findIn(items: Iterable<unknown>, test: (item: unknown) => boolean): [unknown] | undefined {
  for (const item of items) if (test(item)) return [item];
}

export default {
  isDeepEqual: (a: unknown, b: unknown) => isEqual(a, b, { isStrict: false, open: new Map() }),
  isDeepStrictEqual: (a: unknown, b: unknown) => isEqual(a, b, { isStrict: true, open: new Map() }),
};
