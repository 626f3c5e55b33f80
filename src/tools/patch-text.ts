import { type Chunk, patchFailure } from "./patch-format";
import { toPlainPunctuation } from "./typography";

/** From strict to loose. A whole pass is made with each, so a closer match always wins. */
const COMPARISONS: ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) => toPlainPunctuation(line).trim(),
];

/** Kept lines keep their bytes, new ones take the file's line ending, and the last line gets one. */
export function applyChunks(path: string, original: string, chunks: Chunk[]): string {
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const ending = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  const lines = (original.slice(mark.length).match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? []).map(
    (line) => (/[\r\n]$/.test(line) ? line : line + ending),
  );
  const texts = lines.map((line) => line.replace(/[\r\n]+$/, ""));
  let result = mark;
  let appended = "";
  // Just past the last change, and just past the kept lines that follow it.
  let [copied, cursor] = [0, 0];

  for (const chunk of chunks) {
    const { start, changes } = locate(path, texts, chunk, cursor, copied);
    if (changes.every(({ sign }) => sign === "+")) {
      for (const { text } of changes) appended += text + ending;
      continue;
    }
    result += lines.slice(copied, start).join("");
    copied = start;
    const changed = changes.slice(
      0,
      changes.findLastIndex(({ sign }) => sign === "+" || sign === "-") + 1,
    );
    for (const { sign, text } of changed) {
      if (sign === "+") result += text + ending;
      else if (sign === "-") copied++;
      else result += lines[copied++];
    }
    cursor = copied + changes.length - changed.length;
  }
  return result + lines.slice(copied).join("") + appended;
}

function locate(
  path: string,
  texts: string[],
  chunk: Chunk,
  cursor: number,
  earliest: number,
): { start: number; changes: Chunk["lines"] } {
  const notFound = (wanted: string[]): Error =>
    patchFailure(
      chunk.lineNumber,
      `${path} does not have these lines${cursor > 0 ? " after the change before this one" : ""}:\n${wanted.join("\n")}\nRead the file, and copy its lines exactly.`,
    );
  let from = cursor;
  for (const anchor of chunk.anchors) {
    from = find(texts, [anchor], from) + 1;
    if (from === 0) throw notFound([anchor]);
  }

  const oldLines = (changes: Chunk["lines"]): string[] =>
    changes.flatMap(({ sign, text }) => (sign === "+" ? [] : text));
  // An empty line at the end is often only a gap before the next chunk.
  const gapAt = chunk.lines.findLastIndex(({ sign, text }) => sign === "+" || text !== "") + 1;
  const trimmed = chunk.lines.slice(0, gapAt);
  const onlyAdds = chunk.lines.every(({ sign }, index) => sign === (index < gapAt ? "+" : ""));
  const readings = onlyAdds ? [trimmed] : [chunk.lines, trimmed];
  // Models often repeat the anchor, or the last chunk's kept lines, as their first kept lines.
  for (const first of [from, chunk.anchors.length > 0 ? from - 1 : earliest]) {
    for (const changes of readings) {
      const start = find(texts, oldLines(changes), first, chunk);
      if (start >= 0) return { start, changes };
    }
  }
  throw notFound(oldLines(chunk.lines));
}

function find(
  texts: string[],
  wanted: string[],
  from: number,
  { atEnd, nearLine }: Partial<Chunk> = {},
): number {
  const last = texts.length - wanted.length;
  const distance = (start: number): number => Math.abs(start + 1 - (nearLine ?? 0));
  for (const normalise of COMPARISONS) {
    const pattern = wanted.map(normalise);
    let best = -1;
    for (let start = atEnd ? Math.max(from, last) : from; start <= last; start++) {
      if (best >= 0 && distance(start) >= distance(best)) break;
      if (pattern.every((line, offset) => line === normalise(texts[start + offset] as string)))
        best = start;
    }
    if (best >= 0) return best;
  }
  return -1;
}
