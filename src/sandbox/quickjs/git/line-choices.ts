// Many lists of changes lead from one text to another. These are the choices that git makes among them.
import type { Choices } from "../shell/tools/diff-format";

const NEARBY_LINES = 100;
const MAX_BLANKS = 20;

function mark(a: string[], b: string[]): boolean[][] {
  let [head, tail] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [old = [], fresh = []] = [a, b].map((lines) =>
    lines.map((_, at) => at >= head && at < lines.length - tail),
  );
  const [xs, ys] = [worthPairing(a, b, head, tail), worthPairing(b, a, head, tail)];
  pairUp(
    xs.map((at) => a[at]),
    ys.map((at) => b[at]),
    (x, y) => {
      old[xs[x] ?? 0] = fresh[ys[y] ?? 0] = false;
    },
  );
  return [old, fresh];
}

/** Not the lines that the other side lacks, nor very common ones that stand among those. */
function worthPairing(lines: string[], other: string[], head: number, tail: number): number[] {
  const places = Map.groupBy(other, (line) => line);
  const common = Math.min(1024, 2 ** Math.ceil((32 - Math.clz32(lines.length)) / 2));
  const counts = lines
    .slice(head, lines.length - tail)
    .map((line) => places.get(line)?.length ?? 0);
  function run(from: number, step: number): { lacking: number; frequent: number } {
    const found = { lacking: 0, frequent: 1 };
    for (let distance = 1; distance <= NEARBY_LINES; distance++) {
      const count = counts[from + distance * step];
      if (count === undefined || (count > 0 && count < common)) break;
      found[count === 0 ? "lacking" : "frequent"]++;
    }
    return found;
  }
  return counts.flatMap((count, at) => {
    if (count < common) return count > 0 ? at + head : [];
    const [up, down] = [run(at, -1), run(at, 1)];
    const isAmong =
      up.lacking && down.lacking && up.lacking + down.lacking > 3 * (up.frequent + down.frequent);
    return isAmong ? [] : at + head;
  });
}

/** Myers' algorithm in linear space: search from both ends until the paths meet, and divide there. */
function pairUp(a: unknown[], b: unknown[], pair: (x: number, y: number) => void): void {
  function middle(x0: number, x1: number, y0: number, y1: number): [number, number] {
    // How far each search has come on a diagonal, which is x - y.
    const [forward, backward] = [new Map([[x0 - y0, x0]]), new Map([[x1 - y1, x1]])];
    const isOdd = (x0 - y0 - x1 + y1) % 2 !== 0;
    const isInside = (diagonal: number): boolean => diagonal >= x0 - y1 && diagonal <= x1 - y0;
    for (let cost = 1; ; cost++) {
      for (let d = x0 - y0 + cost; d >= x0 - y0 - cost; d -= 2) {
        if (!isInside(d)) continue;
        let x = Math.max((forward.get(d - 1) ?? -2) + 1, forward.get(d + 1) ?? -1);
        while (x < x1 && x - d < y1 && a[x] === b[x - d]) x++;
        forward.set(d, x);
        if (isOdd && x >= (backward.get(d) ?? Infinity)) return [x, x - d];
      }
      for (let d = x1 - y1 + cost; d >= x1 - y1 - cost; d -= 2) {
        if (!isInside(d)) continue;
        let x = Math.min(backward.get(d - 1) ?? Infinity, (backward.get(d + 1) ?? Infinity) - 1);
        while (x > x0 && x - d > y0 && a[x - 1] === b[x - d - 1]) x--;
        backward.set(d, x);
        if (!isOdd && x <= (forward.get(d) ?? -Infinity)) return [x, x - d];
      }
    }
  }
  const parts: [number, number, number, number][] = [[0, a.length, 0, b.length]];
  for (let [x0, x1, y0, y1] of parts) {
    while (x0 < x1 && y0 < y1 && a[x0] === b[y0]) pair(x0++, y0++);
    while (x0 < x1 && y0 < y1 && a[x1 - 1] === b[y1 - 1]) pair(--x1, --y1);
    if (x0 === x1 || y0 === y1) continue;
    const [x, y] = middle(x0, x1, y0, y1);
    parts.push([x0, x, y0, y], [x, x1, y, y1]);
  }
}

/** -1 for a blank line. */
function indentOf(line: string): number {
  const [, space] = /^([ \t\r\n]*)[^ \t\r\n]/.exec(line) ?? [];
  if (space === undefined) return -1;
  let width = 0;
  for (const sign of space) width += sign === "\t" ? 8 - (width % 8) : Number(sign === " ");
  return Math.min(width, 200);
}

/** How bad it is for a change to begin or end just before a line. The weights are those of git's indent heuristic. */
function cutAt(lines: string[], at: number): { indent: number; penalty: number } {
  function nearest(step: number): { blanks: number; indent: number } {
    for (let blanks = 0; blanks < MAX_BLANKS; blanks++) {
      const line = lines[at + (blanks + 1) * step];
      if (line === undefined || indentOf(line) >= 0)
        return { blanks, indent: indentOf(line ?? "") };
    }
    return { blanks: MAX_BLANKS, indent: 0 };
  }
  const [own, above, below] = [indentOf(lines[at] ?? ""), nearest(-1), nearest(1)];
  const blanksAfter = own < 0 ? 1 + below.blanks : 0;
  const blanks = above.blanks + blanksAfter;
  const indent = own < 0 ? below.indent : own;
  let penalty = Number(at === 0) + (at >= lines.length ? 21 : 0) - 30 * blanks + 6 * blanksAfter;
  if (indent >= 0 && above.indent >= 0) {
    if (indent > above.indent) penalty += blanks ? 10 : -4;
    if (indent < above.indent) penalty += blanks ? 17 : below.indent > indent ? 24 : 23;
  }
  return { indent, penalty };
}

function place(lines: string[], earliest: number, latest: number, length: number): number {
  let best: { end: number; indent: number; penalty: number } | undefined;
  for (
    let end = Math.max(earliest, latest - length - 1, latest - NEARBY_LINES);
    end <= latest;
    end++
  ) {
    const [first, last] = [cutAt(lines, end - length), cutAt(lines, end)];
    const [indent, penalty] = [first.indent + last.indent, first.penalty + last.penalty];
    if (!best || 60 * Math.sign(indent - best.indent) + penalty <= best.penalty)
      best = { end, indent, penalty };
  }
  return best?.end ?? latest;
}

export const AS_GIT: Choices = { mark, place };
