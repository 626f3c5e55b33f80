import { contentOf, extent, type Grid, type PlaceOf } from "./grid";
import { chooseHeader } from "./header";
import type { ReadOptions } from "./options";
import {
  badTable,
  type Cells,
  counted,
  isBlank,
  listed,
  type Note,
  quoted,
  textOf,
  type Value,
} from "./table";

const MAX_FOOTER_ROWS = 10;
const MAX_CELLS = 100_000_000;
const TOTAL = /^\s*((grand|sub) ?)?(totals?|sum|summe|gesamt)\s*:?\s*$/i;
const KEEP_RAGGED = { label: "Keep every row", options: { ragged: true } };

/** Finds the header and the rows among titles, empty rows and footnotes. */
export function findTable(
  grid: Grid,
  placeOf: PlaceOf,
  options: ReadOptions,
  notes: Note[],
): Cells {
  const at = (index: number) => grid[index] ?? [];
  const filled: number[] = [];
  const skipped = new Set(options.skipRows);
  for (let index = 0; index < grid.length; index++) {
    if (!at(index).every(isBlank) && !skipped.has(index + 1)) filled.push(index);
  }

  const header = chooseHeader(grid, filled, options.header, placeOf, notes);
  const labels = at(header);
  const isLabels = (row: Value[]) =>
    row[0] === labels[0] && labels.length > 2 && labels.every((label, at) => label === row[at]);
  let body = filled.filter((index) => index > header);
  const empty = (body.at(-1) ?? header) - header - body.length;
  if (empty > 0 && skipped.size === 0)
    notes.push({ text: `Skipped ${counted(empty, "empty row")}.` });

  const repeated = options.ragged ? undefined : body.find((index) => isLabels(at(index)));
  if (repeated !== undefined) {
    body = body.filter((index) => !isLabels(at(index)));
    notes.push({
      text: `Skipped copies of the header, the first in ${placeOf(repeated)}.`,
      choices: [KEEP_RAGGED],
    });
  }
  if (!options.ragged && header >= 0) {
    body = withoutFooter(grid, body, extent(labels), placeOf, notes);
    checkWidths(grid, header, body, placeOf);
  }
  const last = body.at(-1) ?? -1;
  if (TOTAL.test(textOf(at(last).find((cell) => !isBlank(cell))))) {
    notes.push({
      text: `The last row (${placeOf(last)}) looks like a total, which sums would count twice.`,
      choices: [{ label: "Leave it out", options: { skipRows: [...skipped, last + 1] } }],
    });
  }

  // Margins are no columns: they have neither a name nor a value.
  let rows = body.map(at);
  const width = rows.reduce((most, row) => Math.max(most, extent(row)), extent(labels));
  checkCellCount(rows.length, width);
  let margin = 0;
  while (margin < width && isBlank(labels[margin]) && rows.every((row) => isBlank(row[margin]))) {
    margin++;
  }
  if (margin > 0) rows = rows.map((row) => row.slice(margin));
  const given = Array.from({ length: width - margin }, (_, index) => labels[margin + index]);
  return { names: nameColumns(given, notes), rows, placeOf: (row) => placeOf(body[row] ?? 0) };
}

/** A few stray cells can span more than any memory holds. */
export function checkCellCount(rows: number, columns: number): void {
  if (rows * columns <= MAX_CELLS) return;
  throw badTable(
    `It spans ${counted(rows, "row")} and ${counted(columns, "column")}, and a table may have ${counted(MAX_CELLS, "cell")}. Remove stray cells, or split it.`,
  );
}

/** Leaves out lines of prose that an empty row sets apart from the end of the table. */
function withoutFooter(grid: Grid, body: number[], width: number, placeOf: PlaceOf, notes: Note[]) {
  const isProse = (index: number) => {
    const [cell, ...others] = contentOf(grid[index]);
    return others.length === 0 && /\p{L}.*\s\S/u.test(textOf(cell).slice(0, 200));
  };
  const tail = body.findLastIndex((index) => !isProse(index)) + 1;
  if (width < 2 || tail === 0 || body.length - tail > MAX_FOOTER_ROWS) return body;
  const start = body.findIndex((index, at) => at >= tail && body[at - 1] !== index - 1);
  const index = body[start];
  if (index === undefined) return body;
  notes.push({
    text: `Skipped the text below the table, from ${placeOf(index)}: ${quoted(contentOf(grid[index])[0])}.`,
    choices: [KEEP_RAGGED],
  });
  return body.slice(0, start);
}

/** Empty cells at the end of a row or of the header make no difference. */
function checkWidths(grid: Grid, header: number, body: number[], placeOf: PlaceOf): void {
  const labels = grid[header] ?? [];
  const least = extent(labels);
  const ragged = body.filter((index) => {
    const row = grid[index] ?? [];
    return row.length < least || (row.length > labels.length && extent(row) > labels.length);
  });
  const [first] = ragged;
  if (first === undefined) return;
  const row = grid[first] ?? [];
  const others = ragged.length > 1 ? ` In all, ${ragged.length} rows are uneven.` : "";
  throw badTable(
    `There ${row.length === 1 ? "is" : "are"} ${counted(row.length, "cell")} in ${placeOf(first)} (${quoted(row.map(textOf).join(" | "), 60)}), but the header (${placeOf(header)}) has ${labels.length}.${others} A cell may lack quotes, or the header or the delimiter may be another.`,
    KEEP_RAGGED,
    ...(ragged.length <= MAX_FOOTER_ROWS && ragged.length < body.length
      ? [
          {
            label: "Leave out uneven rows",
            options: { skipRows: ragged.map((index) => index + 1) },
          },
        ]
      : []),
    ...(labels.length === 1 ? [{ label: "One column", options: { delimiter: "\t" } }] : []),
  );
}

/** Every column gets a name of its own, and a name that is already unique never changes. */
export function nameColumns(labels: (Value | undefined)[], notes: Note[]): string[] {
  const given = labels.map((label) => textOf(label).trim());
  const reserved = new Set(given);
  const uses = new Map<string, number>();
  const made: string[] = [];
  const names = given.map((label, index) => {
    const base = label || `column_${index + 1}`;
    let use = (uses.get(label) ?? 0) + 1;
    if (!label) use = 1;
    let name = use === 1 ? base : `${base}_${use}`;
    if (name !== label) {
      while (reserved.has(name)) name = `${base}_${++use}`;
      reserved.add(name);
      made.push(name);
    }
    uses.set(label, use);
    return name;
  });
  if (made.length > 0) {
    notes.push({ text: `Columns with a blank or repeated name became ${listed(made, 8)}.` });
  }
  return names;
}
