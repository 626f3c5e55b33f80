// Puts sheets into a workbook, a new one or the one that is there. Its other parts keep their bytes.
import { Failure, messageOf } from "../base/failure";
import { type Area, Book } from "./calc/book";
import { Dependents } from "./calc/dependents";
import { MAX_COLUMNS, MAX_ROWS } from "./calc/tokens";
import { updateResults } from "./cells/update-results";
import { DAYS_TO_1904 } from "./dates";
import type { Grid } from "./grid";
import { isBareTable } from "./read-workbook";
import { sheetXml } from "./sheet-xml";
import { counted, listed, quoted, type Written } from "./table";
import { openParts, unpack, type Workbook } from "./workbook";
import { refuse } from "./write-grid";
import { addSheet, addStyles, blankWorkbook, drawingOf, forgetCalculation } from "./xlsx-edits";
import { Parts } from "./xlsx-parts";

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
  return changeWorkbook(existing, (parts, workbook) => putSheets(parts, workbook, sheets));
}

/** `change` gives the notes. */
export async function changeWorkbook(
  existing: Uint8Array,
  change: (parts: Parts, workbook: Workbook) => Promise<string[]>,
): Promise<Written> {
  try {
    const parts = await unpack(existing);
    // From a copy, since it reads each sheet only when asked.
    const notes = await change(parts, openParts(new Parts(new Map(parts.files))));
    return { bytes: parts.zip(), notes };
  } catch (error) {
    if (error instanceof Failure && !("note" in error)) throw error;
    throw refuse(
      `The workbook that is there was left as it is, since it cannot be changed safely: ${messageOf(error).replace(/\.?$/, ".")} Write to a new file, or delete this one first.`,
    );
  }
}

async function putSheets(parts: Parts, workbook: Workbook, sheets: NewSheet[]): Promise<string[]> {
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
    if (!isBareTable(workbook, index) && isReadElsewhere(workbook, index)) {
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
  if (!hasReferences(parts)) return notes;
  return [
    ...notes,
    ...(await updateResults(parts, new Book(workbook), [...replaced].map(wholeSheet))),
  ];
}

const wholeSheet = (sheet: number): Area => ({
  sheet,
  top: 0,
  left: 0,
  bottom: MAX_ROWS - 1,
  right: MAX_COLUMNS - 1,
});

/** Formulas, charts or pivot tables. Without them, a large sheet need not be read again. */
const hasReferences = (parts: Parts): boolean =>
  [...parts.files.keys()].some(
    (path) => path.endsWith(".xml") && /<(\w+:)?(f|worksheetSource)[ >]/.test(parts.text(path)),
  );

function isReadElsewhere(workbook: Workbook, index: number): boolean {
  const affected = new Dependents(new Book(workbook)).affectedBy([], [wholeSheet(index)]);
  return [...affected].some(({ sheet }) => sheet !== index);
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
