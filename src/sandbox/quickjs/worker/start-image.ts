import type { QuickJSContext } from "quickjs-emscripten-core";

const CHUNK_WORDS = 4096;
/** Where `JSContext` keeps `random_state`. True of the pinned build only. */
const RANDOM_STATE_OFFSET = 224;

type Image = { start: number; words: Int32Array }[];

let image: Image | undefined;
let hasStarted = false;

/**
 * Parsing the runtime is most of an instance's start, so a worker that starts many copies the memory
 * that `evaluate` left in an earlier one. Every instance must be set up alike until this call, and
 * `evaluate` must neither depend on the process nor leave anything outside the memory.
 */
export function evaluateOrRestore(
  context: QuickJSContext,
  memory: WebAssembly.Memory,
  evaluate: () => void,
): void {
  if (image) {
    restore(image, context, memory);
    return;
  }
  evaluate();
  // Not the first time: someone is waiting for a cold start, and there may be no second instance.
  if (hasStarted) image = capture(memory);
  hasStarted = true;
}

/** The chunks that hold anything. Most of the memory is still zero. */
function capture({ buffer }: WebAssembly.Memory): Image {
  const chunks: Image = [];
  const heap = new Int32Array(buffer);
  for (let index = 0; index < heap.length; index++) {
    if (heap[index] === 0) continue;
    const start = index - (index % CHUNK_WORDS);
    chunks.push({ start, words: heap.slice(start, start + CHUNK_WORDS) });
    index = start + CHUNK_WORDS - 1;
  }
  return chunks;
}

function restore(chunks: Image, context: QuickJSContext, { buffer }: WebAssembly.Memory): void {
  const heap = new Int32Array(buffer);
  for (const { start, words } of chunks) heap.set(words, start);
  // Without a new seed, `Math.random` would give every copy the same numbers.
  const pointer: { value: number } = Reflect.get(context, "ctx");
  crypto.getRandomValues(new Int32Array(buffer, pointer.value + RANDOM_STATE_OFFSET, 2));
}
