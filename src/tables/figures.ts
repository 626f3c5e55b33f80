// A table's columns as plain figures, before they have types, for checking a total's arithmetic.
import { parseNumber } from "./numbers";
import type { DecimalMark } from "./options";
import { isMissing } from "./readings";
import { textOf, type Value } from "./table";

const SAMPLE_ROWS = 50;
const MARKS = [".", ","] as const;
const ignored = new Set<string>();

const CLOCK = /^(\d+):([0-5]\d)(?::([0-5]\d))?$/;

function figureIn(cell: Value | undefined, mark: DecimalMark): number {
  if (typeof cell !== "string") return typeof cell === "number" ? cell : NaN;
  const [, hours, minutes = 0, seconds = 0] = CLOCK.exec(cell) ?? [];
  if (hours) return +hours * 3600 + +minutes * 60 + +seconds;
  return parseNumber(cell.trim(), mark, ignored) ?? NaN;
}

export const isFigure = (cell: Value | undefined): boolean =>
  MARKS.some((mark) => !Number.isNaN(figureIn(cell, mark)));

/** Empty, a few dashes, or a word such as NULL. */
export const isNameless = (cell: Value | undefined): boolean =>
  /^[\s\-–—=*]*$/.test(textOf(cell)) || isMissing(textOf(cell).trim());

/** Anything that can name a row, a date too. */
export const isWord = (cell: Value | undefined): boolean => !isNameless(cell) && !isFigure(cell);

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
