// What a reader is told about a sheet's formulas.
import { utils } from "@e965/xlsx";
import { messageOf } from "../../base/failure";
import { Book } from "../calc/book";
import { aboutFailures, fillMissing } from "../calc/refresh";
import { shifted } from "../calc/tokens";
import { lookOf } from "../cell-values";
import { counted, listed, type Note, quoted, type ShownCell } from "../table";
import type { Cell, Workbook } from "../workbook";

const MAX_NAMED_CELLS = 5;
/** With this share of formulas, a column is meant to be all formulas. */
const MOSTLY = 0.9;
const UNTIL = "They are empty until a spreadsheet opens and saves the file.";

export function shownCell(cell: Cell | undefined, { calendar }: Workbook): ShownCell {
  if (!cell) return { text: "" };
  const formula = cell.f && `=${cell.f.replace(/_xl(ws|pm)\./g, "")}`;
  const isMissing = cell.t === "z" && Boolean(cell.f ?? cell.F);
  return {
    text: lookOf(cell, calendar),
    ...(formula && { formula }),
    ...(isMissing && { isNotCalculated: true }),
  };
}

/** Calculates what the file's writer did not, and says so for the sheets that are read. */
export async function fillResults(book: Book, isRead: (sheet: number) => boolean): Promise<Note[]> {
  const { results, failures } = await fillMissing(book);
  const count = [...results.keys()].filter(({ sheet }) => isRead(sheet)).length;
  const failed = [...failures].filter(([{ sheet, pivot }]) => isRead(sheet) && !pivot);
  const lacking = book.workbook.keepsOldResults
    ? "no stored result, or an outdated one"
    : "no stored result";
  return [
    ...(count > 0
      ? [{ text: `Calculated ${counted(count, "formula")} with ${lacking}.`, isMinor: true }]
      : []),
    ...(failed.length > 0 ? [{ text: `${aboutFailures(book, failed)} ${UNTIL}` }] : []),
  ];
}

/** A sheet with its missing results calculated, if the workbook allows that. */
export async function filledSheet(
  workbook: Workbook,
  index: number,
): Promise<{ read?: Book["sheets"][number]; notes: Note[] }> {
  try {
    if (!workbook.parts) throw new Error("it is not an .xlsx file");
    const book = new Book(workbook);
    return { read: book.sheets[index], notes: await fillResults(book, (sheet) => sheet === index) };
  } catch (error) {
    const text = `Formulas with no stored result were not calculated (${messageOf(error)}). ${UNTIL}`;
    return { notes: [{ text }] };
  }
}

export function aboutPivots({ pivots }: Workbook, index: number): Note[] {
  const here = pivots.filter(({ area }) => area.sheet === index);
  const outside =
    "A pivot table draws on the Data Model or another file. Its figures are those of its last refresh, and do not follow this workbook's cells.";
  const waiting = here.filter(({ source, refreshesOnOpening }) => source && refreshesOnOpening);
  const text = `A pivot table is worked out when a spreadsheet opens the file. Until then its figures may be empty, and it may be out of date. Use its source, ${waiting[0]?.source}.`;
  return [
    ...(waiting.length > 0 ? [{ text }] : []),
    ...(here.some(({ source }) => !source) ? [{ text: outside }] : []),
  ];
}

/** Which columns are calculated, and where a typed number or another formula interrupts one. */
export function aboutFormulas(
  cells: Cell[][],
  body: number[],
  margin: number,
  names: string[],
): Note[] {
  let count = 0;
  const [examples, typed, odd]: [string[], string[], string[]] = [[], [], []];
  for (const [at, name] of names.entries()) {
    const c = margin + at;
    const formulaAt = (r = -1) => cells[r]?.[c]?.f;
    const place = (r: number) => utils.encode_cell({ r, c });
    const worked = body.filter(formulaAt);
    const [first] = worked;
    if (first === undefined) continue;
    count += worked.length;
    examples.push(`${quoted(name)} is ${quoted(`=${formulaAt(first)}`, 60)} in ${place(first)}`);

    const isCopy = (from = -1, to = -1) => {
      const formula = formulaAt(from);
      if (formula === undefined) return false;
      // This settles nearly every row, and is far quicker than reading the formula.
      const guess = formula.replace(/(?<=[A-Z])\d+/g, (row) => String(Number(row) + to - from));
      return guess === formulaAt(to) || shifted(formula, to - from, 0) === formulaAt(to);
    };
    const isMostly = worked.length >= body.length * MOSTLY;
    for (const [row, r] of body.entries()) {
      const [above, below] = [body[row - 1], body[row + 1]];
      if (formulaAt(r)) {
        if (!isCopy(above, r) && isCopy(above, below)) odd.push(place(r));
      } else if (cells[r]?.[c]?.t === "n" && !cells[r][c].F && (isMostly || isCopy(above, below))) {
        typed.push(place(r));
      }
    }
  }
  return [
    count > 0 && {
      text: `The rows have ${counted(count, "formula")}, read as their results: ${examples.slice(0, 3).join(", ")}.`,
      isMinor: true,
    },
    typed.length > 0 && {
      text: `A number was typed among formulas in ${listed(typed, MAX_NAMED_CELLS)}.`,
    },
    odd.length > 0 && {
      text: `A formula differs from those above and below it in ${listed(odd, MAX_NAMED_CELLS)}.`,
    },
  ].filter((note) => note !== false);
}
