import { parseDate } from "./dates";
import { commonest, contentOf, extent, type Grid, type PlaceOf } from "./grid";
import type { ReadOptions } from "./options";
import { isMissing } from "./readings";
import { badTable, isBlank, type Note, quoted, textOf, type Value } from "./table";

const SAMPLE_ROWS = 100;
const MAX_SUMMARY_ROWS = 20;

/** Not a year, which names columns too. */
const isAmount = (cell: Value): boolean =>
  /^[-+$€£]?\d[\d.,]*%?$/.test(textOf(cell).trim()) && !/^(19|20)\d\d$/.test(textOf(cell).trim());

/** Gives the header's index, or -1 for none. */
export function chooseHeader(
  grid: Grid,
  filled: number[],
  option: ReadOptions["header"],
  placeOf: PlaceOf,
  notes: Note[],
): number {
  if (option === false || option === 0) return -1;
  if (typeof option === "number") {
    if (filled.includes(option - 1)) return option - 1;
    throw badTable(`Row ${option} cannot be the header: it is empty or past the end.`);
  }
  const [first] = filled;
  if (first === undefined) return -1;
  const sample = filled.slice(0, SAMPLE_ROWS);
  let header = Math.max(findHeader(grid, sample) ?? first, belowSummary(grid, sample) ?? first);
  if (header === first && option !== true && isTransaction(grid[first] ?? [])) {
    notes.push({
      text: `There is no header: ${placeOf(first)} holds a date and an amount.`,
      choices: [{ label: `Header in row ${first + 1}`, options: { header: first + 1 } }],
    });
    return -1;
  }
  const below = sample.filter((index) => index > header);
  const [next = 0] = below;
  if (isHeading(grid, below, 2)) {
    const [upper, lower] = [contentOf(grid[header]).length, contentOf(grid[next]).length];
    const namesGroups = upper < lower && upper + 1 < extent(grid[next] ?? []);
    const isTitle = upper <= lower && next > header + 1 && below[1] === next + 1;
    if (namesGroups || isTitle) header = next;
    else {
      notes.push({
        text: `The first row (${placeOf(next)}) has words where the others have figures. It may hold units or more names.`,
        choices: [
          { label: "Leave it out", options: { skipRows: [next + 1] } },
          { label: "Use it as the header", options: { header: next + 1 } },
        ],
      });
    }
  }
  if (header > first) {
    notes.push({
      text: `The header is ${placeOf(header)}. Skipped what is above it: ${quoted(contentOf(grid[first]).map(textOf).join(" "))}.`,
      choices: [{ label: `Header in row ${first + 1}`, options: { header: first + 1 } }],
    });
  }
  if (contentOf(grid[header]).some(isAmount)) {
    notes.push({
      text: `The header is ${placeOf(header)}, though it holds numbers.`,
      choices: [{ label: "No header", options: { header: false } }],
    });
  }
  return header;
}

/** Names may be dates or numbers, but are not both. */
const isTransaction = (row: Value[]): boolean =>
  row.some((cell) => isAmount(cell) && /[.,]\d\d$/.test(textOf(cell)) && !isDate(cell)) &&
  row.some(isDate);

const isDate = (cell: Value): boolean =>
  (["dmy", "mdy"] as const).some((order) => parseDate(textOf(cell), order, new Set()));

/** A bank's statement begins with a summary, which an empty row sets apart from a wider table. */
function belowSummary(grid: Grid, sample: number[]): number | undefined {
  let widest = 0;
  for (const [position, index] of sample.slice(0, MAX_SUMMARY_ROWS).entries()) {
    const row = grid[index] ?? [];
    const isSetApart = position > 1 && sample[position - 1] !== index - 1;
    if (isSetApart && contentOf(row).length > widest && isHeading(grid, sample.slice(position), 1))
      return index;
    widest = Math.max(widest, extent(row));
  }
  return undefined;
}

/** The first row that is about as wide as the table, if only narrow ones come before it. */
function findHeader(grid: Grid, sample: number[]): number | undefined {
  const rows = sample.map((index) => grid[index] ?? []);
  const length = commonest(rows.map((row) => row.length).filter((length) => length > 1));
  if (!length) return undefined;
  const width = Math.max(...rows.map((row) => (row.length === length ? contentOf(row).length : 0)));
  const margin = Math.min(...rows.map((row) => row.findIndex((cell) => !isBlank(cell))));

  function isTitle(row: Value[], position: number): boolean {
    const count = contentOf(row).length;
    if (count >= width) return false;
    const isSetApart = sample[position + 1] !== (sample[position] ?? 0) + 1;
    const isPair = count === 2 && extent(row) === margin + 2;
    const isLabelled = isPair && (textOf(row[margin]).trim().endsWith(":") || width > 4);
    // A header may leave its first column unnamed.
    if (count === 1) return width > 2 || !isBlank(row[margin]) || isSetApart;
    return isLabelled || (count * 2 <= width && isSetApart) || row.length < width;
  }

  const position = rows.findIndex((row, position) => !isTitle(row, position));
  const header = rows[position];
  if (!header || position === 0 || position === rows.length - 1) return undefined;
  const above = rows[position - 1] ?? [];
  const words = contentOf(above).map(textOf);
  // Above nothing but text, a few bare words are more likely a header that lacks some names.
  const isPlainlyTitle =
    position > 1 ||
    above.length === 1 ||
    sample[position] !== (sample[position - 1] ?? 0) + 1 ||
    (words.length === 1 && width > 2) ||
    /\S \S|:$/.test(words[0] ?? "") ||
    isHeading(grid, sample.slice(position), 1);
  if (!contentOf(header).some(isAmount)) return isPlainlyTitle ? sample[position] : undefined;
  // That is data, so the row above is a header with few names, unless it is a single line of text.
  const isLine = above.length === 1 && !isAmount(header[0] ?? null);
  return sample[isLine ? position : position - 1];
}

/** Whether a row has no figure, but has words above a column of figures, as names and units do. */
function isHeading(grid: Grid, [index, ...below]: number[], leastFigures: number): boolean {
  const isFigure = (cell: Value) => /^[-+$€£(]?\d[^\p{L}]*$/u.test(textOf(cell).trim());
  const isValue = (cell: Value = null) => !isBlank(cell) && !isMissing(textOf(cell).trim());
  const row = grid[index ?? -1] ?? [];
  if (row.some(isFigure)) return false;
  return row.some((cell, column) => {
    const cells = below.map((index) => grid[index]?.[column] ?? null).filter(isValue);
    return isValue(cell) && cells.length >= leastFigures && cells.every(isFigure);
  });
}
