// The dates that `date -d` reads: a day, a time, a zone, a weekday and steps such as "2 days ago".
import { unsupported } from "../system/endings";
import { MONTHS, WEEKDAYS } from "./format";
import { DAY, fixedZone, MINUTE, readOffset, timeAt, type Zone } from "./zones";

const namesOf = (names: string[]) =>
  names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|");
const MONTH = `(?<month>${namesOf(MONTHS)}|sept)\\b\\.?`;
const OFFSET = String.raw`[-+]\d\d?(?::?\d\d)?(?!\d)`;
const YEAR = String.raw`(?<year>\d{4})(?![\d:])`;

const DAYS = [
  String.raw`(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)(?:T(?=\d)|(?!\d))`,
  String.raw`(?<month>\d\d?)/(?<day>\d\d?)/(?<year>\d{4}|\d\d)\b`,
  String.raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)\b(?!\s*(?:sec|min))`,
  String.raw`(?<day>\d\d?)[ -]?${MONTH}(?:[ -]${YEAR})?`,
  String.raw`${MONTH}\s+(?<day>\d\d?)(?![\d:])(?:,?\s+${YEAR})?`,
];
const HALF = String.raw`\s*(?<half>[ap])m\b`;
/** As in GNU's date, a signed number right after a time is its zone, even in "10:00 -7 days". */
const CLOCKS = [
  String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?(?:${HALF}|\s*(?<offset>[-+]\s*\d\d?(?::?\d\d)?(?!\d)))?`,
  String.raw`(?<hour>\d\d?)${HALF}`,
];
const UNIT = "(?<unit>year|month|fortnight|week|day|hour|minute|min|second|sec)s?\\b";
const STEP = String.raw`(?:(?<count>[-+]?\s*\d+|next|last|this)\s*)?${UNIT}(?<ago>\s+ago)?`;
const WEEKDAY = String.raw`(?:(?<count>next|last|this)\s+)?(?<name>${namesOf(WEEKDAYS)})\b,?`;

const COUNTS: Record<string, number> = {
  next: 1,
  tomorrow: 1,
  last: -1,
  yesterday: -1,
  this: 0,
  today: 0,
  now: 0,
};
const STEPS: Record<string, ["months" | "days" | "ms", number]> = {
  yea: ["months", 12],
  mon: ["months", 1],
  for: ["days", 14],
  wee: ["days", 7],
  day: ["days", 1],
  hou: ["ms", 60 * MINUTE],
  min: ["ms", MINUTE],
  sec: ["ms", 1000],
};
const HOURS_AHEAD: Record<string, number> = {
  ...{ z: 0, utc: 0, gmt: 0, bst: 1, cet: 1, cest: 2, jst: 9, ist: 5.5 },
  ...{ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 },
};

type Groups = Record<string, string | undefined>;

const indexIn = (names: string[], name: string): number =>
  names.findIndex((each) => each.toLowerCase().startsWith(name.slice(0, 3)));

function readItems(text: string) {
  const items: { day?: Groups; clock?: Groups; weekday?: Groups; offset?: number; year?: string } =
    {};
  const steps = { months: 0, days: 0, ms: 0 };
  // Python's logs put a comma before the fraction of a second.
  let rest = text
    .toLowerCase()
    .trim()
    .replace(/(?<=:\d\d:\d\d),(?=\d)/, ".");
  function take(...patterns: string[]): Groups | undefined {
    const found = patterns
      .map((pattern) => new RegExp(`^(?:${pattern})\\s*`, "i").exec(rest))
      .find(Boolean);
    rest = rest.slice(found?.[0].length);
    return found?.groups;
  }
  for (let before = ""; rest !== before; ) {
    before = rest;
    items.day ??= take(...DAYS);
    items.clock ??= take(...CLOCKS);
    if (items.clock?.offset) items.offset = readOffset(items.clock.offset.replaceAll(" ", ""));
    const zone =
      items.offset === undefined &&
      take(`(?<name>${Object.keys(HOURS_AHEAD).join("|")})\\b(?<more>${OFFSET}(?!\\s*[a-z]))?`);
    if (zone)
      items.offset =
        (HOURS_AHEAD[zone.name ?? ""] ?? 0) * 60 * MINUTE + readOffset(zone.more ?? "");
    const step = take(STEP, "(?<count>today|now|tomorrow|yesterday)\\b");
    if (step) {
      const { count = "1", unit = "day", ago } = step;
      const [field, size] = STEPS[unit.slice(0, 3)] ?? ["ms", 0];
      steps[field] += (COUNTS[count] ?? Number(count.replaceAll(" ", ""))) * size * (ago ? -1 : 1);
      continue;
    }
    items.weekday ??= take(WEEKDAY);
    if (items.day && !items.day.year && items.clock) items.year ??= take(YEAR)?.year;
  }
  if (rest)
    throw unsupported(`the date '${text}'`, "Write it as in '2026-03-25 10:20 UTC + 7 days'.");
  return { ...items, steps };
}

export function readTime(text: string, now: number, local: Zone): number {
  if (/^@-?\d+(\.\d+)?$/.test(text.trim())) return Math.round(Number(text.trim().slice(1)) * 1000);
  const { day, clock, weekday, offset, year: lateYear, steps } = readItems(text);
  const zone = offset === undefined ? local : fixedZone(offset);
  const invalid = new Error(`invalid date '${text}'`);
  if (Math.abs(offset ?? 0) > DAY) throw invalid;
  const date = new Date(now + local.offset(now));
  if (day) {
    const { year = lateYear ?? `${date.getUTCFullYear()}`, month = "" } = day;
    const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
    const index = /\d/.test(month) ? Number(month) - 1 : indexIn(MONTHS, month);
    date.setUTCFullYear(century + Number(year), index, Number(day.day));
    if (date.getUTCMonth() !== index) throw invalid;
  }
  if (day || clock || weekday || text.trim() === "") {
    const [hour = 0, minute = 0, second = 0] = [clock?.hour, clock?.minute, clock?.second].map(
      (part) => Number(part ?? 0),
    );
    if (hour > (clock?.half ? 12 : 23) || minute > 59 || second >= 60) throw invalid;
    const hours = clock?.half ? (hour % 12) + (clock.half === "p" ? 12 : 0) : hour;
    date.setUTCHours(hours, minute, 0, Math.floor(second * 1000 + 1e-6));
  }
  const start =
    day || clock || weekday || !text.trim() || offset !== undefined
      ? timeAt(date.getTime(), zone)
      : now;
  if (start === undefined) throw invalid;
  const reading = date.getTime();
  if (weekday && !day) {
    const ahead = (indexIn(WEEKDAYS, weekday.name ?? "") - date.getUTCDay() + 7) % 7;
    const weeks = weekday.count === "last" ? -1 : Number(weekday.count === "next" && ahead === 0);
    date.setTime(reading + (ahead + 7 * weeks) * DAY);
  }
  date.setUTCMonth(date.getUTCMonth() + steps.months, date.getUTCDate() + steps.days);
  const moved = start + date.getTime() - reading;
  // From the present moment, GNU's date keeps the offset that it starts with.
  const keepsOffset = moved === start || !(weekday || day || clock);
  return (keepsOffset ? moved : (timeAt(date.getTime(), zone) ?? moved)) + steps.ms;
}
