import { halfWidth } from "./numbers";
import type { DateOrder } from "./options";

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const OTHER_LANGUAGES = ["de", "fr", "es", "it", "pt", "nl"];
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const MAX_LENGTH = 64;
/** A year of two digits is one of the hundred from here. */
export const FIRST_SHORT_YEAR = 1950;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)([.,]\d+)?)?(?: ?([ap])\.?m\.?)?(?: ?(Z|UTC|GMT|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?))?$/i;
const YEAR_FIRST = /^(\d{4})([-/]|\. ?)(\d\d?)\2(\d\d?)\.?$|^(\d{4})年(\d\d?)月(\d\d?)日$/;
const DIGITS = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}(?=\.?$)|\d\d$)/;
const DAY_THEN_NAME =
  /^(\d\d?)(?:st|nd|rd|th|er|\.)?[-/ ]?(?:of |de )?(\p{L}{3,})\.?,?[-/ ]?(?:de )?(\d{4}|\d\d)$/iu;
const NAME_THEN_DAY = /^([a-z]{3,})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/i;

type Parts = [year?: string, month?: string | number, day?: string];

/** What a column's spelling made the reader assume. */
export type DateHint = "short year" | "ordered" | "not dotted";

/**
 * Gives ISO text. A time stays as it was written, with or without a zone: date libraries read it
 * in the machine's own zone, which lacks an hour each spring.
 */
export function parseDate(
  given: string,
  order: DateOrder,
  hints: Set<DateHint>,
): string | undefined {
  if (given.length > MAX_LENGTH) return;
  const text = halfWidth(given).replace(/\s+/g, " ").replace(WEEKDAY, "");
  const time = TIME.exec(text);
  const [year, month, day] = splitDate(text.slice(0, time?.index), order, hints);
  if (!year) return;
  if (year.length <= 2) hints.add("short year");
  const fullYear =
    year.length > 2 ? +year : FIRST_SHORT_YEAR + ((+year + 100 - (FIRST_SHORT_YEAR % 100)) % 100);
  if (!exists(fullYear, Number(month), Number(day))) return;
  const date = `${String(fullYear).padStart(4, "0")}-${pad(month)}-${pad(day)}`;
  const clock = time ? toClock(time) : "";
  return clock === undefined ? undefined : date + clock;
}

/** A date that lost its format: a spreadsheet's count of days, or 20260325. */
export function parseBareDate(text: string): string | undefined {
  if (/^\d{8}$/.test(text))
    return parseDate(text.replace(/(....)(..)/, "$1-$2-"), "ymd", new Set());
  if (!/^\d{5}(\.\d+)?$/.test(text)) return;
  // Fewer decimals than this cannot tell milliseconds.
  const isRough = text.length < "46106.123456789".length;
  return dayToIso(isRough ? Math.round(Number(text) * 86_400) / 86_400 : Number(text));
}

/** A spreadsheet counts days from 30 December 1899. */
export const DAY_ZERO = Date.UTC(1899, 11, 30);
/** Some workbooks count from 1904 instead. */
export const DAYS_TO_1904 = 1462;
export const DAY_MS = 86_400_000;

export const dayToIso = (days: number): string =>
  new Date(DAY_ZERO + Math.round(days * DAY_MS)).toISOString().replace(/((T00:00:00)?\.000)?Z/, "");

function splitDate(text: string, order: DateOrder, hints: Set<DateHint>): Parts {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return [iso[1] ?? iso[5], iso[3] ?? iso[6], iso[4] ?? iso[7]];
  const digits = DIGITS.exec(text);
  if (digits) {
    const [, first, separator, second, third = ""] = digits;
    hints.add("ordered");
    if (separator?.[0] !== ".") hints.add("not dotted");
    // 1.2.10 is a version, and 1-2-10 a code.
    if (separator !== "/" && third.length === 2 && text.length < "01.02.10".length) return [];
    if (order === "ymd") return [first, second, third];
    return order === "dmy" ? [third, second, first] : [third, first, second];
  }
  const dayFirst = DAY_THEN_NAME.exec(text);
  if (dayFirst) return [dayFirst[3], monthNamed(dayFirst[2]), dayFirst[1]];
  const nameFirst = NAME_THEN_DAY.exec(text);
  return nameFirst ? [nameFirst[3], monthNamed(nameFirst[1]), nameFirst[2]] : [];
}

let otherMonths: Map<string, number> | undefined;

function monthNamed(given = ""): number {
  const name = given.toLowerCase();
  const english = MONTHS.findIndex((month) => month.startsWith(name)) + 1;
  if (english) return english;
  // Excel's German March is not the browser's.
  otherMonths ??= new Map([["mrz", 3], ...OTHER_LANGUAGES.flatMap(monthsIn)]);
  return otherMonths.get(name) ?? 0;
}

const monthsIn = (language: string): [string, number][] =>
  (["short", "long"] as const).flatMap((month) => {
    const { format } = new Intl.DateTimeFormat(language, { month });
    return MONTHS.map((_, index): [string, number] => [
      format(new Date(2000, index, 15))
        .toLowerCase()
        .replace(".", ""),
      index + 1,
    ]);
  });

function exists(year: number, month: number, day: number): boolean {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return day >= 1 && day <= (month === 2 && !isLeap ? 28 : (DAYS_IN_MONTH[month - 1] ?? 0));
}

function toClock([, given, minute, second = "00", fraction = "", half, zone]: RegExpExecArray) {
  const hour = half ? (Number(given) % 12) + (/p/i.test(half) ? 12 : 0) : Number(given);
  if (Number(given) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return;
  const offset = /\d/.test(zone ?? "")
    ? `${zone?.slice(0, 3)}:${zone?.slice(3).replace(":", "") || "00"}`
    : zone && "Z";
  return `T${pad(hour)}:${minute}:${second}${fraction.replace(",", ".")}${offset ?? ""}`;
}

const pad = (part?: string | number): string => String(part).padStart(2, "0");
