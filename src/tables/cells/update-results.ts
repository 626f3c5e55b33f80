// After a change to a workbook's cells, updates all that the file stores about what follows from them.
import { type Area, Book, cornerOf, type Formula, keyOf, overlap, placesIn } from "../calc/book";
import { storedIn } from "../calc/calculate";
import type { Result } from "../calc/engine";
import { aboutFailures, recalculate } from "../calc/refresh";
import { cellText } from "../sheet-xml";
import { counted } from "../table";
import { openParts } from "../workbook";
import { calculateOnOpening } from "../xlsx-edits";
import { BOOK, DOUBTS_MARK, type Parts } from "../xlsx-parts";
import { withAttribute } from "../xml";
import { updateCharts } from "./chart-caches";
import { FORMULA, SheetCells, startTag } from "./sheet-cells";

const MAX_NAMED_ERRORS = 3;

/** `parts` has the change, and `before` does not. Gives the notes. */
export async function updateResults(
  parts: Parts,
  before: Book,
  changed: Area[],
): Promise<string[]> {
  const book = new Book(openParts(parts));
  const { results, failures, doubted } = await recalculate(before, book, changed);
  const formulas = [...results.keys(), ...failures.keys()];
  for (const [sheet, own] of Map.groupBy(formulas, ({ sheet }) => sheet))
    storeResults(parts, book, sheet, own);
  if (formulas.length > 0) calculateOnOpening(parts);
  const mark =
    doubted.length > 0 ? `<!-- Left for a spreadsheet: ${doubted.map(keyOf).join(" ")} -->` : "";
  parts.set(BOOK, parts.text(BOOK).replace(DOUBTS_MARK, "").replace("</workbook>", `${mark}$&`));

  const touched = [...changed, ...formulas.map(({ fills }) => fills)];
  const isTouched = (areas?: Area[]) =>
    areas?.some((area) => touched.some((each) => overlap(area, each))) ?? true;
  updateCharts(parts, book, isTouched);
  const pivots = formulas.flatMap(({ pivot }) => pivot ?? []);
  for (const { cachePath } of pivots)
    parts.replace(cachePath, /<pivotCacheDefinition\s[^<>]*>/, (tag) =>
      withAttribute(tag, "refreshOnLoad", 1),
    );
  const failed = [...failures].filter(([{ pivot }]) => !pivot);
  const errors = [...results].flatMap(([formula, result]) =>
    typeof result === "object" && before.cell(formula)?.t !== "e"
      ? `${book.address(formula)} is ${result.error}`
      : [],
  );
  return [
    results.size > 0 && `Calculated ${counted(results.size, "formula")}.`,
    errors.length > 0 &&
      `New errors: ${errors.slice(0, MAX_NAMED_ERRORS).join(", ")}${errors.length > MAX_NAMED_ERRORS ? `, of ${errors.length}` : ""}.`,
    failed.length > 0 &&
      `${aboutFailures(book, failed)} They read as empty until a spreadsheet opens and saves the file.`,
    pivots[0] !== undefined &&
      `The source of a pivot table has changed, so its figures, from ${book.address(cornerOf(pivots[0].area))}, are empty until a spreadsheet opens the file.`,
  ].filter((note) => note !== false);
}

function storeResults(parts: Parts, book: Book, sheet: number, formulas: Formula[]): void {
  const path = parts.sheetPaths()[sheet] ?? "";
  const cells = new SheetCells(parts.text(path));
  for (const place of formulas.flatMap(({ fills }) => [...placesIn(book.used(fills))])) {
    const xml = cells.get(place);
    if (!xml) continue;
    const [type, value] = asStored(storedIn(book.cell(place)));
    const tag = withAttribute(withAttribute(startTag(xml), "t", type), "vm").replace("/>", ">");
    cells.set(
      place,
      `${tag}${FORMULA.exec(xml)?.[0] ?? ""}${value === undefined ? "" : `<v>${value}</v>`}</c>`,
    );
  }
  parts.set(path, String(cells));
}

function asStored(result: Result | undefined): [type?: string, value?: string | number] {
  if (typeof result === "object") return ["e", result.error];
  if (typeof result === "string") return ["str", cellText(result)];
  return typeof result === "boolean" ? ["b", Number(result)] : [undefined, result];
}
