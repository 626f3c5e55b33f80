// An instance's memory as pages, which is all there is to its variables.

export const PAGE_WORDS = 1024;

export type Page = Int32Array<ArrayBuffer>;

export interface Heap {
  bytes: number;
  /** By number. Pages that hold only zeros are left out. */
  pages: Map<number, Page>;
}

const BLANK: Page = new Int32Array(PAGE_WORDS);

/** A copy of the memory. Each page that is as it was in `before` is that very page. */
export function readHeap({ buffer }: WebAssembly.Memory, before?: Heap): Heap {
  const words = new Int32Array(buffer);
  const pages = new Map<number, Page>();
  for (let number = 0; number < words.length / PAGE_WORDS; number++) {
    const start = number * PAGE_WORDS;
    const known = before?.pages.get(number);
    if (known && holds(words, start, known)) pages.set(number, known);
    else if (!holds(words, start, BLANK)) pages.set(number, words.slice(start, start + PAGE_WORDS));
  }
  return { bytes: buffer.byteLength, pages };
}

/** The memory must be as large as the heap. */
export function writeHeap({ buffer }: WebAssembly.Memory, { pages }: Heap): void {
  const words = new Int32Array(buffer);
  for (let number = 0; number < words.length / PAGE_WORDS; number++) {
    const start = number * PAGE_WORDS;
    const page = pages.get(number) ?? BLANK;
    // A page that is never written takes no real memory.
    if (!holds(words, start, page)) words.set(page, start);
  }
}

/** Flips each bit that is set in the heap. Doing so again undoes it. */
export function flipBits({ buffer }: WebAssembly.Memory, { pages }: Heap): void {
  for (const [number, page] of pages) {
    const words = new Int32Array(buffer, 4 * number * PAGE_WORDS, PAGE_WORDS);
    for (let index = 0; index < PAGE_WORDS; index++) {
      words[index] = (words[index] ?? 0) ^ (page[index] ?? 0);
    }
  }
}

function holds(words: Int32Array, start: number, page: Page): boolean {
  for (let index = 0; index < PAGE_WORDS; index++) {
    if (words[start + index] !== page[index]) return false;
  }
  return true;
}
