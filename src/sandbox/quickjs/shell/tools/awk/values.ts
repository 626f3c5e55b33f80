// awk's numbers and strings.
import { byteAsText, compareText } from "../../system/bytes";
import { lengthOf, sliceOf } from "../../text/characters";
import { CONVERSION, formatFloat, formatInteger, pad, readFormat } from "../../text/numbers";

/** Text that was read, which compares as a number if it looks like one. */
export class Field {
  constructor(readonly text: string) {}
}

export type Value = number | string | Field;

/** It equals both 0 and "". */
export const UNSET = new Field("");

const START = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i;
const WHOLE = new RegExp(`${START.source}\\s*$`, "i");
/** gawk reads these only with a sign. */
const SPECIAL = /^\s*[-+](inf|nan)\s*$/i;

export const isNumeric = (value: Value): boolean =>
  typeof value === "number" ||
  (typeof value !== "string" &&
    (value === UNSET || WHOLE.test(value.text) || SPECIAL.test(value.text)));

export function toNumber(value: Value): number {
  if (typeof value === "number") return value;
  const text = typeof value === "string" ? value : value.text;
  const start = START.exec(text)?.[0];
  return Number(start ?? (SPECIAL.test(text) ? text.replace(/inf/i, "Infinity") : 0));
}

export function toText(value: Value, format = "%.6g"): string {
  if (typeof value !== "number") return typeof value === "string" ? value : value.text;
  if (Number.isInteger(value)) return `${Number.isSafeInteger(value) ? value : BigInt(value)}`;
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "-nan" : value > 0 ? "+inf" : "-inf";
  return (format === "%.6g" && sixDigits(value)) || sprintf(format, [value]);
}

/** The quick way, unless it needs an exponent or may be a tie, which JavaScript rounds up. */
function sixDigits(value: number): string | undefined {
  const isPlain = Math.abs(value) >= 1e-4 && Math.abs(value) < 999_999;
  return isPlain && !value.toPrecision(7).endsWith("5")
    ? `${Number(value.toPrecision(6))}`
    : undefined;
}

export const isTrue = (value: Value): boolean =>
  isNumeric(value) ? toNumber(value) !== 0 : toText(value) !== "";

export function compare(a: Value, b: Value, text: (value: Value) => string): number {
  if (!isNumeric(a) || !isNumeric(b)) return compareText(text(a), text(b));
  const [x, y] = [toNumber(a), toNumber(b)];
  return x === y ? 0 : x - y;
}

interface Manner {
  bytewise?: boolean;
  textOf?(value: Value): string;
}

export function sprintf(
  template: string,
  values: Value[],
  { bytewise = false, textOf = toText }: Manner = {},
): string {
  let used = 0;
  function next(): Value {
    const value = values[used++];
    if (value === undefined)
      throw new Error(`not enough arguments for the format ${JSON.stringify(template)}`);
    return value;
  }
  return template.replace(CONVERSION, (whole, ...groups) => {
    const format = readFormat(groups, () => toNumber(next()));
    const { type } = format;
    if (type === "$" || /^a$/i.test(type))
      throw new Error(`the format ${whole} is not supported here. Use node.`);
    if (!/^[cdiouxXsefgEFG]$/.test(type)) return type === "%" ? "%" : whole;
    const value = next();
    if (type === "s" || type === "c") {
      const code = type === "c" && isNumeric(value) ? Math.trunc(toNumber(value)) : undefined;
      const character =
        code === undefined
          ? undefined
          : bytewise
            ? byteAsText(code & 255)
            : String.fromCodePoint(code);
      const text =
        character ??
        (type === "c"
          ? sliceOf(textOf(value), 0, 1) || "\0"
          : sliceOf(textOf(value), 0, format.precision));
      return pad(text, format, lengthOf(text));
    }
    const number = toNumber(value);
    if (!Number.isFinite(number)) return pad(toText(number), format);
    return /[efg]/i.test(type)
      ? formatFloat(number, format)
      : formatInteger(BigInt(Math.trunc(number)), format);
  });
}
