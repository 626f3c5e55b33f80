// Small changes to a wasm file. The format is at https://webassembly.github.io/spec/core/binary/

const HEADER = [0, 97, 115, 109, 1, 0, 0, 0];

export type Edit = (bytes: Uint8Array) => Uint8Array;

/** `edits` are by the id of the section. */
export function editSections(wasm: Uint8Array, edits: Record<number, Edit>) {
  const parts: ArrayLike<number>[] = [HEADER];
  for (let start = HEADER.length; start < wasm.length; ) {
    const id = wasm[start] ?? 0;
    const { bytes, end } = readSized(wasm, start + 1);
    const section = edits[id]?.(bytes) ?? bytes;
    parts.push([id, ...unsigned(section.length)], section);
    start = end;
  }
  return join(parts);
}

/** For the code section. `edits` are by the index of the function, which counts the `imported`. */
export const editFunctions =
  (imported: number, edits: Record<number, Edit>): Edit =>
  (code) => {
    const parts: ArrayLike<number>[] = [];
    let copied = 0;
    for (let start = readNumber(code, 0).end, index = imported; start < code.length; index++) {
      const { bytes, end } = readSized(code, start);
      const body = edits[index]?.(bytes);
      if (body) {
        parts.push(code.subarray(copied, start), unsigned(body.length), body);
        copied = end;
      }
      start = end;
    }
    return join([...parts, code.subarray(copied)]);
  };

/** For a section that is a list. */
export const append =
  (...items: number[][]): Edit =>
  (section) => {
    const count = readNumber(section, 0);
    return join([unsigned(count.value + items.length), section.subarray(count.end), ...items]);
  };

/** Replaces the first match of each. */
export const replace =
  (...changes: [old: number[], fresh: number[]][]): Edit =>
  (body) =>
    changes.reduce((bytes, [old, fresh]) => {
      const start = bytes.findIndex((_, at) => holdsAt(bytes, at, old));
      if (start < 0) throw new Error(`The wasm lacks the bytes ${old}. Is it another build?`);
      return join([bytes.subarray(0, start), fresh, bytes.subarray(start + old.length)]);
    }, body);

export function text(content: string): number[] {
  const bytes = new TextEncoder().encode(content);
  return [...unsigned(bytes.length), ...bytes];
}

// Wasm writes numbers seven bits a byte, lowest first. The top bit says that more follow.
export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...unsigned(value >> 7)];
}

/** A constant keeps the last byte's seventh bit for its sign. This takes no negative one. */
export function constant(value: number): number[] {
  return value < 64 ? [value] : [128 + (value % 128), ...constant(value >> 7)];
}

function readNumber(bytes: Uint8Array, start: number): { value: number; end: number } {
  const byte = bytes[start] ?? 0;
  if (byte < 128) return { value: byte, end: start + 1 };
  const { value, end } = readNumber(bytes, start + 1);
  return { value: value * 128 + (byte - 128), end };
}

function readSized(bytes: Uint8Array, start: number): { bytes: Uint8Array; end: number } {
  const { value: size, end } = readNumber(bytes, start);
  return { bytes: bytes.subarray(end, end + size), end: end + size };
}

const holdsAt = (bytes: Uint8Array, start: number, part: number[]): boolean =>
  part.every((byte, offset) => bytes[start + offset] === byte);

function join(parts: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}
