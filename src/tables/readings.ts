import { type DateHint, parseBareDate, parseDate } from "./dates";
import { isCode, parseNumber } from "./numbers";
import type { DateOrder, DecimalMark } from "./options";
import { textOf, type Value } from "./table";

/** What people and programs write for "no value". It counts only among numbers, dates or booleans. */
const MISSING =
  /^(?:[-–—?.]|--|n\/?a|n\.a\.|null|none|nan|nat|\\N|#(?:n\/[abd]|nv|[¡¿]?\p{L}+(?:\/0)?[!?]))$/iu;
export const isMissing = (text: string): boolean => MISSING.test(text);

const MAX_REMEMBERED = 50_000;

/** A column's cells, read as one type. */
export interface Reading {
  values: Value[];
  /** The first cell that does not fit. Reading ends there. */
  misfit?: number;
  /** How many cells were read. */
  count: number;
  /** The words that were read as empty. */
  missing: Set<string>;
}

export function asNumbers(cells: Value[], decimal: DecimalMark, keepCodes: boolean) {
  const units = new Set<string>();
  const reading = read(cells, "number", (text) =>
    keepCodes && isCode(text) ? undefined : parseNumber(text, decimal, units),
  );
  return { ...reading, units };
}

export function asDates(cells: Value[], order: DateOrder, isAsked: boolean) {
  const hints = new Set<DateHint>();
  // Dates repeat, and are slow to take apart.
  const known = new Map<string, string | undefined>();
  const reading = read(cells, "date", (text) => {
    const remembered = known.get(text);
    if (remembered) return remembered;
    const date = parseDate(text, order, hints) ?? (isAsked ? parseBareDate(text) : undefined);
    if (known.size < MAX_REMEMBERED) known.set(text, date);
    return date;
  });
  return { ...reading, hints };
}

export function asBooleans(cells: Value[], isAsked: boolean): Reading {
  const [yes, no] = isAsked ? [/^(true|yes|y|1)$/i, /^(false|no|n|0)$/i] : [/^true$/i, /^false$/i];
  return read(cells, "boolean", (text) => yes.test(text) || (no.test(text) ? false : undefined));
}

/** The first cell that two readings of a column disagree on, or -1. */
export const firstDifference = (one: Reading, other: Reading): number =>
  one.values.findIndex((value, index) => value !== other.values[index]);

function read(cells: Value[], type: string, parse: (text: string) => Value | undefined): Reading {
  const reading: Reading = { values: [], count: 0, missing: new Set() };
  for (const cell of cells) {
    const text = textOf(cell).trim();
    let value = typeof cell === type ? cell : text === "" ? null : parse(text);
    if (value === undefined) {
      if (!isMissing(text)) return { ...reading, misfit: reading.values.length };
      reading.missing.add(text);
      value = null;
    }
    if (value !== null) reading.count++;
    reading.values.push(value);
  }
  return reading;
}
