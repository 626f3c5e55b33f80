// A PDF has only letters and their places. Paragraphs, headings and tables are inferred here.

import { tableText } from "../text";
import { BREAK, type Piece, STRUCK, UNSPACED } from "./pieces";

/** The lines of one cell or paragraph. */
type Cell = Piece[];
/** Cells side by side. A line of running text is a row of one cell. */
type Row = Cell[];

/** More lines than this, beside other text, are a column of the page and not a cell. */
const MAX_CELL_LINES = 8;

const BULLET = /^[•◦▪▫■●○‣∙·\uE000-\uF8FF]\s*/;
const MARKER = /^([•◦▪▫■●○‣∙·\uE000-\uF8FF–*-]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)])(\s|$)/;

const STRUCK_WORDS = new RegExp(`.${STRUCK}([ ^${BREAK}]?.${STRUCK})*`, "gu");

/** The size that most letters have. */
export function bodySize(pieces: Piece[]): number {
  const counts = new Map<number, number>();
  for (const { size, text } of pieces)
    counts.set(Math.round(size), (counts.get(Math.round(size)) ?? 0) + text.length);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

export function layOut(pieces: Piece[], body: number): string {
  const rows = rowsOf(withMarkers(pieces));
  const blocks: string[] = [];
  let lines: Piece[] = [];
  const endText = (): void => {
    blocks.push(...paragraphsOf(lines).map((each) => paragraphText(each, body)));
    lines = [];
  };
  for (let at = 0; at < rows.length; ) {
    const table = tableAt(rows, at);
    if (table.length > 1) {
      endText();
      blocks.push(`\n${tableText(inColumns(table))}\n`);
      at += table.length;
      continue;
    }
    const row = rows[at++] ?? [];
    const all = row.flat();
    lines.push(...(all.length === row.length ? [merged(all, "  ")] : all));
  }
  endText();
  return blocks
    .join("\n")
    .replace(/( ?\.){5,}/g, " …")
    .replace(STRUCK_WORDS, (words) => `[struck: ${words.replaceAll(STRUCK, "")}]`)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** Makes broken words whole. One keeps its hyphen if it has it elsewhere too. */
export function mendBreaks(pages: string[]): string[] {
  const words = pages.flatMap((page) => page.match(/(?<!\p{L})\p{L}+-\p{L}+/gu) ?? []);
  const hyphenated = new Set(words.map((word) => word.toLowerCase()));
  return pages.map((page) =>
    page
      .replace(/(?<!\p{L})(\p{L}+)\u00AD(\p{Ll}+)/gu, (_, start: string, end: string) =>
        hyphenated.has(`${start}-${end}`.toLowerCase()) ? `${start}-${end}` : start + end,
      )
      .replaceAll(BREAK, "-"),
  );
}

const merged = (pieces: Piece[], between: string): Piece => ({
  ...(pieces[0] as Piece),
  text: pieces.map(({ text }) => text).join(between),
  left: Math.min(...pieces.map(({ left }) => left)),
  right: Math.max(...pieces.map(({ right }) => right)),
});

const isLevel = (a: Piece, b: Piece): boolean =>
  a.angle === b.angle && Math.abs(a.baseline - b.baseline) < a.size * 0.6;

const overlap = (a: Pick<Piece, "left" | "right">, b: Piece): boolean =>
  a.left < b.right && b.left < a.right;

function isUnder(above: Piece, piece: Piece): boolean {
  const drop = (above.baseline - piece.baseline) / above.size;
  return drop > 0.6 && drop < 1.65 && overlap(above, piece);
}

/** A bullet or a number that starts a line belongs to the words after it. */
function withMarkers(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const piece of pieces) {
    const [before, last] = [result.at(-2), result.at(-1)];
    const isMarker = last && MARKER.exec(last.text)?.[0] === last.text;
    const isFirst = last && !(before && isLevel(before, last));
    if (isMarker && isFirst && isLevel(last, piece) && piece.left - last.right < piece.size * 3)
      result[result.length - 1] = { ...merged([last, piece], " "), size: piece.size };
    else result.push(piece);
  }
  return result;
}

function rowsOf(pieces: Piece[]): Row[] {
  const rows: Row[] = [];
  for (const piece of pieces) {
    const row = rows.at(-1) ?? [];
    const cell = row.at(-1) ?? [];
    const [top, last] = [row[0]?.[0], cell.at(-1)];
    if (!top || !last || last.angle !== piece.angle) rows.push([[piece]]);
    else if (row.length > 1 && wraps(row, last, piece)) cell.push(piece);
    else if (isLevel(last, piece) && !overlap(last, piece) && cell.length === 1) row.push([piece]);
    else if (piece.left < last.right || piece.baseline < last.baseline - last.size * 0.6)
      rows.push([[piece]]);
    else if (row.length > 1 && piece.baseline < top.baseline + top.size * 3) row.push([piece]);
    else {
      // The lines beside this piece were the first cell of its row.
      const first = linesBeside(rows, piece);
      if (first.length > 0) rows.splice(-first.length, first.length, [first, [piece]]);
      else rows.push([[piece]]);
    }
  }
  return rows;
}

/** A figure under a figure is another row. */
function wraps(row: Row, last: Piece, piece: Piece): boolean {
  const isClear = row.slice(0, -1).every((cell) => cell.every((line) => !overlap(line, piece)));
  return isClear && isUnder(last, piece) && /\p{L}/u.test(last.text);
}

function linesBeside(rows: Row[], piece: Piece): Cell {
  const lines: Cell = [];
  for (const row of rows.slice(-MAX_CELL_LINES - 1).reverse()) {
    const line = row.length === 1 ? row[0]?.[0] : undefined;
    if (!line || line.right > piece.left || line.baseline > piece.baseline + piece.size) break;
    if (lines[0] && !isUnder(line, lines[0])) break;
    lines.unshift(line);
  }
  const isBeside = lines[0] && piece.baseline < lines[0].baseline + piece.size * 3;
  return isBeside && lines.length <= MAX_CELL_LINES ? lines : [];
}

/** Rows of several cells, each close under the last. One short line may stand between two. */
function tableAt(rows: Row[], start: number): Row[] {
  const follows = (at: number): boolean => {
    const [above, top] = [rows[at - 1]?.flat(), rows[at]?.[0]?.[0]];
    if (!above || !top) return false;
    const drop = Math.min(...above.map((line) => line.baseline)) - top.baseline;
    return drop > 0 && drop < top.size * 4;
  };
  const isWide = (at: number): boolean => (rows[at]?.length ?? 0) > 1;
  if (!isWide(start)) return [];
  let end = start + 1;
  while (follows(end)) {
    const isShort = isInOneColumn(rows[end]?.[0]?.[0], rows[end - 1] ?? []);
    if (!isWide(end) && !(isShort && isWide(end + 1) && follows(end + 1))) break;
    end++;
  }
  return rows.slice(start, end);
}

function isInOneColumn(line: Piece | undefined, above: Row): boolean {
  const [cell, second] = above.filter(([top]) => top && line && overlap(top, line));
  return !!line && !second && line.size < (cell?.[0]?.size ?? 0) * 1.15;
}

/** Puts each cell under those that it overlaps, so that an empty cell shifts nothing. */
function inColumns(table: Row[]): string[][] {
  const rows = table.map((row) => row.map((cell) => ({ ...merged(cell, ""), text: flow(cell) })));
  const columns: { left: number; right: number }[] = [];
  for (const cell of rows.flat().sort((a, b) => a.right - a.left - (b.right - b.left))) {
    const [column, second] = columns.filter((each) => overlap(each, cell));
    if (!column) columns.push({ left: cell.left, right: cell.right });
    else if (!second) {
      column.left = Math.min(column.left, cell.left);
      column.right = Math.max(column.right, cell.right);
    }
  }
  columns.sort((a, b) => a.left - b.left);
  const grid = rows.map((row) => {
    const texts = columns.map(() => "");
    for (const cell of row) {
      const at = Math.max(
        0,
        columns.findIndex((column) => overlap(column, cell)),
      );
      texts[at] = `${texts[at]} ${cell.text}`.trim();
    }
    return texts;
  });
  // A title set to the left may not reach the figures that are set to the right under it.
  const [titles = [], ...rest] = grid;
  for (let at = titles.length - 2; at >= 0; at--) {
    if (titles[at + 1] || rest.some((row) => row[at])) continue;
    titles.splice(at + 1, 1);
    for (const row of rest) row.splice(at, 1);
  }
  return grid;
}

/** Lines are joined where the first was full, so that a search finds a phrase across them. */
function paragraphsOf(lines: Piece[]): Cell[] {
  const paragraphs: Cell[] = [];
  for (const line of lines) {
    const paragraph = paragraphs.at(-1) ?? [];
    const last = paragraph.at(-1);
    const edge = Math.max(line.right, paragraph[0]?.right ?? 0);
    const isFull =
      last && last.right - last.left > last.size * 12 && last.right > edge - last.size * 6;
    const isAlike = last && Math.abs(last.size - line.size) < 0.5 && !last.text.includes("  ");
    const isItem = MARKER.test(line.text) || /(\. ?){5}/.test(line.text);
    if (isFull && isAlike && isUnder(last, line) && !isItem) paragraph.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

const flow = (lines: Cell): string =>
  lines
    .map(({ text }) => text)
    .reduce((whole, text) => {
      const end = whole.slice(-1);
      return whole + (end === BREAK || UNSPACED.test(end) ? "" : " ") + text;
    });

function paragraphText(lines: Cell, body: number): string {
  const text = flow(lines);
  const scale = (lines[0]?.size ?? 0) / body;
  if (scale < 1.15 || text.length > 150 || !/\p{L}{2}/u.test(text))
    return text.replace(BULLET, "- ").replace(/^#/, "\\#");
  return `\n${scale > 1.45 ? "##" : "###"} ${text}`;
}
