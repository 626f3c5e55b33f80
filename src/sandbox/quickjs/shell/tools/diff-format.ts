// The changes between two lists of lines, and diff's two ways of printing them.
import { diffArrays } from "diff";

type Sides = readonly [old: string[], fresh: string[]];
/** From a line to just before another, counted from 0. */
type Range = [start: number, end: number];

interface Change {
  old: Range;
  fresh: Range;
}

/** Where several lists of changes would do, these choose. */
export interface Choices {
  mark: typeof markChanged;
  /** Where a run of changes ends that may end anywhere in a range, and has none opposite it. */
  place(keys: string[], earliest: number, latest: number, length: number): number;
}

const AS_DIFF: Choices = { mark: markChanged, place: (_keys, _earliest, latest) => latest };

/** For each line of each side, whether the other side lacks it there. */
function markChanged(a: string[], b: string[]): boolean[][] {
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const isInner = (keys: string[], at: number) => at >= head && at < keys.length - tail;
  const [old = [], fresh = []] = [a, b].map((keys) => keys.map((_, at) => isInner(keys, at)));
  // A line that the other side lacks cannot pair. Leaving those out keeps unlike files quick.
  const placesIn = (keys: string[], other: Set<string>) =>
    [...keys.keys()].filter((at) => isInner(keys, at) && other.has(keys[at] ?? ""));
  const [xs, ys] = [placesIn(a, new Set(b)), placesIn(b, new Set(a))];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of diffArrays(
    xs.map((at) => a[at]),
    ys.map((at) => b[at]),
  )) {
    for (let left = count; left > 0; left--) {
      if (!added) old[xs[i++] ?? 0] = removed;
      if (!removed) fresh[ys[j++] ?? 0] = added;
    }
  }
  return [old, fresh];
}

/**
 * Among equal lines a run of changes has a choice of places. It joins its neighbours if it can, and
 * then stands opposite a change on the other side, or else where `place` says.
 */
function slide(
  keys: string[],
  changed: boolean[],
  others: boolean[],
  place: Choices["place"],
): void {
  /** After how many kept lines the other side has a change. */
  const opposite = new Set<number>();
  let kept = 0;
  for (const isChanged of others) isChanged ? opposite.add(kept) : kept++;
  kept = 0;
  for (let end = 0; end < keys.length; end++, kept++) {
    if (!changed[end]) continue;
    let start = end;
    function move(step: 1 | -1): void {
      changed[step > 0 ? start : end - 1] = false;
      changed[step > 0 ? end : start - 1] = true;
      [start, end, kept] = [start + step, end + step, kept + step];
    }
    while (changed[end]) end++;
    let [best, earliest] = [end, end];
    for (let length = 0; length !== end - start; ) {
      length = end - start;
      while (start > 0 && keys[start - 1] === keys[end - 1])
        for (move(-1); changed[start - 1]; ) start--;
      earliest = end;
      best = opposite.has(kept) ? end : Infinity;
      while (keys[start] === keys[end]) {
        for (move(1); changed[end]; ) end++;
        if (opposite.has(kept)) best = end;
      }
    }
    if (best === Infinity && earliest < end) best = place(keys, earliest, end, end - start);
    while (end > best) move(-1);
  }
}

export function changesOf(
  sides: Sides,
  keyOf: (line: string) => string,
  { mark, place } = AS_DIFF,
): Change[] {
  const [a = [], b = []] = sides.map((lines) => lines.map(keyOf));
  const [old = [], fresh = []] = mark(a, b);
  slide(a, old, fresh, place);
  slide(b, fresh, old, place);
  const changes: Change[] = [];
  for (let [x, y] = [0, 0]; x < a.length || y < b.length; x++, y++) {
    const [fromX, fromY] = [x, y];
    while (old[x]) x++;
    while (fresh[y]) y++;
    if (x > fromX || y > fromY) changes.push({ old: [fromX, x], fresh: [fromY, y] });
  }
  return changes;
}

const marked = (mark: string, lines: string[], [start, end]: Range): string =>
  lines
    .slice(start, end)
    .map((line) => mark + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`))
    .join("");

export function normalFormat([a, b]: Sides, changes: Change[]): string {
  const named = ([start, end]: Range) => (end - start > 1 ? `${start + 1},${end}` : `${end}`);
  return changes
    .map(({ old, fresh }) => {
      const [removed, added] = [marked("< ", a, old), marked("> ", b, fresh)];
      const letter = removed && added ? "c" : added ? "a" : "d";
      return `${named(old)}${letter}${named(fresh)}\n${removed}${letter === "c" ? "---\n" : ""}${added}`;
    })
    .join("");
}

export function unifiedFormat(
  [a, b]: Sides,
  changes: Change[],
  context: number,
  headingOf = (_start: number) => "",
): string {
  const named = ([start, end]: Range) =>
    end - start === 1 ? `${end}` : `${start + Number(end > start)},${end - start}`;
  const hunks: (Change & { body: string })[] = [];
  for (const { old, fresh } of changes) {
    let hunk = hunks.at(-1);
    if (!hunk || old[0] - hunk.old[1] > 2 * context) {
      const lead = Math.min(context, old[0]);
      hunk = { old: [old[0] - lead, old[0] - lead], fresh: [fresh[0] - lead, 0], body: "" };
      hunks.push(hunk);
    }
    hunk.body +=
      marked(" ", a, [hunk.old[1], old[0]]) + marked("-", a, old) + marked("+", b, fresh);
    [hunk.old[1], hunk.fresh[1]] = [old[1], fresh[1]];
  }
  return hunks
    .map(({ old, fresh, body }) => {
      const trail = Math.min(context, a.length - old[1]);
      const title = `@@ -${named([old[0], old[1] + trail])} +${named([fresh[0], fresh[1] + trail])} @@${headingOf(old[0])}\n`;
      return title + body + marked(" ", a, [old[1], old[1] + trail]);
    })
    .join("");
}
