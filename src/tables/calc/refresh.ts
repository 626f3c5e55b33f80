// Brings a book's results up to date. What cannot be calculated is left with no result.
import { counted } from "../table";
import type { Cell } from "../workbook";
import { type Area, type Book, type Formula, keyOf, placesIn } from "./book";
import { agree, type Calculation, calculate, storedIn } from "./calculate";
import { Dependents } from "./dependents";
import type { Result } from "./engine";
import { meaningOrUnknown } from "./references";

const MAX_CAUSES = 3;
const DOUBT = "had a stored result that differs from the one calculated here";

const hasNoResult = (book: Book) => (formula: Formula) => book.hasNoResult(formula);

/** Those whose stored result, if they have one, is not to be believed. */
const unsettled = (book: Book): Formula[] =>
  book.workbook.keepsOldResults ? book.formulas : book.formulas.filter(hasNoResult(book));

const doubtsAbout = (formulas: Formula[]) => new Map(formulas.map((formula) => [formula, DOUBT]));

const doubtedBefore = (book: Book): Formula[] =>
  book.formulas.filter((each) => book.workbook.doubted.has(keyOf(each)) && hasNoResult(book)(each));

/** Calculates the formulas that the file's writer did not. It reports those that change, and those that fail. */
export async function fillMissing(book: Book): Promise<Calculation> {
  const graph = new Dependents(book);
  const open = new Set(unsettled(book));
  const all = await calculate(graph, graph.affectedBy([...open]), doubtsAbout(doubtedBefore(book)));
  const isNew = ([formula, result]: [Formula, Result]) => {
    const stored = storedIn(book.cell(formula));
    return open.has(formula) && (stored === undefined || !agree(stored, result));
  };
  const results = new Map([...all.results].filter(isNew));
  const failures = new Map([...all.failures].filter(([formula]) => open.has(formula)));
  apply(book, { results, failures });
  return { results, failures };
}

/** Calculates what depends on the cells in which `after` differs from `before`. */
export async function recalculate(
  before: Book,
  after: Book,
  changed: Area[],
): Promise<Calculation & { doubted: Formula[] }> {
  const graph = new Dependents(after);
  const affected = graph.affectedBy([...unsettled(after), ...resized(before, graph)], changed);
  const kept = [...affected].filter((formula) => before.cell(formula)?.f === formula.text);
  const misses = await missedIn(before, new Set(kept.map(keyOf)));
  for (const formula of doubtedBefore(before)) misses.add(keyOf(formula));
  const doubted = kept.filter((formula) => misses.has(keyOf(formula)));
  const calculation = await calculate(graph, affected, doubtsAbout(doubted));
  apply(after, calculation);
  return { ...calculation, doubted };
}

/** Those that name an Excel table that has grown. ROWS(Sales) reads none of its cells. */
function resized(before: Book, { book, meanings }: Dependents): Formula[] {
  const differ = (one: unknown, other: unknown) => JSON.stringify(one) !== JSON.stringify(other);
  if (!differ(before.workbook.tables, book.workbook.tables)) return [];
  return book.formulas.filter((formula) =>
    differ(meaningOrUnknown(before, formula.text, formula), meanings.get(formula)),
  );
}

/** Of the formulas at these places, those whose stored result the engine does not arrive at. */
async function missedIn(book: Book, places: Set<number>): Promise<Set<number>> {
  const isChecked = (formula: Formula) =>
    places.has(keyOf(formula)) &&
    !hasNoResult(book)(formula) &&
    !/\b(NOW|TODAY)\(/i.test(formula.text);
  const checked = book.formulas.filter(isChecked);
  if (checked.length === 0 || book.workbook.keepsOldResults) return new Set();
  const wanted = new Set([...checked, ...book.formulas.filter(hasNoResult(book))]);
  const { results } = await calculate(new Dependents(book), wanted);
  const misses = [...results].filter(([formula, result]) => {
    const stored = storedIn(book.cell(formula)) ?? result;
    // LibreOffice stores TRUE as 1 in a cell that has a number's format.
    return !agree(result, stored) && !(typeof result === "boolean" && Number(result) === stored);
  });
  return new Set(misses.map(([formula]) => keyOf(formula)));
}

function apply(book: Book, { results, failures }: Calculation): void {
  for (const [formula, result] of results) Object.assign(book.cell(formula) ?? {}, asCell(result));
  for (const { fills } of failures.keys()) {
    for (const place of placesIn(book.used(fills)))
      Object.assign(book.cell(place) ?? {}, { t: "z", v: undefined, w: undefined });
  }
}

function asCell(result: Result): Cell {
  if (typeof result === "object") return { t: "e", v: undefined, w: result.error };
  const t = typeof result === "number" ? "n" : typeof result === "boolean" ? "b" : "s";
  return { t, v: result, w: undefined };
}

/** Such as "2 formulas, such as Plan!B3, could not be calculated: Plan!B2 uses INDIRECT." */
export function aboutFailures(book: Book, failures: [Formula, string][]): string {
  const [[first] = []] = failures;
  // One for each reason, whatever its cell.
  const byReason = Map.groupBy(failures, ([, cause]) => cause.replace(/^.*?![A-Z]+\d+ /s, ""));
  const causes = [...byReason.values()].map(([first]) => first?.[1]);
  const more = causes.length > MAX_CAUSES ? ", and more" : "";
  const example = first && failures.length > 1 ? `, such as ${book.address(first)},` : "";
  return `${counted(failures.length, "formula")}${example} could not be calculated: ${causes.slice(0, MAX_CAUSES).join("; ")}${more}.`;
}
