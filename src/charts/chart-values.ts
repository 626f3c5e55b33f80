// Vega reads dates and numbers as JavaScript does, and says nothing when that goes wrong.
import { isJsonObject } from "../log/events";
import { objectsIn, partsOf, type Spec, unescaped, viewsIn } from "./chart";

const BARE_DATE = /^\d{4}(-\d\d){0,2}$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;
const YEAR_LAST = /^(\d\d?)[./-](\d\d?)[./-]\d\d/;

/**
 * A bare date is read as UTC and drawn in local time, which west of Greenwich is the day before.
 * Encodings, filters and expressions all reach `Date`, and the worker draws only this chart.
 */
export function readDatesAsLocal(spec: Spec): void {
  const asksForUtc = [...partsOf(spec)].some(
    ([, part]) =>
      part.utc ||
      Object.values(part).some(
        (value) => typeof value === "string" && /\b(binned)?utc/.test(value),
      ),
  );
  if (asksForUtc) return;
  const local = <Value>(value: Value): Value | string =>
    typeof value === "string" && BARE_DATE.test(value) ? `${value.padEnd(10, "-01")}T00:00` : value;
  const { parse } = Date;
  Date.parse = (text) => parse(local(text));
  globalThis.Date = new Proxy(Date, {
    construct: (Native, values) =>
      Reflect.construct(Native, values.length === 1 ? values.map(local) : values),
  });
}

/** A format for dates as the file spells them does not fit those that reading the table has rewritten. */
export function parsersFor(rows: Spec[], parse: unknown): unknown {
  if (!isJsonObject(parse)) return parse;
  const isRewritten = (field: string): boolean =>
    ISO_DATE.test(String(rows.find((row) => row[field])?.[field]));
  return Object.fromEntries(
    Object.entries(parse).map(([field, how]) => [
      field,
      /^(date|utc):/.test(String(how)) && isRewritten(field) ? "date" : how,
    ]),
  );
}

/** The fields that transforms made, with their values where those are known. */
type Made = Map<unknown, string[]>;

/** Vega-Lite parses no date that a transform made, so the name of a folded column, "2026", would be 2 seconds. */
export function parseMadeDates(view: Spec, above: Made = new Map(), shared: Spec = {}): void {
  const made = new Map(above);
  function parsersOf(part: Spec): Spec[] {
    return [...partsOf(part)].flatMap(([, { field, type, timeUnit }]) => {
      const texts = made.get(field);
      if (!texts || !(type === "temporal" || timeUnit)) return [];
      checkDateOrder(String(field), texts);
      const value = `datum[${JSON.stringify(field)}]`;
      const isText = `isString(${value}) || (${value} >= 1000 && ${value} <= 9999)`;
      return { as: field, calculate: `${isText} ? toDate(toString(${value})) : ${value}` };
    });
  }
  const transforms = objectsIn(view.transform).flatMap((transform) => {
    const parsers = parsersOf(transform);
    const { fold, calculate, as } = transform;
    const [key = "key", value = "value"] = [as ?? []].flat();
    if (Array.isArray(fold))
      made
        .set(
          key,
          fold.map((name) => unescaped(String(name))),
        )
        .set(value, []);
    if (calculate) made.set(key, []);
    return [...parsers, transform];
  });
  const encoding = { ...shared };
  for (const [channel, own] of Object.entries(Object(view.encoding))) {
    encoding[channel] = isJsonObject(own) ? { ...Object(shared[channel]), ...own } : own;
  }
  for (const inner of viewsIn(view)) parseMadeDates(inner, made, encoding);
  if (view.mark) transforms.push(...parsersOf(encoding));
  if (transforms.length > 0) view.transform = transforms;
}

/** JavaScript reads the month first, which is right only if some date shows it. */
function checkDateOrder(name: string, texts: string[]): void {
  const dates = texts.map((text) => YEAR_LAST.exec(text)).filter((match) => match !== null);
  const isOver12 = (part: number) => dates.some((date) => Number(date[part]) > 12);
  if (!dates[0] || (isOver12(2) && !isOver12(1))) return;
  throw new Error(
    `In ${JSON.stringify(name)}, dates such as ${JSON.stringify(dates[0].input.slice(0, 40))} may have the day or the month first. Write them as 2026-12-31 or, for a column's values, put "dateOrder": "dmy" or "mdy" beside data.url.`,
  );
}

/** Makes years into dates, and gives a warning for each field whose values do not suit its type. */
export function fitValues(spec: Spec, rows: Spec[]): string[] {
  const parts = [...partsOf(spec)].map(([, part]) => part);
  const converted = parts.flatMap(({ as, parse }) => [as, Object.keys(parse ?? {})].flat());
  const warnings = parts.flatMap(({ field, type, timeUnit, aggregate }) => {
    if (typeof field !== "string" || converted.includes(field)) return [];
    const name = unescaped(field);
    const filled = rows.filter((row) => (row[name] ?? "") !== "");
    const warn = (isWrong: (text: string) => boolean, fault: string): string[] => {
      const wrong = filled
        .map((row) => row[name])
        .filter((value) => typeof value === "string" && isWrong(value));
      if (wrong.length === 0) return [];
      const example = JSON.stringify(String(wrong[0]).slice(0, 40));
      return [
        `In ${JSON.stringify(name)}, ${wrong.length} of ${filled.length} values, such as ${example}, ${fault}.`,
      ];
    };
    if (type === "temporal" || timeUnit) {
      // As a number, 2024 is two seconds into 1970.
      if (filled.every((row) => /^\d{4}$/.test(String(row[name]))))
        for (const row of filled) row[name] = String(row[name]);
      checkDateOrder(
        name,
        filled.map((row) => String(row[name])),
      );
      return warn((text) => Number.isNaN(Date.parse(text)), "are not dates and are left out");
    }
    const counts = /^(count|distinct|valid|missing)$/.test(String(aggregate));
    if (
      counts ||
      (type !== "quantitative" && !/^(sum|mean|average|median)$/.test(String(aggregate)))
    )
      return [];
    return warn((text) => Number.isNaN(Number(text)), "are not numbers and are left out");
  });
  return [...new Set(warnings)];
}
