// Most formats only dress a number. Some say what it is: a date, a length of time, a code or money.
import { SSF } from "@e965/xlsx";
import { DAY_MS, DAYS_TO_1904, dayToIso } from "./dates";
import { CURRENCY, isInexact } from "./numbers";
import { textOf, type Value } from "./table";
import type { Cell, Workbook } from "./workbook";

const ERRORS: Record<number, string> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
};
/** Of the years 1 and 10,000. */
const [FIRST_DAY, LAST_DAY] = [-693_593, 2_958_466];
/** Excel counts a 29 February 1900, so the days before it are one off. */
const LEAP_DAY = 60;

type Calendar = Workbook["calendar"];
type Spell = (value: number, calendar: Calendar) => string | undefined;

/** A sheet has few formats, and many cells. */
function once<Result>(work: (format: string) => Result): (format: string) => Result {
  const known = new Map<string, Result>();
  return (format) => {
    if (!known.has(format)) known.set(format, work(format));
    return known.get(format) as Result;
  };
}

export const errorIn = ({ v, w }: Cell): string => w ?? ERRORS[Number(v)] ?? "#N/A";

/** A cell as a spreadsheet shows it. Dates stay ISO text, since their look depends on the reader's country. */
export function lookOf(cell: Cell, calendar: Calendar): string {
  const value = valueIn(cell, calendar, false);
  if (typeof value !== "number")
    return typeof value === "boolean" ? `${value}`.toUpperCase() : textOf(value);
  const plain = Number(value.toPrecision(15));
  if (!cell.z || /^(General|@)$/i.test(String(cell.z))) return String(plain);
  try {
    // SheetJS would show 1.005 as 1.00.
    return SSF.format(cell.z, Number.isInteger(plain) ? plain : plain * (1 + 2 ** -51)).trim();
  } catch {
    return String(plain);
  }
}

/** What is not a number stays text, and its column says where. */
export function valueIn({ t, v, w, z }: Cell, calendar: Calendar, isExact: boolean): Value {
  if (t === "z") return null;
  if (t === "e") return errorIn({ t, v, w });
  if (typeof v !== "number")
    return v === "" || v === undefined ? null : typeof v === "boolean" ? v : String(v);
  const spelled =
    z === undefined || z === "General" ? undefined : spellFor(String(z))?.(v, calendar);
  if (spelled !== undefined) return spelled;
  if (w !== undefined && (Number(w) !== v || (!isExact && /^-?\d+$/.test(w) && isInexact(w))))
    return w;
  return Number.isFinite(v) ? v : String(v);
}

/** Such as "$" or "CHF". */
export const currencyOf = once((format: string): string | undefined => {
  const [shown = ""] = format.split(";");
  return (
    /\[\$([^\]-]+)/.exec(shown)?.[1] ?? CURRENCY.exec(shown.replace(/\[.*?\]|_.|["\\]/g, ""))?.[0]
  );
});

const spellFor = once((format: string): Spell | undefined => {
  const code = format.replace(/"[^"]*"|\\.|\[(?![hms]+\]).*?\]|;@$/gi, "");
  if (/\[(h+|m+|s+)\]/i.test(code)) return asClock;
  if (SSF.is_date(format) && !/[#0]/.test(code.replace(/s[.,]0+/gi, ""))) {
    if (!/[hs]/i.test(code)) return asDate;
    return (days, calendar) => asDate(days, calendar)?.replace(/^\d{4}-.{5}$/, "$&T00:00:00");
  }
  const digits = format.replace(/[\\"]|\[\$.*?\]|;@$/g, "");
  return /^0[0 -]+0$/.test(digits) ? (value) => asCode(value, digits) : undefined;
});

function asDate(days: number, calendar: Calendar): string | undefined {
  if (!(days > FIRST_DAY && days < LAST_DAY)) return undefined;
  if (days >= 0 && days < 1) return asClock(days);
  if (calendar === "1904") return asDate(days + DAYS_TO_1904, "excel");
  // Excel has no days below 0, and the programs that have do not repeat its mistake.
  return dayToIso(days < LEAP_DAY && (days > 0 || calendar === "ods") ? days + 1 : days);
}

function asClock(days: number): string | undefined {
  if (!Number.isFinite(days)) return undefined;
  const ms = Math.round(Math.abs(days) * DAY_MS);
  const parts = [ms / 3_600_000, (ms / 60_000) % 60, (ms / 1000) % 60];
  const clock = parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  return `${days < 0 ? "-" : ""}${clock}${ms % 1000 ? `.${String(ms % 1000).padStart(3, "0")}` : ""}`;
}

function asCode(value: number, pattern: string): string | undefined {
  const length = pattern.replace(/[ -]/g, "").length;
  const digits = [...String(value).padStart(length, "0")];
  if (!Number.isSafeInteger(value) || value < 0 || digits.length > length) return undefined;
  return pattern.replace(/0/g, () => digits.shift() ?? "");
}
