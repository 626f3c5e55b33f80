import { contentOf, type Sheet } from "./grid";
import { KEEP_RAGGED, type Note, quoted, textOf } from "./table";

const MAX_FOOTER_ROWS = 10;
const SAMPLE_ROWS = 100;
/** How a footnote begins, wherever it stands. */
const FOOTNOTE =
  /^\s*(?:(?:data )?(?:sources?|notes?|quellen?|hinweis|anmerkung|fuentes?|font[ei]|notas?|bron|källa|kilde|źródło|источник|出典|注|来源)\s?[:：]|[*†©¹²³※]|# )/iu;

const wordsIn = (text: string): number => text.trim().split(/\s+/).length;

/** Leaves out the lines of prose at the end of a table. A short row that is like those above it stays. */
export function withoutFooter(
  { grid, placeOf }: Sheet,
  body: number[],
  width: number,
  notes: Note[],
): number[] {
  const lineAt = (index: number) => {
    const [cell, ...others] = contentOf(grid[index]);
    return others.length === 0 ? textOf(cell).slice(0, 200) : "";
  };
  const isLine = (index: number) =>
    /\p{L}.*\s\S/u.test(lineAt(index)) || FOOTNOTE.test(lineAt(index));
  const tail = body.findLastIndex((index) => !isLine(index)) + 1;
  if (width < 2 || tail === 0 || body.length - tail > MAX_FOOTER_ROWS) return body;

  function isUnlikeRows(index: number): boolean {
    const [row = [], line] = [grid[index], lineAt(index)];
    const column = row.indexOf(contentOf(row)[0] ?? null);
    const above = body
      .slice(Math.max(0, tail - SAMPLE_ROWS), tail)
      .map((index) => textOf(grid[index]?.[column]));
    const isNew = (mark: RegExp) => mark.test(line) && !above.some((cell) => mark.test(cell));
    const isLonger = wordsIn(line) > Math.max(...above.map(wordsIn)) + 1;
    return row.length < width || isLonger || [/:/, /\p{L}{4}\.$/u, /\d/, /\p{L}/u].some(isNew);
  }
  const start = body.findIndex(
    (index, at) =>
      at >= tail &&
      (FOOTNOTE.test(lineAt(index)) || (body[at - 1] !== index - 1 && isUnlikeRows(index))),
  );
  const index = body[start];
  if (index === undefined) return body;
  notes.push({
    text: `Skipped the text below the table, from ${placeOf(index)}: ${quoted(lineAt(index))}.`,
    choices: [KEEP_RAGGED],
  });
  return body.slice(0, start);
}
