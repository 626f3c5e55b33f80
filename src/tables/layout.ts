import { withoutFooter } from "./footer";
import { extent, type Grid, type PlaceOf, type Sheet } from "./grid";
import { chooseHeader, withoutUnits } from "./header";
import type { ReadOptions } from "./options";
import {
  badTable,
  type Cells,
  counted,
  isBlank,
  KEEP_RAGGED,
  listed,
  type Note,
  quoted,
  textOf,
  type Value,
} from "./table";
import { withoutTotals } from "./totals";

const MAX_OFFERED_ROWS = 10;
const MAX_CELLS = 100_000_000;

interface Found extends Cells {
  /** Where the rows are in the grid, and how many columns come before them. */
  body: number[];
  margin: number;
}

/** Finds the header and the rows among titles, empty rows, totals and footnotes. */
export function findTable(sheet: Sheet, options: ReadOptions, notes: Note[]): Found {
  const { grid, placeOf } = sheet;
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
    notes.push({ text: `Skipped ${counted(empty, "empty row")}.`, isMinor: true });

  const repeated = options.ragged ? undefined : body.find((index) => isLabels(at(index)));
  if (repeated !== undefined) {
    body = body.filter((index) => !isLabels(at(index)));
    notes.push({
      text: `Skipped copies of the header, the first in ${placeOf(repeated)}.`,
      choices: [KEEP_RAGGED],
    });
  }
  if (!options.ragged && header >= 0) {
    body = withoutUnits(sheet, body, notes);
    body = withoutFooter(sheet, body, extent(labels), notes);
    checkWidths(grid, header, body, placeOf);
  }
  body = withoutTotals(sheet, body, options, notes);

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
  return {
    names: nameColumns(given, notes),
    labels: header < 0 ? undefined : given,
    rows,
    placeOf: (row) => placeOf(body[row] ?? 0),
    body,
    margin,
    leftOut: filled.length + skipped.size - body.length - Number(header >= 0),
  };
}

/** A few stray cells can span more than any memory holds. */
export function checkCellCount(rows: number, columns: number): void {
  if (rows * columns <= MAX_CELLS) return;
  throw badTable(
    `It spans ${counted(rows, "row")} and ${counted(columns, "column")}, and a table may have ${counted(MAX_CELLS, "cell")}. Remove stray cells, or split it.`,
  );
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
    ...(ragged.length <= MAX_OFFERED_ROWS && ragged.length < body.length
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
