// Which of the rows that are labelled as totals are the sum or the average of other rows.
import { type Figures, isWord } from "./figures";
import { textOf, type Value } from "./table";

/** How many sections a total of a higher level may reach over. */
const MAX_SECTIONS = { labelled: 100, blank: 10 };
/** Finding a summary's rows by their names compares it with every row. */
const MAX_COMPARISONS = 2_000_000;
/** Rounded parts need not add up, but they miss by no more than this share. */
const ROUNDING = 0.01;
/** Smaller whole numbers often add up by chance. */
const SMALL = 10;

/** A row that may be a total. `at` is its place among the rows. */
export interface Candidate {
  at: number;
  /** Empty if it has none. */
  label: string;
  /** What the label says besides "total", such as "North". */
  subject: string;
  isAverage: boolean;
}

/** What is weak might be chance. What is sure has too many digits and parts for that. */
export const [NONE, WEAK, STRONG, SURE] = [0, 1, 2, 3];

interface Part {
  sum: number;
  count: number;
}

/** The part of a column that a total may be of, by the column's index. */
type Span = (index: number) => Part;

/** Sums over any run of the rows that were added. */
class Running {
  readonly #sums: Float64Array[];
  readonly #counts: Uint32Array[];

  constructor(private readonly columns: Figures[]) {
    this.#sums = columns.map(({ values }) => new Float64Array(values.length + 1));
    this.#counts = columns.map(({ values }) => new Uint32Array(values.length + 1));
  }

  /** Rows are given in order. */
  add(at: number, counts: boolean): void {
    for (const [index, { values }] of this.columns.entries()) {
      const [sums = [], numbers = [], value = NaN] = [
        this.#sums[index],
        this.#counts[index],
        values[at],
      ];
      const isFigure = counts && !Number.isNaN(value);
      sums[at + 1] = (sums[at] ?? 0) + (isFigure ? value : 0);
      numbers[at + 1] = (numbers[at] ?? 0) + Number(isFigure);
    }
  }

  between(start: number, end: number): Span {
    const within = (list?: ArrayLike<number>) => (list?.[end] ?? 0) - (list?.[start] ?? 0);
    return (index) => ({ sum: within(this.#sums[index]), count: within(this.#counts[index]) });
  }
}

/** Gives the evidence for each. `startsSection` tells whether a row follows an empty one, or a heading. */
export function checkArithmetic(
  rows: Value[][],
  columns: Figures[],
  candidates: Candidate[],
  startsSection: (at: number) => boolean,
): Map<Candidate, number> {
  const byPlace = new Map(candidates.map((each) => [each.at, each]));
  // A candidate that proves to be data, such as the film Total Recall, is a part of the totals below it.
  const [data, plain] = [new Running(columns), new Running(columns)];
  for (const at of rows.keys()) plain.add(at, !byPlace.has(at));
  const lastPlain = rows.findLastIndex((_, at) => !byPlace.has(at));
  const starts = [0];
  const found = new Map<Candidate, number>();

  /** The likeliest come first. With each, the start of the sections that it closes. */
  function* spansOf(candidate: Candidate): Generator<[Span, start?: number]> {
    const { at, label, isAverage } = candidate;
    const [nearest = 0, ...earlier] = starts
      .slice(-MAX_SECTIONS[label ? "labelled" : "blank"])
      .reverse();
    yield [data.between(nearest, at), nearest];
    const mayLead = at === 0 || (label !== "" && !isAverage);
    if (mayLead) {
      let end = at + 1;
      while (end < rows.length && !byPlace.has(end) && (end === at + 1 || !startsSection(end)))
        end++;
      yield [plain.between(at, end)];
    }
    for (const start of [...earlier, 0]) yield [data.between(start, at), start];
    for (const start of [...earlier, 0]) yield [plain.between(start, at), start];
    if (!mayLead) return;
    yield [plain.between(at, rows.length)];
    yield [plain.between(0, rows.length)];
    // A subtotal, less a discount.
    const [before, since] = [data.between(0, nearest), data.between(nearest, at)];
    const subtotal = byPlace.get(nearest - 1);
    if (subtotal && found.get(subtotal)) {
      yield [(index) => ({ ...before(index), sum: before(index).sum - since(index).sum })];
    }
    if (candidates.length * rows.length > MAX_COMPARISONS) return;
    const named = rowsNamedBy(candidate, rows).filter((row) => !byPlace.has(row));
    yield [(index) => partOf(columns[index], named)];
  }

  function check(candidate: Candidate): number {
    const { at, label } = candidate;
    const isInside = at > 0 && at < lastPlain;
    const weigh = scalesFor(candidate, columns, isInside);
    let best = NONE;
    for (const [span, start] of spansOf(candidate)) {
      best = Math.max(best, weigh(span));
      if (best < STRONG) continue;
      if (start !== undefined) starts.length = starts.lastIndexOf(start) + 1;
      return best;
    }
    const mayBeAverage =
      !label && at > lastPlain && columns.some(({ values }) => values[0] !== values[at]);
    if (!mayBeAverage) return best;
    const asAverage = scalesFor(
      { ...candidate, isAverage: true },
      columns,
      false,
    )(data.between(0, at));
    return asAverage >= STRONG ? asAverage : best;
  }

  for (const at of rows.keys()) {
    if (at > 0 && (byPlace.has(at - 1) || startsSection(at))) starts.push(at);
    const candidate = byPlace.get(at);
    const evidence = candidate ? check(candidate) : NONE;
    if (candidate) found.set(candidate, evidence);
    data.add(at, evidence === NONE);
  }
  return found;
}

/** The rows that have all the other words of its row, or else the label's subject. */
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

/** Gives a way to weigh a row against spans. Shares and prices beside a total do not add up, so not every column has to. */
function scalesFor(candidate: Candidate, columns: Figures[], isInside: boolean) {
  const { at, label, subject, isAverage } = candidate;
  const cells = columns.flatMap(({ column, values }, index) => {
    const value = values[at] ?? NaN;
    // A rank of 3 is no total of the ranks 1 and 2.
    const isRank =
      at === 2 &&
      columns.length > 1 &&
      values.subarray(0, 4).every((rank, row) => rank === row + 1);
    return Number.isNaN(value) || isRank
      ? []
      : { column, index, value, fits: fitterOf(value, candidate) };
  });
  const countOf = (some: typeof cells) => new Set(some.map(({ column }) => column)).size;
  const isBare = label !== "" && !subject;

  return (span: Span): number => {
    if (!cells.some(({ index, fits }) => fits(span(index)))) return NONE;
    const compared = cells.filter(
      ({ index, value, fits }) => span(index).count > 0 && !(value === 0 && fits(span(index))),
    );
    if (compared.length === 0) return label ? WEAK : NONE;
    const fitting = compared.filter(({ index, fits }) => fits(span(index)));
    const share = countOf(fitting) / countOf(compared);
    if (fitting.every(({ index }) => span(index).count < 2)) return share === 1 ? WEAK : NONE;
    const isTelling = fitting.some(
      ({ index, value }) =>
        span(index).count > 2 && String(value).replace(/^[-0.]+|0+$|\./g, "").length > 2,
    );
    // An average is like any other value, so one that fits says less than a sum does.
    if (isAverage) return share <= 1 / 2 ? NONE : isInside && !isTelling ? WEAK : STRONG;
    if (isTelling) return SURE;
    const isSmall = fitting.every(
      ({ value }) => Number.isInteger(value) && Math.abs(value) < SMALL,
    );
    if (share < 1 / 2 && (!isBare || isSmall)) return NONE;
    return isInside && isSmall && !isBare ? WEAK : STRONG;
  };
}

/** A row with no label gets no allowance for rounding, beyond an average's cents. */
function fitterOf(value: number, { label, isAverage }: Candidate): (part: Part) => boolean {
  const halfDigit = Number.isInteger(value)
    ? 0.5
    : 10 ** -(String(value).split(".")[1]?.length ?? 0) / 2;
  const noise = Math.abs(value) * 1e-9 + 1e-9;
  if (isAverage) {
    const rounding = label || halfDigit < 0.01 ? halfDigit : 0;
    return ({ sum, count }) => Math.abs(sum / count - value) <= rounding + noise;
  }
  const most = label ? Math.abs(value) * ROUNDING : 0;
  return ({ sum, count }) =>
    count > 0 && Math.abs(sum - value) <= Math.min(count * halfDigit, most) + noise;
}
