import { callSites, ownFrames } from "../../stack";

async function fromAsync(
  items: AsyncIterable<unknown> | Iterable<unknown> | ArrayLike<unknown>,
  map?: (item: unknown, index: number) => unknown,
): Promise<unknown[]> {
  const isIterable = Symbol.asyncIterator in Object(items) || Symbol.iterator in Object(items);
  const source = isIterable ? (items as Iterable<unknown>) : Array.from(items as ArrayLike<never>);
  const result: unknown[] = [];
  for await (const item of source) result.push(map ? await map(item, result.length) : item);
  return result;
}

function captureStackTrace(target: object, above?: { name: string }): void {
  const frames = ownFrames(new Error().stack);
  const skipped = frames.findIndex((frame) => frame.startsWith(`    at ${above?.name} (`)) + 1;
  const kept = frames.slice(skipped);
  const value =
    callSites(target, kept) ?? [Error.prototype.toString.call(target), ...kept].join("\n");
  Object.defineProperty(target, "stack", { value, writable: true, configurable: true });
}

/** The engine's own leaves a negative number as it is at some widths. Its `asIntN` is sound. */
function asUintN(bits: number, value: bigint): bigint {
  const signed = BigInt.asIntN(bits, value);
  return signed < 0n ? signed + (1n << BigInt(Math.trunc(bits))) : signed;
}

export default { asUintN, fromAsync, captureStackTrace };
