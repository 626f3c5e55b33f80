import crc32 from "crc-32";
import type { QuickJSContext } from "quickjs-emscripten-core";
import { flipBits, type Heap, PAGE_WORDS, readHeap, writeHeap } from "./heap";

/** Where `JSContext` keeps `random_state`. True of the pinned build only. */
const RANDOM_STATE_OFFSET = 224;

/** A memory's bits that differ from the starting heap. Most of what a run touches stays the same. */
export interface Difference extends Heap {
  /** The starting heap's checksum. */
  start: number;
}

let image: Heap | undefined;
let checksum: number | undefined;
let hasStarted = false;

/**
 * Parsing the runtime is most of an instance's start, so a worker that starts many copies the memory
 * that `evaluate` left in an earlier one. Every instance must be set up alike until this call, and
 * `evaluate` must neither depend on the process or the time nor leave anything outside the memory.
 */
export function evaluateOrRestore(
  context: QuickJSContext,
  memory: WebAssembly.Memory,
  needsHeap: boolean,
  evaluate: () => void,
): void {
  if (image) {
    // Not `writeHeap`: no page needs clearing, and looking for one takes longer than the copy.
    const words = new Int32Array(memory.buffer);
    for (const [number, page] of image.pages) words.set(page, number * PAGE_WORDS);
  } else {
    evaluate();
    randomState(context, memory).fill(0);
    // Not the first time: someone is waiting for a cold start, and there may be no second instance.
    if (hasStarted || needsHeap) image = readHeap(memory);
    hasStarted = true;
  }
  crypto.getRandomValues(randomState(context, memory));
}

export function readDifference(memory: WebAssembly.Memory, before?: Difference): Difference {
  const { heap, start } = startHeap();
  flipBits(memory, heap);
  try {
    return { ...readHeap(memory, before), start };
  } finally {
    flipBits(memory, heap);
  }
}

export function writeDifference(
  context: QuickJSContext,
  memory: WebAssembly.Memory,
  difference: Difference,
): void {
  const { heap, start } = startHeap();
  if (start !== difference.start) throw new Error("The variables are from another build.");
  writeHeap(memory, difference);
  flipBits(memory, heap);
  crypto.getRandomValues(randomState(context, memory));
}

function startHeap(): { heap: Heap; start: number } {
  if (!image) throw new Error("There is no start image.");
  checksum ??= [...image.pages.values()].reduce(
    (sum, { buffer }) => crc32.buf(new Uint8Array(buffer), sum),
    0,
  );
  return { heap: image, start: checksum };
}

/** Without a new seed, `Math.random` would give every copy of a memory the same numbers. */
function randomState(context: QuickJSContext, { buffer }: WebAssembly.Memory) {
  const pointer: { value: number } = Reflect.get(context, "ctx");
  return new Int32Array(buffer as ArrayBuffer, pointer.value + RANDOM_STATE_OFFSET, 2);
}
