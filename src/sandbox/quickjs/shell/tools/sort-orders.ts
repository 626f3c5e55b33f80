// The ways in which sort compares two keys.
import { compareText } from "../system/bytes";
import { MONTHS } from "../time/format";

/** Given the keys of all lines, it compares two lines by their places. */
export type Order = (keys: string[]) => (a: number, b: number) => number;

function order<T>(read: (text: string) => T, compare: (a: T, b: T) => number): Order {
  return (keys) => {
    const values = keys.map(read);
    return (a, b) => compare(values[a] as T, values[b] as T);
  };
}

const compareNumbers = (a: number, b: number): number => (a < b ? -1 : Number(a > b));

interface Decimal {
  value: number;
  /** Only if there are more than a double holds. */
  digits?: string;
}

function readDecimal(text: string): Decimal {
  const [found = ""] = /^[ \t]*-?\d*\.?\d*/.exec(text) ?? [];
  return { value: Number(found) || 0, digits: found.length > 15 ? found.trim() : undefined };
}

function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.value !== b.value || !a.digits || !b.digits) return compareNumbers(a.value, b.value);
  const length = Math.max(a.digits.length, b.digits.length);
  const [x = 0n, y = 0n] = [a.digits, b.digits].map((digits) => {
    const [whole, part = ""] = digits.split(".");
    return BigInt(whole + part.padEnd(length, "0"));
  });
  return Number(x - y);
}

/** What is no number comes first, and then NaN. */
function readFloat(text: string): number {
  const [found] = /^\s*[-+]?(0x[\da-f]+|inf|nan|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)/i.exec(text) ?? [];
  if (!found) return -Infinity;
  if (/nan/i.test(found)) return -Number.MAX_VALUE;
  return /inf/i.test(found) ? Number.MAX_VALUE * (found.includes("-") ? -0.5 : 1) : Number(found);
}

function readSize(text: string) {
  const decimal = readDecimal(text);
  const [, unit = " "] = /^[ \t]*-?[\d.]+([kKMGTPEZY])/.exec(text) ?? [];
  return { decimal, rank: " KMGTPEZY".indexOf(unit.toUpperCase()) * Math.sign(decimal.value) };
}

/** Debian's order for versions: ~, then the end, then letters, then the other signs. */
function comparePlain(a: string, b: string): number {
  const rank = (character?: string) =>
    character === undefined
      ? 0
      : character === "~"
        ? -1
        : character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
  const [xs = [], ys = []] = [a, b].map((text) => [...text.matchAll(/(\D*)(\d*)/g)]);
  for (let index = 0; index < Math.max(xs.length, ys.length); index++) {
    const [[, x = "", m = ""], [, y = "", n = ""]] = [xs[index] ?? [], ys[index] ?? []];
    for (let at = 0; at < Math.max(x.length, y.length); at++)
      if (x[at] !== y[at]) return rank(x[at]) - rank(y[at]);
    if (BigInt(m) !== BigInt(n)) return Number(BigInt(m) - BigInt(n));
  }
  return 0;
}

export function compareVersions(a: string, b: string): number {
  /** Nothing, then `.` and `..`, then hidden names, then the rest. */
  const rank = (text: string) =>
    /^\.{0,2}$/.test(text) ? text.length : text.startsWith(".") ? 3 : 4;
  const stem = (text: string) => text.replace(/(\.[a-z~][a-z\d~]*)*$/i, "");
  return rank(a) - rank(b) || comparePlain(stem(a), stem(b)) || comparePlain(a, b);
}

export const AS_TEXT = order((text) => text, compareText);

/** By the letter of the option. */
export const ORDERS: Record<string, Order> = {
  n: order(readDecimal, compareDecimals),
  g: order(readFloat, compareNumbers),
  h: order(readSize, (a, b) => a.rank - b.rank || compareDecimals(a.decimal, b.decimal)),
  M: order(
    (text) => MONTHS.findIndex((name) => new RegExp(`^\\s*${name.slice(0, 3)}`, "i").test(text)),
    compareNumbers,
  ),
  V: order((text) => text, compareVersions),
  R(keys) {
    const places = new Map(keys.map((key) => [key, Math.random()]));
    return order((key) => places.get(key) ?? 0, compareNumbers)(keys);
  },
};
