import type { GridCell, Outline, Part, ShownRow, Sort } from "./protocol";
import { type Column, type Table, textOf } from "./table";

const MAX_SHOWN_LENGTH = 1000;
const MEASURED_ROWS = 200;
const NOT_CALCULATED_LENGTH = 14;

export type Show = (part: Part) => ShownRow[];

export function outlineOf(table: Table): Outline {
  const step = Math.ceil(table.rowCount / MEASURED_ROWS);
  const columns = table.columns.map((column) => {
    const { name, type, values } = column;
    const lengthAt = (row: number) => {
      const { text, isNotCalculated } = cellAt(column, row);
      return isNotCalculated ? NOT_CALCULATED_LENGTH : text.length;
    };
    let length = values.length > 0 ? lengthAt(values.length - 1) : 0;
    for (let row = 0; row < values.length; row += step) {
      length = Math.max(length, lengthAt(row));
    }
    return { name, type, length };
  });
  const isSheet = table.columns.some(({ sheetCellAt }) => sheetCellAt);
  // A sheet is shown with its units.
  const notes = table.notes.filter(
    ({ text }) => !(isSheet && /the unit .* was removed\.$/.test(text)),
  );
  return { ...table, columns, notes, isSheet };
}

function cellAt({ type, values, sheetCellAt }: Column, row: number): GridCell {
  const value = textOf(values[row]).slice(0, MAX_SHOWN_LENGTH);
  const cell = sheetCellAt?.(row);
  // Text, and dates that the column's type has settled, are shown as they were read.
  const isFormatted = cell?.text && type !== "date" && cell.text.length < MAX_SHOWN_LENGTH;
  if (!isFormatted || cell.text === value) return { ...cell, text: value };
  return {
    ...cell,
    value: type === "number" && value ? String(Number(Number(value).toPrecision(15))) : undefined,
  };
}

/** Gives parts of a table as text, and remembers the last order. */
export function shower({ columns, rowCount }: Table): Show {
  let sorted: (Sort & { order: number[] }) | undefined;
  return ({ rows: [start, end], columns: range, sort }) => {
    const column = sort && columns[sort.column];
    if (!sort || !column) sorted = undefined;
    else if (sort.column !== sorted?.column || sort.descending !== sorted.descending) {
      sorted = { ...sort, order: orderBy(column, sort.descending) };
    }
    const shown = columns.slice(...range);
    return Array.from({ length: Math.min(end, rowCount) - start }, (_, index) => {
      const row = sorted?.order[start + index] ?? start + index;
      const cells = shown.map((column) => cellAt(column, row));
      return { number: cells[0]?.row ?? row + 1, cells };
    });
  };
}

/** Equal cells keep their order, and empty ones come last either way. */
function orderBy(column: Column, descending: boolean): number[] {
  const keyOf = sortKey(column);
  const keys = new Float64Array(column.values.length);
  const [filled, empty]: [number[], number[]] = [[], []];
  for (const [row, value] of column.values.entries()) {
    (value === null ? empty : filled).push(row);
    if (value !== null) keys[row] = descending ? -keyOf(value) : keyOf(value);
  }
  return filled.sort((a, b) => (keys[a] ?? 0) - (keys[b] ?? 0)).concat(empty);
}

function sortKey({ type, values }: Column): (value: Column["values"][number]) => number {
  if (type === "number" || type === "boolean") return Number;
  if (type === "date") {
    return (value) => Date.parse(textOf(value).replace(/T[\d:.]+$/, "$&Z"));
  }
  // Collating is slow, so each text is ranked once.
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const texts = [...new Set(values.map(textOf))].sort(compare);
  const ranks = new Map(texts.map((text, rank) => [text, rank]));
  return (value) => ranks.get(textOf(value)) ?? 0;
}
