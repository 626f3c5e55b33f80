// A table's columns as plain figures, before they have types, for checking a total's arithmetic.
import { parseNumber } from "./numbers";
import type { DecimalMark } from "./options";
import { isMissing } from "./readings";
import { isBlank, textOf, type Value } from "./table";

const SAMPLE_ROWS = 50;
const MARKS = [".", ","] as const;
const ignored = new Set<string>();

const figureIn = (cell: Value | undefined, mark: DecimalMark): number =>
  typeof cell === "number"
    ? cell
    : ((typeof cell === "string" ? parseNumber(cell.trim(), mark, ignored) : NaN) ?? NaN);

export const isFigure = (cell: Value | undefined): boolean =>
  MARKS.some((mark) => !Number.isNaN(figureIn(cell, mark)));

/** Anything that can name a row, a date too. */
export const isWord = (cell: Value | undefined): boolean =>
  !isBlank(cell) && !isFigure(cell) && !isMissing(textOf(cell).trim());

/** One reading of a column. A cell that is no figure is NaN. */
export interface Figures {
  column: number;
  values: Float64Array;
}

/** A column whose decimal mark cannot be told is there twice. */
export function figuresOf(rows: Value[][], decimal?: DecimalMark): Figures[] {
  const sample = [...rows.slice(0, SAMPLE_ROWS), ...rows.slice(SAMPLE_ROWS).slice(-SAMPLE_ROWS)];
  const width = Math.max(...sample.map((row) => row.length));
  return Array.from({ length: width }, (_, column) => {
    const cells = sample.map((row) => row[column]);
    const hasMarks = cells.some((cell) => typeof cell === "string" && /[.,]/.test(cell));
    const readings = (decimal ? [decimal] : MARKS.slice(0, hasMarks ? 2 : 1)).map((mark) => ({
      mark,
      figures: cells.map((cell) => figureIn(cell, mark)).filter((value) => !Number.isNaN(value)),
    }));
    const most = Math.max(2, ...readings.map(({ figures }) => figures.length));
    return readings
      .filter(({ figures }) => figures.length === most)
      .map(({ mark }) => ({
        column,
        values: Float64Array.from(rows, (row) => figureIn(row[column], mark)),
      }));
  }).flat();
}
