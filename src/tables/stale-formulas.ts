// Which formulas depend on sheets that are replaced. It follows references by column, so it may name
// too many, and never too few.
import { utils } from "@e965/xlsx";
import type { Workbook } from "./workbook";

const LAST_COLUMN = 16_383;
const SHEET = "'((?:[^']|'')+)'|([^-\\s()+*/^&=<>,;'!{}%@]+)";
const COLUMN = "\\$?([A-Z]{1,3})\\$?\\d*";
/** A range of columns or rows, or else a name, with its sheet if it has one. */
const REFERENCE = new RegExp(
  `(?:(?:${SHEET})!)?(?:(?=[$A-Z]+[\\d:])${COLUMN}(?::${COLUMN})?(?![\\p{L}\\d_.(])|(\\$?\\d+:\\$?\\d+)|([\\p{L}_\\\\][\\p{L}\\p{M}\\d_.]*))`,
  "gu",
);
/** These reach cells that the formula does not spell out. */
const REACHES_ANYWHERE = /\b(INDIRECT|OFFSET|GETPIVOTDATA)\(|\[/i;

/** By the index of each other sheet, the places of its cells whose stored results no longer hold. */
export function staleFormulas(workbook: Workbook, replaced: Set<number>): Map<number, Set<string>> {
  const names = workbook.sheets.map(({ name }) => name.toLowerCase());
  const defined = workbook.names.map(({ name, formula }) => ({
    name: name.toLowerCase(),
    formula,
  }));
  const columns = names.map(() => new Set<number>());

  function dependsOnChange(formula: string, home: number, depth = 0): boolean {
    const code = formula.replace(/('[^']*')|"[^"]*"/g, "$1");
    if (REACHES_ANYWHERE.test(code) || depth > 10) return true;
    return [...code.matchAll(REFERENCE)].some(([, inQuotes, bare, from, to = from, , name]) => {
      if (name) {
        const meanings = defined.filter((each) => each.name === name.toLowerCase());
        return meanings.some((each) => dependsOnChange(each.formula, home, depth + 1));
      }
      const given = (inQuotes?.replaceAll("''", "'") ?? bare)?.toLowerCase();
      // It may span sheets, as in Jan:Mar!B2.
      const [first = home, last = first] =
        given?.split(":").map((each) => names.indexOf(each)) ?? [];
      if (first < 0 || last < 0) return true;
      const [left, right] =
        from && to ? [utils.decode_col(from), utils.decode_col(to)] : [0, LAST_COLUMN];
      return columns.some(
        (changed, sheet) =>
          sheet >= first &&
          sheet <= last &&
          (replaced.has(sheet) || [...changed].some((column) => column >= left && column <= right)),
      );
    });
  }

  let waiting = [...names.keys()]
    .filter((sheet) => !replaced.has(sheet))
    .flatMap((sheet) =>
      workbook
        .read(sheet)
        .rows.flatMap((row, r) => row.flatMap(({ f, F }, c) => (f ? { sheet, r, c, f, F } : []))),
    );
  const stale = new Map<number, Set<string>>();
  for (let before = -1; waiting.length !== before; ) {
    before = waiting.length;
    waiting = waiting.filter(({ sheet, r, c, f, F }) => {
      if (!dependsOnChange(f, sheet)) return true;
      const places = stale.get(sheet) ?? new Set();
      stale.set(sheet, places);
      // An array's formula fills a range.
      const { s, e } = utils.decode_range(F ?? utils.encode_cell({ r, c }));
      for (let c = s.c; c <= e.c; c++) {
        columns[sheet]?.add(c);
        for (let r = s.r; r <= e.r; r++) places.add(utils.encode_cell({ r, c }));
      }
      return false;
    });
  }
  return stale;
}
