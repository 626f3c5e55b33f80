import { markAfterFigures, mayBeDays, NAMES_A_DATE, whyCodes } from "./codes";
import { FIRST_SHORT_YEAR } from "./dates";
import { isCode, isInexact } from "./numbers";
import type { ColumnType, DecimalMark, ReadOptions } from "./options";
import { asBooleans, asDates, asNumbers, firstDifference, type Reading } from "./readings";
import {
  badTable,
  type Cells,
  type Choice,
  type Column,
  listed,
  type Note,
  quoted,
  textOf,
  type Value,
} from "./table";

const DECIMAL_POINT: Choice = { label: "Decimal point", options: { decimal: "." } };
const DECIMAL_COMMA: Choice = { label: "Decimal comma", options: { decimal: "," } };
const DAY_FIRST: Choice = { label: "Day first", options: { dateOrder: "dmy" } };
const MONTH_FIRST: Choice = { label: "Month first", options: { dateOrder: "mdy" } };
const YEAR_FIRST: Choice = { label: "Year first", options: { dateOrder: "ymd" } };

const SAMPLE_CELLS = 20;
/** How Excel saves a number of 12 digits or more in a CSV. */
const ROUNDED_ID = /^\d[.,]\d{1,5}E\+1[1-9]$/;

/** One column, while its type is being decided. */
interface Draft {
  name: string;
  cells: Value[];
  /** The type that the options give it. */
  asked?: ColumnType;
  options: ReadOptions;
  /** The decimal mark of the table's other columns. */
  usualMark(): DecimalMark | "mixed" | undefined;
  source: Cells;
  note(text: string, ...choices: Choice[]): void;
  /** For what the cells leave in no doubt. */
  mention(text: string): void;
  /** The currency that a cell's format shows. */
  unitAt(row: number): string | undefined;
}

/** A type fits if all cells were read as it. It is open if they can be read in two ways. */
type Attempt = Reading & { open?: Note; texts?: Value[] };

/** Gives each wanted column the one type that all of its cells have. */
export function typeColumns(source: Cells, options: ReadOptions, notes: Note[]): Column[] {
  const { names, rows } = source;
  const indexes = new Map(names.map((name, index) => [name, index]));
  const types = new Map(Object.entries(options.types ?? {}));
  const unknown = [...(options.columns ?? []), ...types.keys()].find((name) => !indexes.has(name));
  if (unknown !== undefined) {
    throw badTable(`There is no column ${quoted(unknown)}. There are ${listed(names, 50)}.`);
  }
  const cellsAt = (index = 0) => rows.map((row) => row[index] ?? null);
  let marks: Set<DecimalMark | undefined> | undefined;
  function usualMark() {
    marks ??= new Set(names.map((_, index) => markShownBy(cellsAt(index))));
    marks.delete(undefined);
    return marks.size > 1 ? "mixed" : [...marks][0];
  }

  return [...new Set(options.columns ?? names)].map((name): Column => {
    const cells = cellsAt(indexes.get(name));
    if (options.raw) return { name, type: "text", values: cells.map(textOf) };
    const note = (text: string, ...choices: Choice[]) =>
      notes.push({ text: `${quoted(name)}: ${text}`, choices });
    const mention = (text: string) =>
      notes.push({ text: `${quoted(name)}: ${text}`, isMinor: true });
    const unitAt = (row: number) => source.unitAt?.(row, indexes.get(name) ?? 0);
    const draft = { name, cells, options, usualMark, source, note, mention, unitAt };
    return { name, ...typeColumn({ ...draft, asked: types.get(name) }) };
  });
}

const READERS = { number: tryNumbers, date: tryDates, boolean: tryBooleans };

function typeColumn(draft: Draft): Omit<Column, "name"> {
  const { name, cells, asked, source, note } = draft;
  const asText = () => ({
    type: "text" as const,
    values: cells.map((cell) => textOf(cell) || null),
  });
  const cellAt = (row: number) => `${quoted(cells[row])} in ${source.placeOf(row)}`;
  if (asked === "text") return asText();
  if (source.typing === "json" && cells.some((cell) => typeof cell === "object" && cell !== null)) {
    if (!asked) return { type: "json", values: cells };
    throw badTable(`${quoted(name)} holds lists or objects, so it cannot be of type ${asked}.`);
  }

  if (source.typing === "exact" && !asked) {
    const [type, ...others] = new Set(cells.filter((cell) => cell !== null).map(exactType));
    return type && others.length === 0 ? { type, values: cells } : asText();
  }

  for (const type of asked ? [asked] : (["number", "date", "boolean"] as const)) {
    const { values, misfit, count, missing, open, texts } = READERS[type](draft);
    if (asked && (open || misfit !== undefined)) {
      const problem = open?.text ?? `${cellAt(misfit ?? 0)} is not a ${type}.`;
      throw badTable(`${quoted(name)}: ${problem}`, ...(open?.choices ?? []));
    }
    if (count === 0 && !asked && !isOddOneOut(draft, type, misfit)) continue;
    if (open) {
      note(`kept as text. ${open.text}`, ...(open.choices ?? []));
      if (texts) return { type: "text", values: texts };
    } else if (misfit === undefined) {
      if (missing.size > 0) note(`${listed([...missing], 4)} read as empty.`, retype(name, "text"));
      return { type, values };
    } else if (!isCode(textOf(cells[misfit]).trim())) {
      note(
        `kept as text, because ${cellAt(misfit)} ${isInexact(textOf(cells[misfit]).trim()) ? "has more digits than a number holds" : `is not a ${type} like other cells`}.`,
      );
    }
    return asText();
  }
  const mark = markAfterFigures(cells);
  if (mark) note(`kept as text, because its figures end in ${mark}.`);
  return asText();
}

function exactType(cell: Value): ColumnType {
  if (typeof cell === "string")
    return /^\d{4}-\d\d-\d\d(T[\d:.]+Z?)?$/.test(cell) ? "date" : "text";
  return typeof cell === "number" ? "number" : "boolean";
}

/** Whether the cells just below a first cell that does not fit are of the type. */
function isOddOneOut(draft: Draft, type: keyof typeof READERS, misfit?: number): boolean {
  if (misfit === undefined) return false;
  const cells = draft.cells.slice(misfit + 1, misfit + 1 + SAMPLE_CELLS);
  const below = READERS[type]({ ...draft, cells, note() {}, mention() {} });
  return fits(below) && below.count > 1;
}

const retype = (name: string, type: ColumnType): Choice => ({
  label: `As ${type}`,
  options: { types: { [name]: type } },
});

const fits = ({ misfit }: Reading): boolean => misfit === undefined;
const further = <R extends Reading>(one: R, other: R): R =>
  other.values.length > one.values.length ? other : one;

/** The decimal mark, if the cells are numbers with one and not with the other. */
function markShownBy(cells: Value[]): DecimalMark | undefined {
  const marks = ([".", ","] as const).filter((mark) => fits(asNumbers(cells, mark, true)));
  return marks.length === 1 ? marks[0] : undefined;
}

function tryNumbers(draft: Draft): Attempt {
  const { name, cells, asked, source, note } = draft;
  const reading = withDecimalMark(draft);
  if (!fits(reading) || reading.open || reading.count === 0) return reading;
  const isStoredAsText = source.typing && !cells.some((cell) => typeof cell === "number");
  const reason = asked
    ? undefined
    : isStoredAsText && source.typing === "json"
      ? "The file stores these numbers as text."
      : whyCodes(name, cells, reading.values, Boolean(isStoredAsText));
  if (reason) return { ...reading, open: { text: reason, choices: [retype(name, "number")] } };
  if (isStoredAsText && !asked) note("its text was read as numbers.", retype(name, "text"));
  if (!asked && mayBeDays(name, reading.values)) {
    note("these numbers may be dates that lost their format.", retype(name, "date"));
  }
  // Telephone numbers look like this too.
  const spaced = cells.slice(0, SAMPLE_CELLS).find((cell) => /^\d+(\s\d+)+$/.test(textOf(cell)));
  if (spaced && !asked) note(`${quoted(spaced)} was read as one number.`, retype(name, "text"));
  const rounded = cells.slice(0, SAMPLE_CELLS).find((cell) => ROUNDED_ID.test(textOf(cell)));
  if (rounded && !asked)
    note(
      `${quoted(rounded)} may be an id whose last digits a spreadsheet dropped.`,
      retype(name, "text"),
    );
  return withUnits(draft, reading);
}

function withUnits(draft: Draft, reading: Attempt & { units: Set<string> }): Attempt {
  const { name, cells, asked, source, note, mention, unitAt } = draft;
  const shownAt = (row: number) => (typeof cells[row] === "number" && unitAt(row)) || "";
  const all = new Set(reading.units);
  if (source.unitAt) for (const row of cells.keys()) if (shownAt(row)) all.add(shownAt(row));
  const units = [...all].filter(Boolean);
  const isBareToo = all.has("") && units[0] === "%";
  if ((units.length > 1 || isBareToo) && !asked) {
    const text = `It mixes the units ${listed([...all])}.`;
    const texts = cells.map((cell, row) => shownAt(row) + textOf(cell) || null);
    return { ...reading, texts, open: { text, choices: [retype(name, "number")] } };
  }
  if (units.includes("%")) note("percentages became fractions, so 12% is 0.12.");
  else if (units.length > 0) mention(`the unit ${listed(units)} was removed.`);
  return reading;
}

function withDecimalMark(draft: Draft): Attempt & { units: Set<string> } {
  const { cells, asked, options, source, usualMark, note, mention } = draft;
  if (options.decimal) return asNumbers(cells, options.decimal, !asked);
  const point = asNumbers(cells, ".", !asked);
  if (fits(point) && !cells.some((cell) => typeof cell === "string" && /[.,]/.test(cell)))
    return point;
  const comma = asNumbers(cells, ",", !asked);
  if (fits(comma) && !fits(point)) mention("the decimal mark is a comma.");
  const row = fits(point) && fits(comma) ? firstDifference(point, comma) : -1;
  if (row < 0) return further(point, comma);

  const cell = quoted(cells[row]);
  const usual = usualMark();
  // Programs write 1.234 everywhere, but where commas are decimal marks they write semicolons too.
  const hasComma = cells.some((cell) => textOf(cell).includes(","));
  // One that pads 1.2 to 1.200 would pad 950 too.
  const isGrouped = [/\.\d\d0$/, /^-?[1-9]\d*$/].every((form) =>
    cells.some((cell) => typeof cell === "string" && form.test(cell)),
  );
  const isPlain = usual !== "," && source.delimiter !== ";" && !hasComma && !isGrouped;
  const mark = isPlain ? "." : usual;
  if (mark !== "." && mark !== ",") {
    const text = `${cell} may be ${point.values[row]} or ${comma.values[row]}.`;
    return { ...point, open: { text, choices: [DECIMAL_POINT, DECIMAL_COMMA] } };
  }
  const [reading, other] = mark === "." ? [point, DECIMAL_COMMA] : [comma, DECIMAL_POINT];
  const reason = usual === mark ? ", going by the other columns" : "";
  note(`${cell} was read as ${reading.values[row]}${reason}.`, other);
  return reading;
}

function tryDates(draft: Draft): Attempt {
  const { name, cells, asked, options } = draft;
  const silent = { ...draft, note() {}, mention() {} };
  const mayBeCodes = !asked && !options.dateOrder && !NAMES_A_DATE.test(name);
  if (mayBeCodes && cells.every((cell) => /^(\d\d-\d\d-\d\d)?$/.test(textOf(cell).trim()))) {
    const text = `${quoted(cells.find(Boolean))} may be a code, or a date in any order.`;
    const reading = withDateOrder(silent);
    if (!fits(reading)) return { ...reading, count: 0, misfit: undefined };
    return { ...reading, open: { text, choices: [DAY_FIRST, MONTH_FIRST, YEAR_FIRST] } };
  }
  const reading = withDateOrder(draft);
  if (!fits(reading) || reading.open) return reading;
  if (reading.hints.has("short year")) {
    const mayLead =
      !draft.options.dateOrder &&
      reading.hints.has("ordered") &&
      fits(asDates(draft.cells, "ymd", false));
    draft.note(
      `years of two digits were read as ${FIRST_SHORT_YEAR} to ${FIRST_SHORT_YEAR + 99}${mayLead ? ", and taken to come last" : ""}.`,
      ...(mayLead ? [YEAR_FIRST] : []),
    );
  }
  // Many programs write midnight after every date.
  const isDay = (value: Value) => /^(.{10}(T00:00:00(\.0+)?)?)?$/.test(textOf(value));
  if (!reading.values.some((value) => textOf(value).length > 10)) return reading;
  if (!reading.values.every(isDay)) return reading;
  return { ...reading, values: reading.values.map((value) => textOf(value).slice(0, 10) || null) };
}

function withDateOrder({
  cells,
  asked,
  options,
  note,
  mention,
}: Draft): Attempt & ReturnType<typeof asDates> {
  if (options.dateOrder) return asDates(cells, options.dateOrder, Boolean(asked));
  const dayFirst = asDates(cells, "dmy", Boolean(asked));
  if (fits(dayFirst) && !dayFirst.hints.has("ordered")) return dayFirst;
  const monthFirst = asDates(cells, "mdy", Boolean(asked));
  if (fits(dayFirst) !== fits(monthFirst)) {
    mention(`dates have the ${fits(dayFirst) ? "day" : "month"} first.`);
  }
  const row = fits(dayFirst) && fits(monthFirst) ? firstDifference(dayFirst, monthFirst) : -1;
  if (row < 0) return further(dayFirst, monthFirst);
  const cell = quoted(cells[row]);
  if (!dayFirst.hints.has("not dotted")) {
    note(`${cell} was read with the day first, as is usual with dots.`, MONTH_FIRST);
    return dayFirst;
  }
  const text = `It is ambiguous: ${cell} may have the day or the month first, and no day is above 12.`;
  return { ...dayFirst, open: { text, choices: [DAY_FIRST, MONTH_FIRST] } };
}

function tryBooleans({ cells, asked }: Draft): Attempt {
  return asBooleans(cells, Boolean(asked));
}
