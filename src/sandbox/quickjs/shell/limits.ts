import type { BashOptions, ExecResult } from "just-bash/browser";
import type { Limits } from "../../sandbox";
import type { Excess } from "../protocol";

/** Roughly what a short string costs in an array. */
const ELEMENT_BYTES = 64;
const LIMIT_EXIT_CODE = 126;
const SIZE_LIMIT =
  /\b(size|length|bytes?|elements?|array|record|results?|output|input)\b.*exceed|exceeds/;

/** The page keeps the time, so work has no limit. The shell lives outside wasm, so sizes do. */
export function executionLimits({ memoryBytes }: Required<Limits>): BashOptions["executionLimits"] {
  const endless = Number.MAX_SAFE_INTEGER;
  const valueBytes = Math.floor(memoryBytes / 2);
  const elements = Math.floor(memoryBytes / ELEMENT_BYTES);
  return {
    maxCommandCount: endless,
    maxLoopIterations: endless,
    maxAwkIterations: endless,
    maxSedIterations: endless,
    maxJqIterations: endless,
    maxWorkUnits: endless,
    maxInputBytes: endless,
    maxExecutionTimeMs: Number.POSITIVE_INFINITY,
    maxLiveBytes: memoryBytes,
    maxStringLength: valueBytes,
    maxOutputSize: memoryBytes,
    maxArrayElements: elements,
    maxQueryElements: elements,
    maxBraceExpansionResults: elements,
  };
}

/** just-bash tells which limit ended a script only in the last line that it prints. */
export function excessOf({ exitCode, stderr }: ExecResult): Excess | undefined {
  const lastLine = stderr.slice(-500).trimEnd().split("\n").at(-1) ?? "";
  if (exitCode !== LIMIT_EXIT_CODE || !SIZE_LIMIT.test(lastLine)) return undefined;
  return lastLine.includes("maxOutputSize") ? "piped" : "memory";
}

/**
 * just-bash limits each value but not their sum, and a worker that runs out of memory takes the tab
 * with it. It keeps variables and arrays in Maps that it does not expose, so this watches every Map
 * in the worker, until the function that it returns is called.
 */
export function watchVariables(memoryBytes: number, onExcess: () => void): () => void {
  const { set } = Map.prototype;
  /** Never too low: what is replaced or removed is left in until the next count. */
  const estimates = new WeakMap<object, number>();
  /** For the elements of each array, the Map of all arrays, so that they are counted together. */
  const owners = new WeakMap<object, Map<unknown, unknown>>();

  Map.prototype.set = function (key, value) {
    set.call(this, key, value);
    if (isShellArray(value)) owners.set(value.elements, this);
    const added = sizeOf(value);
    if (added === 0) return this;
    const owner = owners.get(this) ?? this;
    let size = (estimates.get(owner) ?? 0) + added;
    if (size > memoryBytes) size = sizeOfAll(owner);
    if (size > memoryBytes) onExcess();
    estimates.set(owner, size);
    return this;
  };
  return () => {
    Map.prototype.set = set;
  };
}

const { create } = Object;

/** The same for each of awk's arrays, which are objects with no prototype instead of Maps. */
export function watchAwkArrays(memoryBytes: number, onExcess: () => void): () => void {
  function watched(): object {
    let size = 0;
    const entrySize = (array: object, key: PropertyKey): number =>
      key in array ? sizeOf(key) + sizeOf(Reflect.get(array, key)) : 0;
    return new Proxy<object>(create(null), {
      set(array, key, value) {
        size += sizeOf(key) + sizeOf(value) - entrySize(array, key);
        if (size > memoryBytes) onExcess();
        return Reflect.set(array, key, value);
      },
      deleteProperty(array, key) {
        size -= entrySize(array, key);
        return Reflect.deleteProperty(array, key);
      },
    });
  }
  Object.create = (prototype: object | null, properties: PropertyDescriptorMap = {}) =>
    prototype === null
      ? Object.defineProperties(watched(), properties)
      : create(prototype, properties);
  return () => {
    Object.create = create;
  };
}

function isShellArray(value: unknown): value is { elements: Map<unknown, unknown> } {
  return (value as { elements?: unknown } | null | undefined)?.elements instanceof Map;
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  return isShellArray(value) ? sizeOfAll(value.elements) : 0;
}

function sizeOfAll(values: Map<unknown, unknown>): number {
  return [...values.values()].reduce<number>((sum, value) => sum + sizeOf(value), 0);
}
