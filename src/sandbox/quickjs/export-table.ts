const HEADER_BYTES = 8;
const EXPORT_SECTION = 7;
/** The name "table", the kind of export, and the table's index. */
const TABLE_EXPORT = [5, ...new TextEncoder().encode("table"), 1, 0];

/** Makes the engine export its table of function pointers, which `worker/rejections.ts` adds to. */
export function exportTable(wasm: Uint8Array): Uint8Array<ArrayBuffer> {
  for (let start = HEADER_BYTES; start < wasm.length; ) {
    const size = readNumber(wasm, start + 1);
    const end = size.end + size.value;
    if (wasm[start] === EXPORT_SECTION) {
      const count = readNumber(wasm, size.end);
      const body = [...encode(count.value + 1), ...wasm.subarray(count.end, end), ...TABLE_EXPORT];
      const section = [EXPORT_SECTION, ...encode(body.length), ...body];
      const patched = new Uint8Array(start + section.length + wasm.length - end);
      patched.set(wasm.subarray(0, start));
      patched.set(section, start);
      patched.set(wasm.subarray(end), start + section.length);
      return patched;
    }
    start = end;
  }
  throw new Error("the file is not the engine");
}

// Wasm writes numbers seven bits a byte, lowest first. The top bit says that more follow.
function readNumber(bytes: Uint8Array, start: number): { value: number; end: number } {
  const byte = bytes[start] ?? 0;
  if (byte < 128) return { value: byte, end: start + 1 };
  const { value, end } = readNumber(bytes, start + 1);
  return { value: value * 128 + (byte - 128), end };
}

function encode(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...encode(value >> 7)];
}
