// A total is known by two things together: a label or the lack of one, and its arithmetic or formula.
import { type Candidate, checkArithmetic, NONE, STRONG, SURE } from "./arithmetic";
import { figuresOf, isFigure, isNameless, isWord } from "./figures";
import type { Sheet } from "./grid";
import type { ReadOptions } from "./options";
import { counted, isBlank, type Note, quoted, textOf, type Value } from "./table";
import { AVERAGE, namesTotal, STATISTIC, TOTAL_OR_AVERAGE } from "./total-words";

const KEEP = { label: "Keep totals", options: { totals: "keep" } } as const;
const MAX_NAMED = 6;
const MAX_LABEL_LENGTH = 80;
const SAMPLE_ROWS = 20;
/** A column that says "total" in more of its rows tells what was measured. */
const MOST_TOTALS = 0.75;
/** Among more rows, even a sum of many digits is met by chance. */
const MAX_ROWS_FOR_CHANCE = 200;

const SUMS_UP =
  /^[^A-Z]*(?:ROUND\(|IFERROR\()?(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|STDEV[.A-Z]*)\(/i;
/** As in MAX(A$2:A2)+1, which numbers rows. */
const COUNTS_ON = /[+-]\s*\d+$/;
const RANGE = /(?<![!\w$])\$?([A-Z]{1,3})\$?\d+[:,;]\$?\1\$?\d+|SUBTOTAL\(\d+,[\w.]*\[/i;

/** Gives `body`, which has indexes of the grid, without its total, subtotal and average rows. */
export function withoutTotals(
  sheet: Sheet,
  body: number[],
  options: ReadOptions,
  notes: Note[],
): number[] {
  if (options.totals === "keep" || body.length < 2) return body;
  const rows = body.map((index) => sheet.grid[index] ?? []);
  const worked = rowsWithFormulas(sheet, body);
  const candidates = findCandidates(rows, worked);
  const startsSection = (at: number) =>
    body[at - 1] !== (body[at] ?? 0) - 1 || !rows[at - 1]?.some(isFigure);
  const evidence =
    candidates.length > 0
      ? checkArithmetic(rows, figuresOf(rows, options.decimal), candidates, startsSection)
      : new Map<Candidate, number>();
  const totals = decide(candidates, evidence, worked, rows.length);
  const left = new Set(totals.map(({ at }) => at));

  const named = (some: Pick<Candidate, "at" | "label">[]) => {
    const shown = some
      .slice(0, MAX_NAMED)
      .map(({ at, label }) => `${sheet.placeOf(body[at] ?? 0)}${label && ` (${quoted(label)})`}`);
    const more = some.length - shown.length;
    return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
  };
  const doubt = (some: Pick<Candidate, "at" | "label">[], reason: string) => {
    const kept = some.filter(({ at }) => !left.has(at));
    if (kept.length === 0) return;
    const skipRows = kept.map(({ at }) => (body[at] ?? 0) + 1);
    notes.push({
      text: `Kept ${named(kept)}, ${reason}. If it is a total, sums count it twice.`,
      choices: kept.length > MAX_NAMED ? [] : [{ label: "Leave it out", options: { skipRows } }],
    });
  };
  if (totals.length > 0) {
    const text = `Left out ${counted(totals.length, "row")} of totals or averages: ${named(totals)}.`;
    notes.push({ text, choices: [KEEP] });
  }
  const isLast = (at: number) => at === rows.length - 1;
  doubt(
    candidates.filter(
      ({ at, label, subject, isAverage }) =>
        label && ((!subject && !isAverage) || (isLast(at) && !/\s.*\s/.test(subject))),
    ),
    "which the other rows do not add up to",
  );
  doubt(
    [...worked.keys()].map((at) => ({ at, label: textOf(rows[at]?.find(isWord)) })),
    "whose formula sums up its column",
  );
  return left.size > 0 ? body.filter((_, at) => !left.has(at)) : body;
}

/** The rows with a formula that sums up its own column, each with the first such column. */
function rowsWithFormulas({ grid, formulaAt }: Sheet, body: number[]): Map<number, number> {
  const found = new Map<number, number>();
  if (!formulaAt) return found;
  for (const [at, index] of body.entries()) {
    const column = grid[index]?.findIndex((_, column) =>
      summarises(formulaAt(index, column), column),
    );
    if (column !== undefined && column >= 0) found.set(at, column);
  }
  // In most rows, it is how the column is made, as a moving average is.
  return found.size > 2 && found.size > body.length * MOST_TOTALS ? new Map() : found;
}

function summarises(formula: string | undefined, column: number): boolean {
  const range =
    formula && SUMS_UP.test(formula) && !COUNTS_ON.test(formula) ? RANGE.exec(formula) : null;
  if (!range) return false;
  const letters = [...(range[1]?.toUpperCase() ?? "")];
  const number = letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return number === 0 || number === column + 1;
}

function findCandidates(rows: Value[][], worked: Map<number, number>): Candidate[] {
  const saysTotal = (cell: Value | undefined) =>
    typeof cell === "string" && cell.length <= MAX_LABEL_LENGTH && namesTotal(cell);
  const sample = rows.slice(0, SAMPLE_ROWS);
  const shareOf = (column: number, test: (cell: Value | undefined) => boolean) =>
    sample.filter((row) => test(row[column])).length / sample.length;
  const columns = [...Array(Math.max(...sample.map((row) => row.length))).keys()];
  const labelled = columns.filter((column) => shareOf(column, saysTotal) <= MOST_TOTALS);
  // What a total lacks: a name that rows have, or where there are only figures, the first.
  const first =
    columns.find((column) => shareOf(column, isWord) > 0) ??
    columns.find((column) => shareOf(column, isBlank) < 1) ??
    0;
  const naming = [first, ...columns.filter((column) => shareOf(column, isWord) > 1 / 2)];
  function lacksName(row: Value[], at: number): boolean {
    if (worked.get(at) !== first && !naming.some((column) => isNameless(row[column]))) return false;
    // It may still name its group, or count its rows, as in "3 items".
    const isOwn = (cell: Value, column: number) =>
      cell !== rows[at - 1]?.[column] && isWord(cell) && !/^\d+ \p{L}+$/u.test(textOf(cell));
    return !row.some(isOwn);
  }

  const candidates: Candidate[] = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] ?? [];
    let column = labelled.find((column) => saysTotal(row[column]));
    if (worked.has(at)) column ??= columns.find((column) => STATISTIC.test(textOf(row[column])));
    if (column !== undefined) {
      const label = textOf(row[column]).trim();
      const subject = label
        .replace(TOTAL_OR_AVERAGE, "")
        .replace(/\b(grand|sub|g[ée](n[ée])?ral)\b/i, "")
        .replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, "");
      const isAverage = AVERAGE.test(label);
      // After a name of its own, "Average" is a rating.
      const isOwn = (cell: Value, left: number) => isWord(cell) && cell !== rows[at - 1]?.[left];
      const isRating = isAverage && !worked.has(at) && row.slice(0, column).some(isOwn);
      if (!isRating) candidates.push({ at, label, subject, isAverage });
    } else if (lacksName(row, at)) {
      candidates.push({ at, label: "", subject: "", isAverage: false });
    }
  }
  return candidates;
}

/** Rows with one label are of one kind: a firm named Total is not dropped where it adds up by chance. */
function decide(
  candidates: Candidate[],
  evidence: Map<Candidate, number>,
  worked: Map<number, number>,
  rowCount: number,
): Candidate[] {
  const weightOf = (each?: Candidate) =>
    each && worked.has(each.at) ? SURE : ((each && evidence.get(each)) ?? NONE);
  const isEnd = ({ at }: Candidate) => at === rowCount - 1;
  // Weak evidence is enough in a table that has other totals.
  const hasTotals = candidates.some(
    (each) => weightOf(each) >= STRONG || (isEnd(each) && each.label && weightOf(each) > NONE),
  );
  const shown = candidates.map((each, index) => {
    if (weightOf(each) >= STRONG) return true;
    const above = candidates[index - 1];
    const mayBeRating =
      each.isAverage && !each.subject && !(above?.at === each.at - 1 && !above.isAverage);
    return weightOf(each) > NONE && hasTotals && !mayBeRating;
  });
  const tally = new Map<string, number>();
  for (const [index, { label }] of candidates.entries()) {
    tally.set(label, (tally.get(label) ?? 0) + (shown[index] ? 1 : -1));
  }
  return candidates.filter((each, index) => {
    const lead = tally.get(each.label) ?? 0;
    // Rows that merely lack a name may well outnumber the subtotals.
    if (!each.label && weightOf(each) === SURE && rowCount < MAX_ROWS_FOR_CHANCE) return true;
    if (worked.has(each.at) || (isEnd(each) && !each.isAverage && weightOf(each) >= STRONG))
      return true;
    return shown[index] ? lead >= 0 : lead > 1 && each.label !== "" && !each.isAverage;
  });
}
