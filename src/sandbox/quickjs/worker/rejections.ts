import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import { addToTable } from "../../../base/wasm-table";

/** Where `JSRuntime` keeps `host_promise_rejection_tracker`. True of the pinned build only. */
const TRACKER_OFFSET = 160;

// A table takes only wasm functions, and this turns one of ours into that:
// (module (import "m" "f" (func (param i32 i64 i64 i32 i32))) (export "f" (func 0)))
const ADAPTER = new WebAssembly.Module(
  Uint8Array.of(
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...[1, 9, 1, 96, 5, 127, 126, 126, 127, 127, 0],
    ...[2, 7, 1, 1, 109, 1, 102, 0, 0],
    ...[7, 5, 1, 1, 102, 0, 0],
  ),
);

export type Rejection = [reason: QuickJSHandle, promise: QuickJSHandle];

/**
 * QuickJS tells a C function of each rejection that has no handler, and again if it gets one.
 * quickjs-emscripten has no way to set that function, so this writes the pointer itself.
 * Returns a function that takes the oldest rejection that is still unhandled.
 */
export function trackRejections(
  context: QuickJSContext,
  memory: WebAssembly.Memory,
  table: WebAssembly.Table,
): () => Rejection | undefined {
  const unhandled = new Map<bigint, Rejection>();
  // A handle points to a value's 64 bits, so any value can be copied out through this one.
  const scratch = context.newNumber(0);

  function toHandle(bits: bigint): QuickJSHandle {
    new DataView(memory.buffer).setBigInt64(scratch.value, bits, true);
    return scratch.dup();
  }

  function track(_context: number, promise: bigint, reason: bigint, isHandled: number): void {
    if (isHandled) for (const handle of take(promise) ?? []) handle.dispose();
    else unhandled.set(promise, [toHandle(reason), toHandle(promise)]);
  }

  function take(promise: bigint): Rejection | undefined {
    const rejection = unhandled.get(promise);
    unhandled.delete(promise);
    return rejection;
  }

  const pointer = addToTable(
    table,
    new WebAssembly.Instance(ADAPTER, { m: { f: track } }).exports.f,
  );
  const runtime: { value: number } = Reflect.get(context.runtime, "rt");
  new DataView(memory.buffer).setUint32(runtime.value + TRACKER_OFFSET, pointer, true);

  return () => {
    const [oldest] = unhandled.keys();
    return oldest === undefined ? undefined : take(oldest);
  };
}
