// Puts sheets into a workbook, a new one or the one that is there. Its other parts keep their bytes.
import { Failure, messageOf } from "../base/failure";
import { DAYS_TO_1904 } from "./dates";
import type { Grid } from "./grid";
import { isBareTable } from "./read-workbook";
import { sheetXml } from "./sheet-xml";
import { staleFormulas } from "./stale-formulas";
import { counted, listed, quoted, type Written } from "./table";
import { openParts, unpack, type Workbook } from "./workbook";
import { refuse } from "./write-grid";
import {
  addSheet,
  addStyles,
  blankWorkbook,
  clearResults,
  drawingOf,
  forgetCalculation,
} from "./xlsx-edits";
import type { Parts } from "./xlsx-parts";

interface NewSheet {
  name?: string;
  grid: Grid;
}

export async function writeXlsx(sheets: NewSheet[], existing?: Uint8Array): Promise<Written> {
  if (!existing?.length) {
    const parts = blankWorkbook();
    const setting = { styles: addStyles(parts), firstDay: 0 };
    for (const { name = "Sheet1", grid } of sheets) addSheet(parts, name, sheetXml(grid, setting));
    return { bytes: parts.zip(), notes: [] };
  }
  try {
    const parts = await unpack(existing);
    const notes = putSheets(parts, openParts(parts), sheets);
    return { bytes: parts.zip(), notes };
  } catch (error) {
    if (error instanceof Failure && !("note" in error)) throw error;
    throw refuse(
      `The workbook that is there was left as it is, since it cannot be changed safely: ${messageOf(error).replace(/\.?$/, ".")} Write to a new file, or delete this one first.`,
    );
  }
}

function putSheets(parts: Parts, workbook: Workbook, sheets: NewSheet[]): string[] {
  const names = workbook.sheets.map(({ name }) => name);
  const paths = parts.sheetPaths();
  const setting = {
    styles: addStyles(parts),
    firstDay: workbook.calendar === "1904" ? DAYS_TO_1904 : 0,
  };
  const replaced = new Set<number>();
  const notes: string[] = [];
  for (const { name = onlySheetOf(workbook), grid } of sheets) {
    const index = names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
    if (index < 0) {
      addSheet(parts, name, sheetXml(grid, setting));
      continue;
    }
    const path = paths[index];
    if (!path) throw new Error(`it does not say where ${quoted(name)} is`);
    if (!isBareTable(workbook, index) && staleFormulas(workbook, new Set([index])).size > 0) {
      throw new Error(
        `formulas in other sheets refer to ${quoted(name)}, whose title, totals or empty rows would go and whose cells would move. A sheet of another name can be added`,
      );
    }
    replaced.add(index);
    if (!workbook.isExact(index)) {
      const formulas = formulaCount(workbook, index);
      const lost = formulas > 0 ? ` and ${counted(formulas, "formula")}` : "";
      notes.push(`The sheet ${quoted(name)} now holds plain values, without its formats${lost}.`);
    }
    const drawing = drawingOf(parts, path, name);
    if (drawing) notes.push(`Charts in ${quoted(name)} were kept, and still draw the same cells.`);
    parts.set(path, sheetXml(grid, { ...setting, drawing }));
  }

  const kept = names.filter((_, index) => !replaced.has(index));
  if (kept.length > 0) notes.push(`Its other sheets were kept: ${listed(kept)}.`);
  if (replaced.size === 0) return notes;
  forgetCalculation(parts);
  for (const [index, places] of staleFormulas(workbook, replaced)) {
    clearResults(parts, paths[index] ?? "", places);
    notes.push(
      `In ${quoted(names[index])}, ${counted(places.size, "formula")} may depend on the change. They read as empty until a spreadsheet opens and saves the file.`,
    );
  }
  return notes;
}

/** Without a name, only a sheet that is the whole workbook and has no formula is replaced. */
function onlySheetOf(workbook: Workbook): string {
  const names = workbook.sheets.map(({ name }) => name);
  const [name] = names;
  if (name !== undefined && names.length === 1 && formulaCount(workbook, 0) === 0) return name;
  const holds =
    names.length === 1 ? `formulas in its sheet ${quoted(name)}` : `the sheets ${listed(names)}`;
  throw refuse(
    `The workbook that is there has ${holds}, and was left as it is. Name the sheet to replace or add, as in { sheet: "Results" }, or write to a new file.`,
  );
}

const formulaCount = (workbook: Workbook, index: number): number =>
  workbook.read(index).rows.reduce((count, row) => count + row.filter(({ f }) => f).length, 0);
