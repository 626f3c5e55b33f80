import { parseDate } from "./dates";
import { commonest, contentOf, extent, type Grid, type PlaceOf, type Sheet } from "./grid";
import type { ReadOptions } from "./options";
import { isMissing } from "./readings";
import { badTable, isBlank, KEEP_RAGGED, type Note, quoted, textOf, type Value } from "./table";
import { namesTotal } from "./total-words";
import { isUnit } from "./units";

const SAMPLE_ROWS = 100;
const MAX_SUMMARY_ROWS = 20;
const MAX_UNIT_LENGTH = 16;
const SAYS_UNITS = /^(units?|einheit|unité|unidad|eenheid|単位)/i;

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
  const sample = belowTotals(grid, belowComments(grid, filled).slice(0, SAMPLE_ROWS));
  const [top = first] = sample;
  let header = Math.max(findHeader(grid, sample) ?? top, belowSummary(grid, sample) ?? top);
  if (header === first && option !== true && isData(sample.map((index) => grid[index] ?? []))) {
    notes.push({
      text: `There is no header: ${placeOf(first)} holds dates or figures, as a row does.`,
      choices: [{ label: `Header in row ${first + 1}`, options: { header: first + 1 } }],
    });
    return -1;
  }
  const below = sample.filter((index) => index > header);
  const [next = 0] = below;
  if (isHeading(grid, below, 2) && !isUnits(grid, below)) {
    const [upper, lower] = [contentOf(grid[header]).length, contentOf(grid[next]).length];
    const namesGroups = upper < lower && upper + 1 < extent(grid[next] ?? []);
    const isTitle = upper <= lower && next > header + 1 && below[1] === next + 1;
    if (namesGroups || isTitle) header = next;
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

/** Leaves out a row of units under the header. Other words above figures are pointed out. */
export function withoutUnits({ grid, placeOf }: Sheet, body: number[], notes: Note[]): number[] {
  const sample = body.slice(0, SAMPLE_ROWS);
  const [first = 0] = sample;
  const asHeader = { label: "Use it as the header", options: { header: first + 1 } };
  if (isUnits(grid, sample)) {
    notes.push({
      text: `Left out the row of units in ${placeOf(first)}: ${quoted(contentOf(grid[first]).map(textOf).join(", "), 200)}.`,
      choices: [KEEP_RAGGED, asHeader],
    });
    return body.slice(1);
  }
  if (isHeading(grid, sample, 2)) {
    notes.push({
      text: `The first row (${placeOf(first)}) has words where the others have figures. It may hold units or more names.`,
      choices: [{ label: "Leave it out", options: { skipRows: [first + 1] } }, asHeader],
    });
  }
  return body;
}

/** Whether all that a row has above figures are units, or it has no name and nothing but short words. */
function isUnits(grid: Grid, sample: number[]): boolean {
  if (!isHeading(grid, sample, 1)) return false;
  const [row = [], ...below] = sample.map((index) => grid[index] ?? []);
  const filled = [...row.keys()].filter((column) => isValue(row[column]));
  const overFigures = filled.filter((column) => hasFigures(below, column, 1));
  const marks = overFigures.map((column) => textOf(row[column]).trim());
  // Letters beside a name may be grades, or stand for "absent".
  const mayBeGrades =
    marks.every((mark) => mark.length === 1 && /[a-z]/i.test(mark)) &&
    filled.length > marks.length &&
    !SAYS_UNITS.test(textOf(row[0]));
  const unknown = marks.filter((mark) => !isUnit(mark));
  const areUnits =
    unknown.length * 2 < marks.length && unknown.every((mark) => mark.length <= MAX_UNIT_LENGTH);
  if (areUnits && !mayBeGrades) return true;
  const isNameless =
    overFigures.length === filled.length &&
    isBlank(row[0]) &&
    !below.some(([cell]) => isBlank(cell));
  return isNameless && filled.every((column) => textOf(row[column]).length <= MAX_UNIT_LENGTH);
}

/** A sheet may have its totals above the header, where they stay in view. */
function belowTotals(grid: Grid, sample: number[]): number[] {
  const isTotal = (row: Value[] = []) =>
    row.some(isAmount) && namesTotal(textOf(contentOf(row)[0]));
  const below = sample.slice(sample.findIndex((index) => !isTotal(grid[index])));
  return isHeading(grid, below, 1) ? below : sample;
}

/** Lines that begin with #, unless the last of them is the header. */
function belowComments(grid: Grid, filled: number[]): number[] {
  const count = filled.findIndex((index) => !/^\s*#/.test(textOf(grid[index]?.[0])));
  if (count <= 0) return filled;
  const [last = [], next = []] = filled
    .slice(count - 1, count + 1)
    .map((index) => grid[index] ?? []);
  const isAsWide = contentOf(last).length >= contentOf(next).length && contentOf(last).length > 1;
  const isProse = /^\s*#\s+\S/.test(textOf(last[0])) && !next.some(isFigure);
  const isHeader =
    isAsWide && !isProse && !isHeading(grid, filled.slice(count, count + SAMPLE_ROWS), 1);
  return filled.slice(isHeader ? count - 1 : count);
}

/** Names may be dates or numbers. But they are not both, and are not like what stands below them. */
function isData([row = [], ...below]: Value[][]): boolean {
  const isMoney = (cell: Value) =>
    isAmount(cell) && /[.,]\d\d$/.test(textOf(cell)) && !isDate(cell);
  if (row.some(isMoney) && row.some(isDate)) return true;
  const typed = [...row.keys()].filter((column) => hasFigures(below, column, 1));
  if (typed.length === 0 || !typed.every((column) => isFigure(row[column] ?? null))) return false;
  if (typed.some((column) => isDate(row[column] ?? null) && isDate(below[0]?.[column] ?? null)))
    return true;
  // Sizes, months and product numbers stand side by side, and are whole or run up or down.
  const figures = typed.map((column) => Number.parseFloat(textOf(row[column]).replace(/^\D/, "")));
  const steps = new Set(
    figures.slice(1).map((figure, at) => Math.sign(figure - (figures[at] ?? 0))),
  );
  const isSideBySide = typed.length > 1 && (typed.at(-1) ?? 0) - (typed[0] ?? 0) < typed.length;
  const isSeries =
    isSideBySide && (figures.every(Number.isInteger) || (steps.size === 1 && !steps.has(0)));
  return (
    !isSeries &&
    typed.some((column) => isAmount(row[column] ?? null)) &&
    !row.some(isDate) &&
    row.length > 1
  );
}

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

const isFigure = (cell: Value): boolean => /^[-+−(\p{Sc}]*\d[^\p{L}]*$/u.test(textOf(cell).trim());
const isValue = (cell: Value = null): boolean => !isBlank(cell) && !isMissing(textOf(cell).trim());

function hasFigures(rows: Value[][], column: number, least: number): boolean {
  const cells = rows.map((row) => row[column] ?? null).filter(isValue);
  return cells.length >= least && cells.every(isFigure);
}

/** Whether a row has no figure, but has words above a column of figures, as names and units do. */
function isHeading(grid: Grid, indexes: number[], leastFigures: number): boolean {
  const [row = [], ...below] = indexes.map((index) => grid[index] ?? []);
  if (row.some(isFigure)) return false;
  return row.some((cell, column) => isValue(cell) && hasFigures(below, column, leastFigures));
}
