// Sets cells in a workbook that exists. Its other parts keep their bytes.
import { SSF, utils } from "@e965/xlsx";
import { kindOfBytes } from "../../workspace/file-kinds";
import { type Area, areaAt, Book, holds } from "../calc/book";
import { spelled } from "../calc/tokens";
import { DAYS_TO_1904 } from "../dates";
import { dateStyleOf, daysOf, FORMATS, textCell } from "../sheet-xml";
import { quoted, type Written } from "../table";
import { refuse } from "../write-grid";
import { changeWorkbook } from "../write-xlsx";
import { forgetCalculation } from "../xlsx-edits";
import type { Parts } from "../xlsx-parts";
import { formatOf, withFormat } from "../xlsx-styles";
import { withAttribute } from "../xml";
import { type Edit, editsOf, hasContent } from "./edits";
import { fitColumns } from "./fit-columns";
import { formulaXml } from "./new-formula";
import { SheetCells, startTag } from "./sheet-cells";
import { updateResults } from "./update-results";

export async function writeCells(bytes: Uint8Array, changes: unknown): Promise<Written> {
  const notXlsx = () =>
    refuse(
      "writeCells changes .xlsx and .xlsm files, and this is neither, or has a password. Use writeTable.",
    );
  if (kindOfBytes(bytes) !== "zip") throw notXlsx();
  return changeWorkbook(bytes, async (parts, workbook) => {
    if (!workbook.parts) throw notXlsx();
    const book = new Book(workbook);
    const edits = editsOf(book, changes);
    const filled = edits.filter(hasContent);
    const notes: string[] = [];
    const tables = structuredClone(workbook.tables);
    const changed = [...filled.map(areaAt), ...growTables(parts, book, filled, notes)];
    putCells(parts, book, edits, notes);
    // New formulas were read in the tables as they grew. Old results belong to the tables as they were.
    workbook.tables = tables;
    if (filled.length > 0) {
      forgetCalculation(parts);
      notes.push(...(await updateResults(parts, book, changed)));
    }
    fitColumns(parts, edits);
    return notes;
  });
}

function putCells(parts: Parts, book: Book, edits: Edit[], notes: string[]): void {
  const paths = parts.sheetPaths();
  const cellsOf = once((sheet: number) => new SheetCells(parts.text(paths[sheet] ?? "")));
  const formatIn = once((style: number) => formatOf(parts, style));
  const restyled = once((format: string) =>
    once((style: number) => withFormat(parts, style, format)),
  );
  const firstDay = book.workbook.calendar === "1904" ? DAYS_TO_1904 : 0;

  for (const edit of edits) {
    const { value, formula, like } = edit;
    const [cells, place] = [cellsOf(edit.sheet), utils.encode_cell(edit)];
    let style = like ? cellsOf(like.sheet).styleAt(like) : styleFor(cells, edit);
    const shown = edit.format ?? formatIn(style);
    const days = typeof value === "string" && shown !== "@" ? daysOf(value, firstDay) : undefined;
    const needsDate = days !== undefined && !SSF.is_date(shown);
    const format = edit.format ?? (needsDate ? FORMATS[dateStyleOf(String(value))] : undefined);
    if (format) style = restyled(format)(style);

    const tag = `<c r="${place}"${style ? ` s="${style}"` : ""}`;
    const old = cells.get(edit);
    if (hasContent(edit)) cells.unshare(edit);
    if (formula) cells.set(edit, `${tag}>${formulaXml(book, formula, edit, place)}</c>`);
    else if (typeof value === "boolean")
      cells.set(edit, `${tag} t="b"><v>${Number(value)}</v></c>`);
    else if (typeof (days ?? value) === "number")
      cells.set(edit, `${tag}><v>${days ?? value}</v></c>`);
    else if (value) cells.set(edit, textCell(place, String(value), style));
    else if (hasContent(edit) || !old) cells.set(edit, `${tag}/>`);
    else
      cells.set(edit, withAttribute(startTag(old), "s", style) + old.slice(startTag(old).length));
  }

  for (const sheet of new Set(edits.map(({ sheet }) => sheet))) {
    const xml = String(cellsOf(sheet));
    parts.set(paths[sheet] ?? "", xml);
    if (/<sheetProtection [^<>]*sheet="(1|true)"/.test(xml))
      notes.push(
        `${quoted(book.workbook.sheets[sheet]?.name)} is a protected sheet, and was changed all the same.`,
      );
  }
  const lost = edits.filter((edit) => edit.value != null && book.cell(edit)?.f);
  if (lost[0])
    notes.push(
      `A value replaced the formula in ${book.address(lost[0])}${lost.length > 1 ? `, and ${lost.length - 1} more` : ""}.`,
    );
}

/** As in a spreadsheet, a new cell continues a style that the two above it share. */
function styleFor(cells: SheetCells, { r, c }: Edit): number {
  const above = [1, 2].map((up) => ({ r: r - up, c }));
  const [style, other] = above.map((place) => cells.get(place) && cells.styleAt(place));
  return !cells.get({ r, c }) && style && style === other ? style : cells.styleAt({ r, c });
}

/** An Excel table takes in the rows that are filled just below it. Gives those rows. */
function growTables(parts: Parts, book: Book, edits: Edit[], notes: string[]): Area[] {
  return book.workbook.tables.flatMap(({ name, path, area, totalRows }) => {
    const old = { ...area };
    for (const edit of edits) {
      const next = { ...area, top: area.bottom + 1, bottom: area.bottom + 1 };
      const isNew = edit.value !== null && (book.cell(edit)?.t ?? "z") === "z";
      if (edit.sheet === area.sheet && totalRows === 0 && isNew && holds(next, edit)) area.bottom++;
    }
    if (area.bottom === old.bottom) return [];
    parts.replace(path, /<(?:table|autoFilter) [^<>]*>/g, (tag) =>
      withAttribute(tag, "ref", spelled(area)),
    );
    notes.push(`The Excel table ${name} now covers ${spelled(area)}.`);
    return [{ ...area, top: old.bottom + 1 }];
  });
}

function once<Key, Made>(make: (key: Key) => Made): (key: Key) => Made {
  const known = new Map<Key, Made>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Made;
  };
}
