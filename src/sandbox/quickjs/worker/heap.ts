// An instance's memory as pages, which is all there is to its variables.

export const PAGE_WORDS = 1024;

export type Page = Int32Array<ArrayBuffer>;

export interface Heap {
  bytes: number;
  /** By number. Pages that hold only zeros are left out. */
  pages: Map<number, Page>;
}

/** A copy of the memory. Each page that is as it was in `before` is that very page. */
export function readHeap({ buffer }: WebAssembly.Memory, before?: Heap): Heap {
  const words = new Int32Array(buffer);
  const pages = new Map<number, Page>();
  for (let number = 0; number < words.length / PAGE_WORDS; number++) {
    const start = number * PAGE_WORDS;
    const known = before?.pages.get(number);
    if (known && holds(words, start, known)) pages.set(number, known);
    else if (!isBlank(words, start)) pages.set(number, words.slice(start, start + PAGE_WORDS));
  }
  return { bytes: buffer.byteLength, pages };
}

/** The memory must be as large as the heap. */
export function writeHeap({ buffer }: WebAssembly.Memory, { pages }: Heap): void {
  const words = new Int32Array(buffer);
  for (let number = 0; number < words.length / PAGE_WORDS; number++) {
    const start = number * PAGE_WORDS;
    const page = pages.get(number);
    if (page) words.set(page, start);
    // A page that is never written takes no real memory.
    else if (!isBlank(words, start)) words.fill(0, start, start + PAGE_WORDS);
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

/** Most pages are, and four words at a time is twice as fast as `holds`. */
function isBlank(words: Int32Array, start: number): boolean {
  for (let at = start; at < start + PAGE_WORDS; at += 4) {
    if ((words[at] ?? 0) | (words[at + 1] ?? 0) | (words[at + 2] ?? 0) | (words[at + 3] ?? 0))
      return false;
  }
  return true;
}

function holds(words: Int32Array, start: number, page: Page): boolean {
  for (let index = 0; index < PAGE_WORDS; index++) {
    if (words[start + index] !== page[index]) return false;
  }
  return true;
}
