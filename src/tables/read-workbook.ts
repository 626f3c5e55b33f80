import { utils } from "@e965/xlsx";
import { messageOf } from "../base/failure";
import { currencyOf, valueIn } from "./cell-values";
import { aboutFormulas, aboutPivots, filledSheet, shownCell } from "./cells/formula-notes";
import type { Grid } from "./grid";
import { checkCellCount, findTable } from "./layout";
import type { ReadOptions } from "./options";
import { badTable, type Cells, listed, type Note, quoted, type Value } from "./table";
import { type Cell, openWorkbook, type Workbook } from "./workbook";

const MAX_OFFERED_SHEETS = 5;

interface Loaded {
  index: number;
  name: string;
  cells: Cell[][];
  grid: Grid;
  notes: Note[];
}

export async function readWorkbook(
  file: Uint8Array | string,
  options: ReadOptions,
  notes: Note[],
): Promise<Cells> {
  const workbook = await openWorkbook(file);
  const names = workbook.sheets.map(({ name }) => name);
  const { index, name, cells, grid, ...sheet } = await withResults(
    workbook,
    options.sheet === undefined
      ? firstWithTable(workbook)
      : load(workbook, findSheet(names, options.sheet)),
  );
  if (options.sheet === undefined && names.length > 1) {
    const others = listed(
      names.filter((other) => other !== name),
      MAX_OFFERED_SHEETS,
    );
    const why = index > 0 ? " Those before it are hidden or hold no table." : "";
    notes.push({
      text: `The sheet is ${quoted(name)}, and not ${others}.${why}`,
      isMinor: index === 0,
    });
  }
  notes.push(...sheet.notes);

  const { body, margin, ...table } = findTable(
    {
      grid,
      placeOf: (row) => `row ${row + 1}`,
      formulaAt: (row, column) => cells[row]?.[column]?.f,
    },
    workbook.isExact(index) ? { header: true, ...options } : options,
    notes,
  );
  notes.push(...aboutFormulas(cells, body, margin, table.names));
  return {
    ...table,
    // pandas formats every date with a time.
    names: table.names.map((name) => name.replace(/^(\d{4}-\d\d-\d\d)T00:00:00$/, "$1")),
    sheets: { names, chosen: name },
    typing: workbook.isExact(index) ? "exact" : "workbook",
    sheetCellAt(row, column) {
      const [r, c] = [body[row] ?? 0, margin + column];
      return {
        row: r + 1,
        place: utils.encode_cell({ r, c }),
        ...shownCell(cells[r]?.[c], workbook),
      };
    },
    unitAt(row, column) {
      const format = cells[body[row] ?? -1]?.[margin + column]?.z;
      return currencyOf(String(format));
    },
  };
}

/** Calculates what the file's writer did not. */
async function withResults(workbook: Workbook, sheet: Loaded): Promise<Loaded> {
  const notes = aboutPivots(workbook, sheet.index);
  const isOpen = ({ f, t }: Cell) => f && (t === "z" || workbook.keepsOldResults);
  if (sheet.cells.some((row) => row.some(isOpen))) {
    const filled = await filledSheet(workbook, sheet.index);
    if (filled.read) sheet = load(workbook, sheet.index, filled.read);
    notes.push(...filled.notes);
  }
  return { ...sheet, notes: [...notes, ...sheet.notes] };
}

/** Whether a sheet is a header in its first row and column, and the rows below it, with nothing else. */
export function isBareTable(workbook: Workbook, index: number): boolean {
  const { cells, grid } = load(workbook, index);
  const sheet = { grid, placeOf: String, formulaAt: (r: number, c: number) => cells[r]?.[c]?.f };
  const { body, margin, leftOut } = findTable(sheet, { ragged: true }, []);
  return margin === 0 && !leftOut && (body.at(-1) ?? 0) <= body.length;
}

/** Passes over hidden and empty sheets, and over a cover with a few lines of text. */
function firstWithTable(workbook: Workbook): Loaded {
  const all = [...workbook.sheets.keys()];
  const visible = all.filter((index) => !workbook.sheets[index]?.isHidden);
  let best: Loaded | undefined;
  for (const index of visible.length > 0 ? visible : all) {
    const sheet = load(workbook, index);
    if (workbook.isExact(index) || !isCover(sheet.grid)) return sheet;
    if (!best?.grid.length) best = sheet;
  }
  if (best) return best;
  throw badTable("It has no sheets.");
}

function isCover(grid: Grid): boolean {
  if (grid.length > 20) return false;
  const rows = grid.map((row) => row.filter((cell) => cell !== null));
  const isProse = ([cell, ...others]: Value[]) =>
    others.length === 0 && (cell === undefined || / /.test(String(cell)));
  return rows.every(
    (row, index) => isProse(row) || (index === 0 && row.length === 1 && rows.length > 1),
  );
}

function findSheet(names: string[], wanted: string | number): number {
  const plain = (name: string) => name.trim().toLowerCase();
  const byName = typeof wanted === "string" && names.find((name) => plain(name) === plain(wanted));
  const name = names.find((name) => name === wanted) || byName || names[Number(wanted) - 1];
  if (name !== undefined) return names.indexOf(name);
  throw badTable(
    `It has no sheet ${quoted(wanted)}. Its sheets, from 1, are ${listed(names, 50)}.`,
  );
}

function load(workbook: Workbook, index: number, read?: ReturnType<Workbook["read"]>): Loaded {
  const names = workbook.sheets.map(({ name }) => name);
  const name = names[index] ?? "";
  try {
    const { rows, merged, hidden } = read ?? workbook.read(index);
    const [firstHidden = -1] = hidden;
    const notes = [
      merged?.[0] &&
        `Of merged cells, such as ${utils.encode_range(merged[0])}, only the first has the value.`,
      firstHidden >= 0 &&
        `Rows that are hidden or filtered out, such as row ${firstHidden + 1}, are read too.`,
    ].flatMap((text) => (text ? { text } : []));
    return { index, name, cells: rows, grid: gridOf(rows, workbook, index), notes };
  } catch (error) {
    const others = names.filter((other) => other !== name).slice(0, MAX_OFFERED_SHEETS);
    throw badTable(
      `The sheet ${quoted(name)} cannot be read: ${messageOf(error).replace(/\.?$/, ".")}`,
      ...others.map((sheet) => ({ label: `Sheet ${quoted(sheet)}`, options: { sheet } })),
    );
  }
}

/** As wide and as long as the cells that have a value. */
function gridOf(rows: Cell[][], workbook: Workbook, index: number): Grid {
  let [height, width] = [0, 0];
  rows.forEach((row, r) => {
    const last = row.findLastIndex((cell) => cell && (cell.t !== "z" || cell.f));
    if (last >= 0) [height, width] = [r + 1, Math.max(width, last + 1)];
  });
  checkCellCount(height, width);
  const isExact = workbook.isExact(index);
  return Array.from({ length: height }, (_, r) => {
    const values: Value[] = [];
    const row = rows[r];
    for (let c = 0; row && c < width; c++) {
      const cell = row[c];
      values.push(cell ? valueIn(cell, workbook.calendar, isExact) : null);
    }
    return values;
  });
}
