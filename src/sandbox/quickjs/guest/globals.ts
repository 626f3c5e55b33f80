// This runs at every start, so it only says where things are.
import { SHORT_SORT } from "../service-calls";
import { originals } from "./originals";

type Compare = (a: unknown, b: unknown) => number;

/** As in Node's REPL: small models often forget the import. */
const MODULES =
  "assert buffer child_process crypto events fs http https os path querystring readline stream url util zlib";

/** The globals that each built-in exports. */
const EXPORTS = {
  buffer: "Buffer",
  perf_hooks: "performance",
  "stream/web":
    "ByteLengthQueuingStrategy CompressionStream CountQueuingStrategy DecompressionStream ReadableByteStreamController " +
    "ReadableStream ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableStreamDefaultController " +
    "ReadableStreamDefaultReader TextDecoderStream TextEncoderStream TransformStream TransformStreamDefaultController " +
    "WritableStream WritableStreamDefaultController WritableStreamDefaultWriter",
  "internal/absent": "fetch MessagePort WebSocket",
  "internal/blob": "Blob File",
  "internal/clone": "structuredClone",
  "internal/date": "Date",
  "internal/event-target": "AbortController AbortSignal CustomEvent DOMException Event EventTarget",
  "internal/intl": "Intl",
  "internal/text": "TextDecoder TextEncoder atob btoa",
  "internal/url": "URL URLSearchParams",
};

/** QuickJS has these, but they ignore the locale. */
const LOCALE_METHODS = {
  Array: "toLocaleString",
  BigInt: "toLocaleString",
  Date: "toLocaleString toLocaleDateString toLocaleTimeString",
  Number: "toLocaleString",
  String: "localeCompare toLocaleLowerCase toLocaleUpperCase",
};

/** QuickJS lacks these, so they would be undefined. */
const LAST_MATCH = "$1 $2 $3 $4 $5 $6 $7 $8 $9 lastMatch lastParen leftContext rightContext";

function defineLazily(owner: object, name: string, load: () => unknown): void {
  function set(this: object, value: unknown): void {
    Object.defineProperty(this, name, { value, writable: true, configurable: true });
  }
  function get(): unknown {
    const value = load();
    set.call(owner, value);
    return value;
  }
  Object.defineProperty(owner, name, { configurable: true, get, set });
}

export function installLazyGlobals(require: (name: string) => unknown): void {
  const from = (module: string, name: string) =>
    (require(`node:${module}`) as Record<string, unknown>)[name];

  for (const name of MODULES.split(" ")) {
    defineLazily(globalThis, name, () => require(`node:${name}`));
  }
  for (const [type, names] of Object.entries(LOCALE_METHODS)) {
    const { prototype } = globalThis[type as keyof typeof LOCALE_METHODS];
    for (const name of names.split(" ")) {
      defineLazily(prototype, name, () => from("internal/intl", `${type}.${name}`));
    }
  }
  const typedArrays = Object.getPrototypeOf(Uint8Array.prototype);
  defineLazily(typedArrays, "toLocaleString", () => from("internal/intl", "Array.toLocaleString"));
  for (const [module, names] of Object.entries(EXPORTS)) {
    for (const name of names.split(" ")) defineLazily(globalThis, name, () => from(module, name));
  }
  for (const name of LAST_MATCH.split(" ")) {
    defineLazily(RegExp, name, () => {
      throw new Error(`RegExp.${name} is absent here. Use what exec or match returns.`);
    });
  }
  for (const name of ["dispose", "asyncDispose"])
    defineLazily(Symbol, name, () => Symbol.for(`nodejs.${name}`));
  defineLazily(BigInt, "asUintN", () => from("internal/language", "asUintN"));
  defineLazily(Array, "fromAsync", () => from("internal/language", "fromAsync"));
  defineLazily(Error, "captureStackTrace", () => from("internal/language", "captureStackTrace"));

  function sortList(list: unknown[], compare?: Compare): unknown[] {
    const isLong = typeof compare === "function" && Array.isArray(list) && list.length > SHORT_SORT;
    if (!isLong) return originals.sort.call(list, compare);
    return (from("internal/intl", "sortLong") as typeof sortList)(list, compare);
  }
  Object.assign(Array.prototype, {
    sort(this: unknown[], compare?: Compare) {
      return sortList(this, compare);
    },
    toSorted(this: unknown[], compare?: Compare) {
      return sortList(Array.from(this), compare);
    },
  });
}
