// A pack holds the pages that one run changed. It is a gzip, whose checksum shows damage, of:
// the header's length in four bytes, the header as JSON, and the pack's own pages in order.
import type { Image, Packs } from "../../../storage/heaps";
import { MEGABYTE } from "../../../workspace/files";
import { PAGE_WORDS, type Page } from "./heap";
import type { Difference } from "./start-heap";

const PAGE_BYTES = PAGE_WORDS * 4;
/** More might not fit in a cache, and would be compressed again after every run. */
const MAX_PAGES = (255 * MEGABYTE) / PAGE_BYTES;
const MIN_LIVE_SHARE = 1 / 4;
const BLANK = -1;
const OWN = 0;

interface Header {
  build: string;
  start: number;
  /** This pack, and then the earlier ones that hold the rest of its heap. */
  packs: string[];
  /** For each page of the memory, its pack's place in `packs`. */
  table: number[];
}

interface Origin {
  id: string;
  /** How many pages the pack holds. */
  size: number;
}

/** The pack that a page was last put in or taken from. */
const origins = new WeakMap<Page, Origin>();

/** Unless `whole`, it leaves out what earlier packs hold. Undefined if the heap is too large. */
export async function pack(
  heap: Difference,
  { id, whole, build }: { id: string; whole: boolean; build: string },
): Promise<Image | undefined> {
  if (heap.pages.size > MAX_PAGES) return undefined;
  const all = [...heap.pages.values()];
  const chosen = new Set(whole ? all : worthPacking(all));
  const origin = { id, size: chosen.size };
  for (const page of chosen) origins.set(page, origin);

  const places = new Map([[id, OWN]]);
  const table = Array.from({ length: heap.bytes / PAGE_BYTES }, (_, number) => {
    const page = heap.pages.get(number);
    const holder = page && origins.get(page)?.id;
    if (!holder) return BLANK;
    return places.get(holder) ?? places.set(holder, places.size).size - 1;
  });
  const packs = [...places.keys()];
  const header = new TextEncoder().encode(
    JSON.stringify({ build, start: heap.start, packs, table } satisfies Header),
  );
  const own = all.filter((page) => chosen.has(page));
  const plain = new Blob([Uint32Array.of(header.length), header, ...own]);
  const zipped = plain.stream().pipeThrough(new CompressionStream("gzip"));
  return { id, pack: await new Response(zipped).blob(), needs: packs.slice(1) };
}

/**
 * The changed pages, and up to as many others from the packs that are mostly out of date. Otherwise
 * one page could keep a whole pack, and a heap could come to need every pack that was ever made.
 */
function worthPacking(pages: Page[]): Page[] {
  const groups = Map.groupBy(pages, (page) => origins.get(page));
  const changed = groups.get(undefined) ?? [];
  const stragglers = [...groups]
    .flatMap(([origin, live]) => (origin ? { live, share: live.length / origin.size } : []))
    .filter(({ share }) => share < MIN_LIVE_SHARE)
    .sort((a, b) => a.share - b.share)
    .flatMap(({ live }) => live);
  return [...changed, ...stragglers.slice(0, changed.length)];
}

/** Rejects if a pack is missing, damaged or from another build. */
export async function unpack(id: string, packs: Packs, build: string): Promise<Difference> {
  const newest = await open(id, packs, build);
  const { table, start } = newest.header;
  const pages = new Map<number, Page>();
  // One at a time, as most of a pack may be of no use.
  for (const [place, holder] of newest.header.packs.entries()) {
    const { header, body } = place === OWN ? newest : await open(holder, packs, build);
    const numbers = header.table.flatMap((owner, number) => (owner === OWN ? number : []));
    const origin = { id: holder, size: numbers.length };
    for (const [index, number] of numbers.entries()) {
      if (table[number] !== place) continue;
      const page = new Int32Array(body.slice(index * PAGE_BYTES, (index + 1) * PAGE_BYTES).buffer);
      origins.set(page, origin);
      pages.set(number, page);
    }
  }
  return { bytes: table.length * PAGE_BYTES, pages, start };
}

async function open(id: string, packs: Packs, build: string) {
  const unzipped = packs.get(id)?.stream().pipeThrough(new DecompressionStream("gzip"));
  const plain = new Uint8Array(await new Response(unzipped).arrayBuffer());
  const end = 4 + new DataView(plain.buffer).getUint32(0, true);
  const header: Header = JSON.parse(new TextDecoder().decode(plain.subarray(4, end)));
  if (header.build !== build || header.packs[OWN] !== id) throw new Error("The pack does not fit.");
  return { header, body: plain.subarray(end) };
}
