import { kindOfBytes } from "../../workspace/file-kinds";
import { Book, placesIn } from "../calc/book";
import { valueIn } from "../cell-values";
import { counted, noteToText, textOf, type Value } from "../table";
import { openWorkbook } from "../workbook";
import { refuse } from "../write-grid";
import { areaNamed } from "./addresses";
import { aboutPivots, fillResults, shownCell } from "./formula-notes";

const MAX_CELLS = 200_000;

export interface ReadCell {
  value: Value;
  formula?: string;
  /** As a spreadsheet shows it, if that differs from the value. */
  text?: string;
  isNotCalculated?: boolean;
}

/** The cells that are not empty, by address, in a range or else in every sheet. */
export async function readCellsOf(
  bytes: Uint8Array,
  range: unknown,
): Promise<{ cells: Record<string, ReadCell>; notes: string[] }> {
  if (range != null && typeof range !== "string")
    throw refuse('The range must be text, such as "Orders!A1:F20" or "Orders".');
  if (!/^(zip|office)$/.test(kindOfBytes(bytes) ?? ""))
    throw refuse("readCells reads workbooks, and this file is not one. Use readTable.");
  const workbook = await openWorkbook(bytes);
  const book = new Book(workbook);
  const areas = range
    ? [areaNamed(book, range)]
    : book.sheets.map((_, sheet) => ({
        sheet,
        top: 0,
        left: 0,
        bottom: Infinity,
        right: Infinity,
      }));
  const notes = areas.flatMap(({ sheet }) => aboutPivots(workbook, sheet));
  if (
    workbook.parts &&
    (workbook.keepsOldResults || book.formulas.some((at) => book.hasNoResult(at)))
  )
    notes.push(...(await fillResults(book, (sheet) => areas.some((area) => area.sheet === sheet))));

  const cells: [string, ReadCell][] = [];
  for (const area of areas) {
    for (const place of placesIn(book.used(area))) {
      const cell = book.cell(place);
      if (!cell) continue;
      const value = valueIn(cell, workbook.calendar, true);
      const { text, ...more } = shownCell(cell, workbook);
      if (value === null && !more.formula && !more.isNotCalculated) continue;
      const isDressed = typeof value === "number" && text !== textOf(value);
      if (
        cells.push([book.address(place), { value, ...(isDressed && { text }), ...more }]) >
        MAX_CELLS
      )
        throw refuse(
          `That is over ${counted(MAX_CELLS, "cell")}. Give a smaller range, or use readTable.`,
        );
    }
  }
  return { cells: Object.fromEntries(cells), notes: notes.map(noteToText) };
}
