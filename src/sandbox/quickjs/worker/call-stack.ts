// A guest call takes room on two stacks: the engine's own, in its memory, and the browser's. QuickJS
// watches only its own, and an instance that overflows the browser's is lost. A worker's holds about
// 1,200 calls. So deeper ones go on in a new stack, which `WebAssembly.promising` gives.

import type { QuickJSRuntime } from "quickjs-emscripten-core";
import { addToTable } from "../../../base/wasm-table";
import { GuestError } from "./guest-error";

/** What `scripts/engine-changes.ts` adds to the wasm. */
export interface EngineExports {
  /** Its function pointers, which this file and `rejections.ts` add to. */
  table: WebAssembly.Table;
  /** `JS_CallInternal`, which every call of a guest function goes through. */
  call: CallableFunction;
  stackPointer: WebAssembly.Global;
  /** A call that finds the stack pointer below `mark` goes to the table's entry `detour`. */
  mark: WebAssembly.Global;
  detour: WebAssembly.Global;
}

// All in bytes of the engine's stack, which has 5 MB. A plain call takes about 180.
/** What one of the browser's stacks is trusted with. Chromium's ran out from 121 kB, Firefox's from 252. */
const SAFE_BYTES = 112 * 1024;
/** Calls move on after this much, so that a built-in that recurses always has the rest. */
const STRETCH_BYTES = 56 * 1024;
const MAX_STRETCHES = 64;

const CALL_PARAMETERS = [7, 127, 126, 126, 126, 127, 127, 127];

// Only wasm can run on a new stack or go in a table. `promising` gives its result late, so this
// hands it over at once:
// (module (import "m" "c" (func $call ...)) (import "m" "d" (func $detour ...))
//   (import "m" "k" (func $keep (param i64)))
//   (func (export "c") (param ...) (call $keep (call $call ...))) (export "d" (func $detour)))
const ADAPTER = new WebAssembly.Module(
  Uint8Array.of(
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...[1, 26, 3, 96, ...CALL_PARAMETERS, 1, 126, 96, ...CALL_PARAMETERS, 0, 96, 1, 126, 0],
    ...[2, 19, 3, 1, 109, 1, 99, 0, 0, 1, 109, 1, 100, 0, 0, 1, 109, 1, 107, 0, 2],
    ...[3, 2, 1, 1],
    ...[7, 9, 2, 1, 99, 0, 3, 1, 100, 0, 1],
    ...[10, 22, 1, 20, 0, 32, 0, 32, 1, 32, 2, 32, 3, 32, 4, 32, 5, 32, 6, 16, 0, 16, 2, 11],
  ),
);

type Promising = (wasm: unknown) => (...args: unknown[]) => Promise<unknown>;

export const { promising, Suspending } = WebAssembly as {
  promising?: Promising;
  Suspending?: new (wait: () => Promise<unknown>) => WebAssembly.ImportValue;
};

/**
 * For a system call. It starts the work, and the guest's next call of a function waits for that
 * instead of being made. Throws if the guest cannot wait.
 */
export type Suspend = (work: () => Promise<unknown>) => void;

function refuse(where: string): never {
  throw new GuestError(where, { code: "ERR_NOT_IN_SANDBOX" });
}

/** Sets how deep calls may go. A browser without `promising` has one stack, and so about 550 calls. */
export function limitCallStack(runtime: QuickJSRuntime, engine: EngineExports): Suspend {
  runtime.setMaxStackSize(SAFE_BYTES);
  if (!promising || !Suspending)
    return () => refuse("in this browser or version of Node, which lacks WebAssembly.Suspending");

  const top: number = engine.stackPointer.value;
  let result: bigint | undefined;

  /** Takes it that the browser's stack was new when the engine's was `start` bytes deep. */
  function enterStretch(start: number): void {
    runtime.setMaxStackSize(start + SAFE_BYTES);
    const isLast = start >= MAX_STRETCHES * STRETCH_BYTES;
    engine.mark.value = isLast ? 0 : top - start - STRETCH_BYTES;
  }

  function detour(...args: unknown[]): bigint {
    const outer = top - engine.mark.value - STRETCH_BYTES;
    enterStretch(top - engine.stackPointer.value);
    const call = callOnNewStack(...args);
    const value = result;
    result = undefined;
    if (value === undefined) {
      // The reason comes too late to be thrown. Running out of memory has been reported by now.
      call.catch(() => {});
      throw new RangeError("Maximum call stack size exceeded");
    }
    enterStretch(outer);
    return value;
  }

  function keep(value: bigint): void {
    result = value;
  }

  const adapt = (d: WebAssembly.ImportValue) =>
    new WebAssembly.Instance(ADAPTER, { m: { c: engine.call, d, k: keep } }).exports;
  const exports = adapt(detour);
  const callOnNewStack = promising(exports.c);
  const detourEntry = addToTable(engine.table, exports.d);
  engine.detour.value = detourEntry;
  enterStretch(0);

  const firstMark: number = engine.mark.value;
  let awaited: Promise<unknown> | undefined;
  let waitEntry: number | undefined;

  async function wait(): Promise<bigint> {
    engine.mark.value = firstMark;
    engine.detour.value = detourEntry;
    await awaited;
    return 0n;
  }

  return (work) => {
    // Below a later stretch lies `detour`, and JavaScript cannot be suspended.
    if (engine.mark.value !== firstMark) refuse("inside hundreds of nested calls");
    waitEntry ??= addToTable(engine.table, adapt(new Suspending(wait)).d);
    awaited = work();
    engine.mark.value = top;
    engine.detour.value = waitEntry;
  };
}
