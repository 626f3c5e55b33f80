// Which of the rows that are labelled as totals are the sum or the average of other rows.
import { type Figures, isWord } from "./figures";
import { textOf, type Value } from "./table";

/** How many sections a total of a higher level may reach over. */
const MAX_SECTIONS = 100;
/** Finding a summary's rows by their names compares it with every row. */
const MAX_COMPARISONS = 2_000_000;
/** Rounded parts need not add up, but they miss by no more than this share. */
const ROUNDING = 0.01;

/** A row that may be a total. `at` is its place among the rows. */
export interface Candidate {
  at: number;
  /** Empty if it has none. */
  label: string;
  /** What the label says besides "total", such as "North". */
  subject: string;
  isAverage: boolean;
}

/** Evidence is weak if it might be chance: the total of one row, or of nothing but zeros. */
export type Evidence = "strong" | "weak";

interface Part {
  sum: number;
  count: number;
}

/** Sums over any run of the rows that were added. */
class Running {
  readonly #sums = [0];
  readonly #counts = [0];

  add(value = NaN): void {
    const counts = !Number.isNaN(value);
    this.#sums.push((this.#sums.at(-1) ?? 0) + (counts ? value : 0));
    this.#counts.push((this.#counts.at(-1) ?? 0) + Number(counts));
  }

  between(start: number, end: number): Part {
    const within = (list: number[]) => (list[end] ?? 0) - (list[start] ?? 0);
    return { sum: within(this.#sums), count: within(this.#counts) };
  }
}

/** `startsSection` tells whether a row follows an empty one, or a heading. */
export function checkArithmetic(
  rows: Value[][],
  columns: Figures[],
  candidates: Candidate[],
  startsSection: (at: number) => boolean,
): Map<Candidate, Evidence> {
  const byPlace = new Map(candidates.map((each) => [each.at, each]));
  // A candidate that proves to be data, such as the film Total Recall, is a part of the totals below it.
  const [data, plain] = [columns.map(() => new Running()), columns.map(() => new Running())];
  for (const [index, { values }] of columns.entries()) {
    for (const [at, value] of values.entries()) plain[index]?.add(byPlace.has(at) ? NaN : value);
  }
  const found = new Map<Candidate, Evidence>();
  const starts = [0];

  function check(candidate: Candidate): Evidence | undefined {
    const { at, label, isAverage } = candidate;
    const over = (sums: Running[], start: number, end: number) =>
      weigh(candidate, columns, (index) => sums[index]?.between(start, end));
    let best: Evidence | undefined;
    for (const start of [...starts.slice(-MAX_SECTIONS).reverse(), 0]) {
      const evidence = over(data, start, at) ?? over(plain, start, at);
      best = evidence ?? best;
      if (evidence !== "strong") continue;
      starts.length = starts.indexOf(start, -MAX_SECTIONS) + 1 || 1;
      return evidence;
    }
    if (!label && at >= rows.length - 2 && columns.some(({ values }) => values[0] !== values[at])) {
      const asAverage = { ...candidate, isAverage: true };
      if (weigh(asAverage, columns, (index) => data[index]?.between(0, at)) === "strong")
        return "strong";
    }
    // A total may also come first, or be sorted among the rest. "Average" there is more likely a rating.
    if (at > 0 && (isAverage || !label)) return best;
    let end = at + 1;
    while (end < rows.length && !byPlace.has(end) && (end === at + 1 || !startsSection(end))) end++;
    const others = [
      over(plain, at, end),
      over(plain, at, rows.length),
      over(plain, 0, rows.length),
    ];
    if (label && candidates.length * rows.length <= MAX_COMPARISONS) {
      const named = rowsNamedBy(candidate, rows).filter((row) => !byPlace.has(row));
      others.push(weigh(candidate, columns, (index) => partOf(columns[index], named)));
    }
    return others.includes("strong") ? "strong" : (best ?? others.find(Boolean));
  }

  for (let at = 0; at < rows.length; at++) {
    if (at > 0 && (byPlace.has(at - 1) || startsSection(at))) starts.push(at);
    const candidate = byPlace.get(at);
    const evidence = candidate && check(candidate);
    if (candidate && evidence) found.set(candidate, evidence);
    for (const [index, { values }] of columns.entries())
      data[index]?.add(evidence ? NaN : values[at]);
  }
  return found;
}

/** The rows that have the label's subject, or else all the other words of its row. */
function rowsNamedBy({ at, label, subject }: Candidate, rows: Value[][]): number[] {
  const own = rows[at] ?? [];
  const keys = [...own.keys()].filter(
    (key) => isWord(own[key]) && textOf(own[key]).trim() !== label,
  );
  if (!subject && keys.length === 0) return [];
  const isNamed = (row: Value[] = []) =>
    keys.length > 0
      ? keys.every((key) => row[key] === own[key])
      : row.some((cell) => textOf(cell) === subject);
  return [...rows.keys()].filter((row) => isNamed(rows[row]));
}

function partOf(figures: Figures | undefined, rows: number[]): Part {
  const values = rows
    .map((row) => figures?.values[row] ?? NaN)
    .filter((value) => !Number.isNaN(value));
  return { sum: values.reduce((sum, value) => sum + value, 0), count: values.length };
}

/** Shares and prices beside a total do not add up, so not every column has to. */
function weigh(
  candidate: Candidate,
  columns: Figures[],
  partAt: (index: number) => Part | undefined,
): Evidence | undefined {
  const { at, label, subject, isAverage } = candidate;
  const [filled, fitting] = [new Set<number>(), new Set<number>()];
  let [mostParts, isTelling, zeros] = [0, false, 0];
  for (const [index, { column, values }] of columns.entries()) {
    const [value = NaN, part] = [values[at], partAt(index)];
    if (Number.isNaN(value) || !part?.count) continue;
    const fits = isTotalOf(value, part, candidate);
    if (fits && value === 0) zeros++;
    else filled.add(column);
    if (!fits || value === 0 || (isRank(values, at) && columns.length > 1)) continue;
    fitting.add(column);
    mostParts = Math.max(mostParts, part.count);
    isTelling ||= part.count > 2 && String(value).replace(/^[-0.]+|0+$|\./g, "").length > 2;
  }
  if (fitting.size === 0) return label && zeros > 0 && filled.size === 0 ? "weak" : undefined;
  const share = fitting.size / filled.size;
  if (mostParts < 2) return share === 1 ? "weak" : undefined;
  // An average is like any other value, so one that fits says less than a sum does.
  const isBare = label !== "" && !subject;
  const isEnough = isAverage ? share > 1 / 2 : isTelling || share >= (isBare ? 1 / 3 : 1 / 2);
  return isEnough ? "strong" : undefined;
}

/** A rank of 3 is no total of the ranks 1 and 2. */
const isRank = (values: Float64Array, at: number): boolean =>
  at === 2 && values.subarray(0, 4).every((value, row) => value === row + 1);

function isTotalOf(value: number, { sum, count }: Part, { label, isAverage }: Candidate): boolean {
  const halfDigit = 10 ** -(String(value).split(".")[1]?.length ?? 0) / 2;
  const noise = Math.abs(value) * 1e-9 + 1e-9;
  // With no label, a whole number that is near the average is no sign of one.
  const isRounded = label !== "" || halfDigit < 0.01;
  if (isAverage) return Math.abs(sum / count - value) <= (isRounded ? halfDigit : 0) + noise;
  const rounding = label ? Math.min(count * halfDigit, Math.abs(value) * ROUNDING) : 0;
  return Math.abs(sum - value) <= rounding + noise;
}
