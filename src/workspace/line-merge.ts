import { diffArrays } from "diff";

/** Comparing takes time that grows with the square of this, on the page's own thread. */
const MAX_CHANGED_LINES = 2000;

export interface Versions<Content> {
  base: Content;
  ours: Content;
  theirs: Content;
}

/** Settled text, or a place where the two sides disagree. */
export type Region = string | Versions<string>;

/** One side put `lines` in place of the base's from `start` up to `end`. */
interface Hunk {
  side: "ours" | "theirs";
  start: number;
  end: number;
  lines: string[];
}

const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** As in git, changes that overlap or touch conflict. Undefined if a side changed too much. */
export function mergeLines(texts: Versions<string>): Region[] | undefined {
  const base = linesOf(texts.base);
  const [ours, theirs] = [hunksOf(base, texts, "ours"), hunksOf(base, texts, "theirs")];
  if (!ours || !theirs) return undefined;

  const groups: { start: number; end: number; hunks: Hunk[] }[] = [];
  for (const hunk of [...ours, ...theirs].sort((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (!last || hunk.start > last.end) groups.push({ ...hunk, hunks: [hunk] });
    else Object.assign(last, { end: Math.max(last.end, hunk.end), hunks: [...last.hunks, hunk] });
  }

  const regions: Region[] = [""];
  const settle = (text: string): number => regions.push(`${regions.pop()}${text}`);
  let done = 0;
  for (const { start, end, hunks } of groups) {
    const textOf = (side?: Hunk["side"]): string => {
      let [text, at] = ["", start];
      for (const hunk of hunks.filter((each) => each.side === side)) {
        text += base.slice(at, hunk.start).join("") + hunk.lines.join("");
        at = hunk.end;
      }
      return text + base.slice(at, end).join("");
    };
    settle(base.slice(done, start).join(""));
    const region = { base: textOf(), ours: textOf("ours"), theirs: textOf("theirs") };
    if (region.ours === region.base) settle(region.theirs);
    else if (region.theirs === region.base || region.theirs === region.ours) settle(region.ours);
    else regions.push(region, "");
    done = end;
  }
  settle(base.slice(done).join(""));
  return regions;
}

function hunksOf(base: string[], texts: Versions<string>, side: Hunk["side"]): Hunk[] | undefined {
  const parts = diffArrays(base, linesOf(texts[side]), { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (hunks.at(-1)?.end !== at) hunks.push({ side, start: at, end: at, lines: [] });
      const hunk = hunks.at(-1) as Hunk;
      if (added) hunk.lines = value;
      else hunk.end += value.length;
    }
    if (!added) at += value.length;
  }
  return hunks;
}
