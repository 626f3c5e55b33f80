// After a change to a workbook's cells, updates all that the file stores about what follows from them.
import { type Area, Book, type Formula, keyOf, overlap, placesIn } from "../calc/book";
import { storedIn } from "../calc/calculate";
import type { Result } from "../calc/engine";
import { areasOf } from "../calc/references";
import { aboutFailures, recalculate } from "../calc/refresh";
import { boundsOf } from "../calc/tokens";
import { cellText } from "../sheet-xml";
import { counted } from "../table";
import { openParts } from "../workbook";
import { calculateOnOpening } from "../xlsx-edits";
import { BOOK, DOUBTS_MARK, type Parts } from "../xlsx-parts";
import { attribute, tags, unescaped, withAttribute } from "../xml";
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
  const errors = [...results].flatMap(([formula, result]) =>
    typeof result === "object" && before.cell(formula)?.t !== "e"
      ? `${book.address(formula)} is ${result.error}`
      : [],
  );
  return [
    results.size > 0 && `Calculated ${counted(results.size, "formula")}.`,
    errors.length > 0 &&
      `New errors: ${errors.slice(0, MAX_NAMED_ERRORS).join(", ")}${errors.length > MAX_NAMED_ERRORS ? `, of ${errors.length}` : ""}.`,
    failures.size > 0 &&
      `${aboutFailures(book, [...failures])} They read as empty until a spreadsheet opens and saves the file.`,
    markPivots(parts, book, isTouched) &&
      "A pivot table has its old figures until a spreadsheet opens the file.",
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

/** Asks a spreadsheet to refresh those whose source has changed, and says whether there are any. */
function markPivots(parts: Parts, book: Book, isTouched: (areas?: Area[]) => boolean): boolean {
  const stale = parts.linked(BOOK, "pivotCacheDefinition").filter((path) => {
    const [source] = tags(parts.text(path), "worksheetSource");
    if (!source) return false;
    const [name, sheet, cells] = ["name", "sheet", "ref"].map((key) =>
      unescaped(attribute(source, key) ?? ""),
    );
    const bounds = boundsOf(cells ?? "");
    return isTouched(
      bounds ? [{ ...bounds, sheet: book.sheetNamed(sheet ?? "") }] : areasOf(book, name ?? ""),
    );
  });
  for (const path of stale)
    parts.replace(path, /<pivotCacheDefinition\s[^<>]*>/, (tag) =>
      withAttribute(tag, "refreshOnLoad", 1),
    );
  return stale.length > 0;
}
