// Calculates some of a workbook's formulas from the stored values of all its other cells.
import { messageOf } from "../../base/failure";
import { errorIn } from "../cell-values";
import { counted } from "../table";
import type { Cell } from "../workbook";
import { type Book, type Formula, keyOf, type Place, placesIn, sizeOf } from "./book";
import type { Dependents, Input } from "./dependents";
import { type Job, type Result, runEngine } from "./engine";
import { NotCalculable } from "./mends";
import { textCheck } from "./text-check";
import { translate } from "./translate";

/** The engine's stack holds formulas that have this many brackets between them. */
const MAX_DEPTH = 100;
/** About ten seconds' work. */
const MAX_CELLS_READ = 100_000_000;
const MAX_FORMULAS = 250_000;
/** The engine gives its other errors, such as #VALUE! and #NUM!, also for what it lacks. */
const TRUE_ERRORS = /^#(DIV\/0!|N\/A|REF!)$/;

export interface Calculation {
  results: Map<Formula, Result>;
  /** The others, each with the first cause, such as "Plan!B2 uses INDIRECT". */
  failures: Map<Formula, string>;
}

export function storedIn(cell: Cell | undefined): Result | undefined {
  if (!cell || cell.t === "z" || cell.v === undefined)
    return cell?.t === "e" ? { error: errorIn(cell) } : undefined;
  if (cell.t === "e") return { error: errorIn(cell) };
  return cell.v instanceof Date ? cell.v.toISOString() : cell.v;
}

export function agree(one: Result, other: Result): boolean {
  if (typeof one === "object") return typeof other === "object" && one.error === other.error;
  if (typeof one !== "number" || typeof other !== "number") return one === other;
  return Math.abs(one - other) <= 1e-9 * Math.max(1, Math.abs(one));
}

/** `wanted` must include whatever lies between two of its members. `doubts` names those not to try, and why. */
export async function calculate(
  graph: Dependents,
  wanted: Set<Formula>,
  doubts = new Map<Formula, string>(),
): Promise<Calculation> {
  const { book } = graph;
  const failures = new Map<Formula, string>();
  function fail(formula: Formula, why: string): void {
    if (failures.has(formula)) return;
    const cause = `${book.address(formula)} ${why}`;
    const reached = new Set([formula]);
    for (const each of reached) {
      failures.set(each, cause);
      for (const input of graph.inputsIn(each.fills)) {
        if (spoiled.has(input)) continue;
        spoiled.add(input);
        for (const reader of input.readers)
          if (wanted.has(reader) && !failures.has(reader)) reached.add(reader);
      }
    }
  }
  const spoiled = new Set<Input>();
  const failAll = (cause: string) => ({
    results: new Map(),
    failures: new Map([...wanted].map((formula) => [formula, cause])),
  });

  const inputs = [...wanted].flatMap((formula) => graph.inputsOf(formula));
  const work = inputs.reduce((sum, { area }) => sum + sizeOf(book.used(area)), 0);
  if (work > MAX_CELLS_READ || wanted.size > MAX_FORMULAS)
    return failAll(`it is too much work, with ${counted(work, "cell")} to read`);
  if (book.workbook.roundsAsShown) return failAll('the workbook has "precision as displayed"');

  const codes = new Map<Formula, string>();
  for (const formula of wanted) {
    const [doubt, meaning] = [doubts.get(formula), graph.meanings.get(formula)];
    try {
      if (doubt) fail(formula, doubt);
      else if (formula.pivot) fail(formula, "is in a pivot table whose source has changed");
      else if (meaning) codes.set(formula, translate(book, meaning, formula));
    } catch (error) {
      if (!(error instanceof NotCalculable)) throw error;
      fail(formula, error.message);
    }
  }
  const ordered = inOrder(graph, wanted, codes);
  for (const formula of wanted)
    if (!ordered.has(formula)) fail(formula, "is part of a circular reference, or depends on one");

  const formulas = [...ordered]
    .filter(([place]) => !failures.has(place))
    .map(([place, isStop]) => ({ place, isStop, code: codes.get(place) ?? "" }));
  const results = new Map<Formula, Result>();
  if (formulas.length === 0) return { results, failures };
  let values: Result[];
  try {
    const job = {
      sheetCount: book.sheets.length,
      values: valuesIn(book, inputs, wanted),
      formulas,
    };
    values = await runEngine(job);
  } catch (error) {
    return failAll(`the calculator did not load or run (${messageOf(error)})`);
  }
  const fresh = new Map(formulas.map(({ place }, at) => [keyOf(place), values[at]]));
  const check = textCheck(book, (place) => fresh.get(keyOf(place)) ?? storedIn(book.cell(place)));
  for (const [at, { place }] of formulas.entries()) {
    const why = check(graph.meanings.get(place));
    if (why) fail(place, why);
    const result = values[at] ?? "";
    const stored = storedIn(book.cell(place));
    if (
      typeof result === "object" &&
      !TRUE_ERRORS.test(result.error) &&
      !agree(result, stored ?? "")
    )
      fail(place, `gave ${result.error} here`);
    if (!failures.has(place)) results.set(place, result);
  }
  return { results, failures };
}

/** Each after those that it reads, with whether it is a stop. Those in or after a circle are left out. */
function inOrder(graph: Dependents, wanted: Set<Formula>, codes: Map<Formula, string>) {
  const waiting = new Map<Input | Formula, number>();
  const depths = new Map<Input | Formula, number>();
  const add = (key: Input | Formula, step: number) =>
    waiting.set(key, (waiting.get(key) ?? 0) + step).get(key);
  const deepen = (key: Input | Formula, depth = 0) =>
    depths.set(key, Math.max(depths.get(key) ?? 0, depth));
  for (const formula of wanted)
    for (const input of graph.inputsIn(formula.fills))
      if (add(input, 1) === 1) for (const reader of input.readers) add(reader, 1);

  const ordered = new Map(
    [...wanted].filter((each) => !waiting.has(each)).map((each) => [each, false]),
  );
  for (const formula of ordered.keys()) {
    const depth = (depths.get(formula) ?? 0) + (codes.get(formula) ?? "").split("(").length;
    ordered.set(formula, depth > MAX_DEPTH);
    for (const input of graph.inputsIn(formula.fills)) {
      deepen(input, depth > MAX_DEPTH ? 0 : depth);
      if (add(input, -1) !== 0) continue;
      for (const reader of input.readers) {
        deepen(reader, depths.get(input));
        if (add(reader, -1) === 0 && wanted.has(reader)) ordered.set(reader, false);
      }
    }
  }
  return ordered;
}

function* valuesIn(book: Book, inputs: Input[], wanted: Set<Formula>): Job["values"] {
  const seen = new Set([...wanted].map(keyOf));
  for (const { area } of new Set(inputs)) {
    for (const place of placesIn(book.used(area))) {
      const value = storedIn(book.cell(place));
      if (value === undefined || seen.has(keyOf(place))) continue;
      seen.add(keyOf(place));
      yield [place, value] satisfies [Place, Result];
    }
  }
}
