import type { Lifetime, QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";

/** From this length on, the browser encodes faster than Emscripten's two loops over the text. */
const LONG_TEXT_LENGTH = 1024;

/** What `newString` itself is made of. */
interface Internals {
  ctx: { value: number };
  ffi: { QTS_NewString(context: number, text: number): number };
  memory: {
    newHeapBufferPointer(bytes: Uint8Array): Lifetime<{ pointer: number }>;
    heapValueHandle(pointer: number): QuickJSHandle;
  };
}

/** A faster `context.newString`. The text must hold no NUL. */
export function newText(context: QuickJSContext, text: string): QuickJSHandle {
  // TextEncoder would replace half of a surrogate pair.
  if (text.length < LONG_TEXT_LENGTH || !text.isWellFormed()) return context.newString(text);
  const { ctx, ffi, memory } = context as unknown as Internals;
  // Several times as fast as `encode`. The room that is left over ends the text with a NUL.
  const bytes = new Uint8Array(3 * text.length + 1);
  const { written } = new TextEncoder().encodeInto(text, bytes);
  return memory
    .newHeapBufferPointer(bytes.subarray(0, written + 1))
    .consume(({ value }) => memory.heapValueHandle(ffi.QTS_NewString(ctx.value, value.pointer)));
}
