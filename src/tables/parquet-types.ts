// hyparquet rounds decimals to numbers and times to milliseconds, and forgets which are in UTC.
import type { SchemaElement } from "hyparquet";
import { LongDecimal } from "./stored";

export type Convert = (value: unknown) => unknown;

const DAY_MS = 86_400_000;
const MAX_TIME = 8.64e15;
const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** DuckDB writes its infinite dates as the largest that fit. */
function isoText(time: number): string | undefined {
  return Math.abs(time) <= MAX_TIME ? new Date(time).toISOString() : undefined;
}
const endless = (time: number | bigint) => (time < 0 ? "-infinity" : "infinity");

export const dateText = (days: number): string =>
  isoText(days * DAY_MS)?.replace(/T.*/, "") ?? endless(days);

/** A second has 10 to the power of `digits` units. */
export function timestampText(units: bigint, digits: number, zone = ""): string {
  const perSecond = BigInt(10 ** digits);
  const rest = ((units % perSecond) + perSecond) % perSecond;
  const text = isoText(Number((units - rest) / perSecond) * 1000);
  if (!text) return endless(units);
  const fraction = rest ? `.${String(rest).padStart(digits, "0")}`.replace(/(000)+$/, "") : "";
  return text.slice(0, -".000Z".length) + fraction + zone;
}

function integerOf(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(value as number);
  const unsigned = value.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * value.length, unsigned);
}

function decimalOf(units: bigint, scale: number): number | bigint | LongDecimal {
  if (scale === 0) return units;
  // Both are exact, so their quotient is the nearest number.
  if (scale <= 22 && Math.abs(Number(units)) < 1e15) return Number(units) / Number(`1e${scale}`);
  const digits = String(units < 0 ? -units : units).padStart(scale + 1, "0");
  const text = `${units < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
  const isShort = digits.replace(/^0+|0+$/g, "").length <= 15;
  return isShort || String(Number(text)) === text.replace(/\.?0+$/, "")
    ? Number(text)
    : new LongDecimal(text);
}

function intervalText(value: unknown): string {
  const view = new DataView(new Uint8Array(value as Uint8Array).buffer);
  const [months, days, time = 0] = [0, 4, 8].map((at) => view.getUint32(at, true));
  return `P${months}M${days}DT${time / 1000}S`;
}

/** The shortest decimal that is the same 32-bit number: 0.1, not 0.10000000149011612. */
function shortFloat(value: unknown): unknown {
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(Number(value).toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return value;
}

const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const decode: Convert = (value) => strict.decode(value as Uint8Array);

function ownReading(element: SchemaElement): Convert | undefined {
  const { logical_type: logical, converted_type: converted = "", type } = element;
  if (logical?.type === "DECIMAL" || converted === "DECIMAL") {
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    return (value) => decimalOf(integerOf(value), scale);
  }
  const isNew = logical?.type === "TIMESTAMP" || logical?.type === "TIME";
  const [kind, unit] = isNew ? [logical.type, logical.unit] : converted.split("_");
  const digits = DIGITS[unit as keyof typeof DIGITS];
  if (kind === "TIMESTAMP") {
    const zone = !isNew || logical.isAdjustedToUTC ? "Z" : "";
    return (value) => timestampText(integerOf(value), digits, zone);
  }
  if (kind === "TIME")
    return (value) => timestampText(integerOf(value), digits).replace(/.*02T00|.*T/, hourOf);
  if (kind === "INTERVAL") return intervalText;
  if (kind === "ENUM" || logical?.type === "ENUM") return decode;
  if (kind === "BSON") return (value) => value;
  return type === "FLOAT" ? shortFloat : undefined;
}

/** A time of day can be 24:00:00. */
const hourOf = (start: string): string => (start.endsWith("T") ? "" : "24");

/** If we read this type ourselves, it is struck from the schema, so that hyparquet leaves it alone. */
export function takeOver(element: SchemaElement): Convert | undefined {
  const convert = ownReading(element);
  if (convert) element.logical_type = element.converted_type = undefined;
  return convert;
}
