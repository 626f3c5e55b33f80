import { invalidArgument, withCode } from "../errors";
import { types } from "../value-types";
import type comparisons from "./internal/comparisons";
import type inspection from "./internal/inspect";
import type parseArgs from "./internal/parse-args";

declare function require(name: "node:internal/inspect"): typeof inspection;
declare function require(name: "node:internal/comparisons"): typeof comparisons;
declare function require(name: "node:internal/parse-args"): typeof parseArgs;
declare function require(name: "node:timers/promises"): typeof import("node:timers/promises");

type Callable = (this: unknown, ...args: unknown[]) => unknown;

const { format, formatWithOptions, inspect, stripVTControlCharacters } =
  require("node:internal/inspect");

const custom = Symbol.for("nodejs.util.promisify.custom");

function promisify(original: Callable & { [custom]?: unknown }): unknown {
  if (typeof original !== "function") throw invalidArgument("original", "function", original);
  if (original[custom]) return original[custom];
  if (Object.is(original, setTimeout)) return require("node:timers/promises").setTimeout;
  if (Object.is(original, setImmediate)) return require("node:timers/promises").setImmediate;
  return function (this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error: unknown, value: unknown) =>
        error ? reject(error) : resolve(value),
      );
    });
  };
}

function callbackify(original: Callable): Callable {
  return function (...args) {
    const callback = args.pop() as Callable;
    Promise.resolve(original.apply(this, args)).then(
      (value) => process.nextTick(callback, null, value),
      (error) => process.nextTick(callback, error),
    );
  };
}

function inherits(child: { prototype: object }, parent: { prototype: object }): void {
  Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** Colours only on request, as no stream here is a terminal. */
function styleText(
  styles: string | string[],
  text: string,
  options?: { validateStream?: boolean },
) {
  const styled = [styles].flat().reduceRight((inner, style) => {
    const codes = Reflect.get(inspect.colors, style) as number[] | undefined;
    if (codes) return `\x1b[${codes[0]}m${inner}\x1b[${codes[1]}m`;
    throw withCode(new TypeError(`Unknown style: ${style}`), "ERR_INVALID_ARG_VALUE");
  }, text);
  return options?.validateStream === false ? styled : text;
}

const debuglog = () => Object.assign(() => {}, { enabled: false });

export default {
  aborted: async (signal: AbortSignal) =>
    signal.aborted
      ? undefined
      : new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true })),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate: (original: unknown) => original,
  format,
  formatWithOptions,
  inherits,
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual: (a: unknown, b: unknown) =>
    require("node:internal/comparisons").isDeepStrictEqual(a, b),
  parseArgs: (config?: object) => require("node:internal/parse-args")(config),
  promisify: Object.assign(promisify, { custom }),
  stripVTControlCharacters,
  styleText,
  TextDecoder,
  TextEncoder,
  toUSVString: (text: unknown) => String(text).toWellFormed(),
  types,
};
