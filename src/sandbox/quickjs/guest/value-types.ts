import { absent } from "./errors";

type Check = (value: unknown) => boolean;

const tagged =
  (...tags: string[]): Check =>
  (value) =>
    Object(value) === value && tags.includes(Object.prototype.toString.call(value).slice(8, -1));

const instanceOf =
  (type: abstract new (...args: never[]) => unknown): Check =>
  (value) =>
    value instanceof type;

const BOXES = ["BigInt", "Boolean", "Number", "String", "Symbol"];
const CLASSES = [
  ...[ArrayBuffer, SharedArrayBuffer, DataView, Date, Map, Promise, RegExp, Set, WeakMap, WeakSet],
  ...[Int8Array, Int16Array, Int32Array, Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];

/** `util.types`. There is one realm, so `instanceof` is enough. */
export const types: Record<string, Check> = {
  ...Object.fromEntries(CLASSES.map((type) => [`is${type.name}`, instanceOf(type)])),
  ...Object.fromEntries(BOXES.map((name) => [`is${name}Object`, tagged(name)])),
  isAnyArrayBuffer: tagged("ArrayBuffer", "SharedArrayBuffer"),
  isArgumentsObject: tagged("Arguments"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: tagged("AsyncFunction", "AsyncGeneratorFunction"),
  isBoxedPrimitive: tagged(...BOXES),
  isGeneratorFunction: tagged("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: tagged("Generator", "AsyncGenerator"),
  isMapIterator: tagged("Map Iterator"),
  isModuleNamespaceObject: tagged("Module"),
  isNativeError: instanceOf(Error),
  isProxy: absent("util.types.isProxy"),
  isSetIterator: tagged("Set Iterator"),
  isTypedArray: instanceOf(Object.getPrototypeOf(Uint8Array)),
};
