// `Date`, with local time worked out here from UTC.
import { fromWall, offsetAt, zoneName } from "../../date/zone";
import type { Originals } from "../../originals";
import { service } from "../../service";

declare function require(name: "node:internal/originals"): Originals;

type Method = (this: Date, ...args: unknown[]) => unknown;

const { Date: Original } = require("node:internal/originals");
const { prototype } = Original;
const { getTime, setTime } = prototype;

// The commonest forms, which the engine reads well and which would be slow to send to the browser.
const [MONTH, DAY] = ["(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12]\\d|3[01])"];
const CLOCK = "(?:[01]\\d|2[0-3]):[0-5]\\d";
const TIME = `${CLOCK}(?::[0-5]\\d(?:\\.\\d{1,9})?)?`;
const ISO_DAY = `[1-9]\\d{3}-${MONTH}-${DAY}`;
const ISO_FIXED = new RegExp(`^${ISO_DAY}(?:T${TIME}(?:Z|[+-]${CLOCK}))?$`);
const ISO_LOCAL = new RegExp(`^${ISO_DAY}[T ]${TIME}$`);
const AMERICAN = new RegExp(`^(?:[1-9]|${MONTH})/(?:[1-9]|${DAY})/[1-9]\\d{3}(?: ${TIME})?$`);

function parse(value: unknown): number {
  const text = `${value}`;
  if (ISO_FIXED.test(text)) return Original.parse(text);
  if (ISO_LOCAL.test(text)) return fromWall(Original.parse(`${text.replace(" ", "T")}Z`));
  if (AMERICAN.test(text)) return fromWall(Original.parse(`${text} GMT`));
  const { time, isWall } = service("parseDate", zoneName(), text);
  return isWall ? fromWall(Number(time)) : Number(time);
}

function timeOf(args: unknown[]): unknown {
  if (args.length === 0) return Original.now();
  if (args.length > 1) return fromWall(Reflect.apply(Original.UTC, Original, args));
  const [value] = args as [number];
  if (typeof value === "number" || (value as unknown) instanceof Original) return value;
  // Adding turns an object into what it stands for, which may be text.
  return typeof (value + 0) === "string" ? parse(value) : value;
}

function LocalDate(...args: unknown[]): unknown {
  if (!new.target) return String(new Original());
  return Reflect.construct(Original, [timeOf(args)], new.target);
}

/** A date whose UTC fields are the local fields of the given one. It lasts until the next call. */
const wall = new Original(0);
function wallOf(date: Date): Date {
  const time = getTime.call(date);
  setTime.call(wall, time + offsetAt(time));
  return wall;
}

const pad = (value: number) => String(value).padStart(2, "0");

/** Unless the date is invalid. `write` gets the fields of `toUTCString`. */
const textMethod = (write: (date: Date, fields: string[]) => string): Method =>
  function () {
    if (Number.isNaN(getTime.call(this))) return "Invalid Date";
    return write(this, wallOf(this).toUTCString().split(/,? /));
  };

const dayText = (_: Date, [weekday, day, month, year]: string[]) =>
  `${weekday} ${month} ${day} ${year}`;

function timeText(date: Date, [, , , , clock]: string[]): string {
  const time = getTime.call(date);
  const offset = offsetAt(time);
  const minutes = Math.trunc(Math.abs(offset) / 60_000);
  const shift = `${offset < 0 ? "-" : "+"}${pad(Math.trunc(minutes / 60))}${pad(minutes % 60)}`;
  return `${clock} GMT${shift} (${service("zoneTitle", zoneName(), time)})`;
}

const methods: Record<string, Method> = {
  getTimezoneOffset() {
    return Math.trunc(-offsetAt(getTime.call(this)) / 60_000) + 0;
  },
  getYear() {
    return this.getFullYear() - 1900;
  },
  setYear(given) {
    const year = Math.trunc(Number(given));
    return this.setFullYear(year >= 0 && year <= 99 ? 1900 + year : year);
  },
  toDateString: textMethod(dayText),
  toTimeString: textMethod(timeText),
  toString: textMethod((date, fields) => `${dayText(date, fields)} ${timeText(date, fields)}`),
};

for (const field of "FullYear Month Date Day Hours Minutes Seconds Milliseconds".split(" ")) {
  const get: Method = Reflect.get(prototype, `getUTC${field}`);
  const set: Method | undefined = Reflect.get(prototype, `setUTC${field}`);
  methods[`get${field}`] = function () {
    return get.call(wallOf(this));
  };
  if (!set) continue;
  methods[`set${field}`] = function (...args) {
    // A copy, as an argument's `valueOf` may read another date.
    const changed = set.apply(new Original(wallOf(this)), args) as number;
    return setTime.call(this, fromWall(changed));
  };
}

function define(owner: object, members: object): void {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

define(prototype, { ...methods, constructor: LocalDate });
define(LocalDate, { now: Original.now, parse, UTC: Original.UTC });
Object.defineProperties(LocalDate, {
  name: { value: "Date" },
  length: { value: Original.length },
  prototype: { value: prototype, writable: false },
});

export default { Date: LocalDate };
