// The parts of Pyodide that it does not document. Check them when its version changes.
import type { PyodideAPI } from "pyodide";

export interface Internals {
  _module: {
    HEAPU8: Uint8Array;
    _emscripten_stack_get_current(): number;
    _PyThreadState_Get(): number;
    _PyUnstable_ThreadState_SetStackProtection(thread: number, start: number, bytes: number): void;
    _PyUnstable_ThreadState_ResetStackProtection(thread: number): void;
  };
  _api: { fatal_error(error: unknown): void };
  makeMemorySnapshot(): Uint8Array<ArrayBuffer>;
}

export const internalsOf = (pyodide: PyodideAPI): Internals => pyodide as unknown as Internals;

/** Enough to pickle some hundreds of objects, each within the last. */
const SMALL_STACK_BYTES = 160 * 1024;

/** Python watches only its own stack. The browser's runs out long before, and that is fatal. */
export function onSmallStack<Result>(pyodide: PyodideAPI, work: () => Result): Result {
  const { _module: wasm } = internalsOf(pyodide);
  const thread = wasm._PyThreadState_Get();
  const start = wasm._emscripten_stack_get_current() - SMALL_STACK_BYTES;
  wasm._PyUnstable_ThreadState_SetStackProtection(thread, start, SMALL_STACK_BYTES);
  const result = work();
  wasm._PyUnstable_ThreadState_ResetStackProtection(thread);
  return result;
}
