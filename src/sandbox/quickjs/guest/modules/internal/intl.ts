import { comparerFor } from "../../intl/collation";
import { intl } from "../../intl/formatters";
import { invoke, type Locales, recipeFor, toLocaleList } from "../../intl/recipe";
import { sortLong } from "../../intl/sorting";
import { service } from "../../service";

type Options = Record<string, unknown>;
type Localizable = { toLocaleString(...args: unknown[]): string } | null | undefined;

const DATE = { year: "numeric", month: "numeric", day: "numeric" };
const TIME = { hour: "numeric", minute: "numeric", second: "numeric" };
const DATE_FIELDS = [...Object.keys(DATE), "weekday", "dateStyle"];
const TIME_FIELDS = [...Object.keys(TIME), "dayPeriod", "fractionalSecondDigits", "timeStyle"];

/** `defaults` apply unless the options ask for one of `fields`. */
function dateMethod(defaults: Options, fields: string[]) {
  return function (this: Date, locales?: Locales, options: Options = {}): unknown {
    if (Number.isNaN(this.getTime())) return "Invalid Date";
    const hasFields = fields.some((field) => options[field] !== undefined);
    const settings = hasFields ? options : { ...options, ...defaults };
    return invoke(recipeFor("DateTimeFormat", locales, settings), "format", this);
  };
}

const PLAIN_NUMBER = recipeFor("NumberFormat", []);

function formatNumber(this: number | bigint, locales?: Locales, options?: Options): unknown {
  const recipe = locales || options ? recipeFor("NumberFormat", locales, options) : PLAIN_NUMBER;
  return invoke(recipe, "format", this.valueOf());
}

const plainCompare = comparerFor(recipeFor("Collator", [])).compare;
/** A sort passes the same settings a million times, and a recipe costs more than a comparison. */
let last = {
  locales: undefined as Locales,
  options: {} as Options,
  size: 0,
  compare: plainCompare,
};

function isAsLast(locales: Locales, options?: Options): boolean {
  let size = 0;
  for (const name in options) {
    if (options[name] !== last.options[name] || !(name in last.options)) return false;
    size++;
  }
  return size === last.size && last.locales === (Array.isArray(locales) ? `${locales}` : locales);
}

function localeCompare(this: string, other: unknown, locales?: Locales, options?: Options): number {
  if (this == null) throw new TypeError("localeCompare was called on null or undefined");
  if (locales === undefined && options === undefined) return plainCompare(this, other);
  if (!isAsLast(locales, options)) {
    last = {
      locales: Array.isArray(locales) ? `${locales}` : locales,
      options: { ...options },
      size: Object.keys(options ?? {}).length,
      compare: comparerFor(recipeFor("Collator", locales, options)).compare,
    };
  }
  return last.compare(this, other);
}

function caseMethod(upper: boolean) {
  return function (this: string, locales?: Locales): string {
    if (locales === undefined) return upper ? this.toUpperCase() : this.toLowerCase();
    return service("changeCase", String(this), toLocaleList(locales), upper);
  };
}

// `globals.ts` puts each of these in its place.
export default {
  Intl: intl,
  sortLong,
  "Array.toLocaleString"(this: Localizable[], ...args: unknown[]): string {
    return Array.from(this, (item) => item?.toLocaleString(...args)).join();
  },
  "BigInt.toLocaleString": formatNumber,
  "Number.toLocaleString": formatNumber,
  "Date.toLocaleString": dateMethod({ ...DATE, ...TIME }, [...DATE_FIELDS, ...TIME_FIELDS]),
  "Date.toLocaleDateString": dateMethod(DATE, DATE_FIELDS),
  "Date.toLocaleTimeString": dateMethod(TIME, TIME_FIELDS),
  "String.localeCompare": localeCompare,
  "String.toLocaleLowerCase": caseMethod(false),
  "String.toLocaleUpperCase": caseMethod(true),
};
