// C's printf for numbers. JavaScript's toFixed rounds ties up and gives out at 1e21, so digits are
// worked out from exact fractions.

export interface Format {
  flags: string;
  width: number;
  precision?: number;
  type: string;
}

/** Its groups are the flags, the width, the precision and the type. */
export const CONVERSION = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?[hlLjz]*(\([^)]*\)T|.?)/gs;

/** `next` gives the argument that a `*` stands for. */
export function readFormat(groups: (string | undefined)[], next: () => number): Format {
  const [flags = "", widthText, precisionText, type = ""] = groups;
  const width = widthText === "*" ? Math.trunc(next()) : Number(widthText);
  const precision = precisionText === "*" ? Math.trunc(next()) : Number(precisionText ?? -1);
  if (Math.abs(width) > 1e8 || precision > 1e8) throw new Error("the field is too wide");
  return {
    flags: width < 0 ? `${flags}-` : flags,
    width: Math.abs(width),
    precision: precision < 0 ? undefined : precision,
    type,
  };
}

export function pad(text: string, { flags, width }: Format, length = text.length): string {
  const spaces = " ".repeat(Math.max(0, width - length));
  return flags.includes("-") ? text + spaces : spaces + text;
}

function signed(isNegative: boolean, digits: string, format: Format, prefix = ""): string {
  const { flags, width } = format;
  const sign = isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const start = (/[ouxX]/.test(format.type) ? "" : sign) + prefix;
  const fills = flags.includes("0") && !flags.includes("-");
  const text = pad(start + (fills ? digits.padStart(width - start.length, "0") : digits), format);
  return /[A-Z]/.test(format.type) ? text.toUpperCase() : text;
}

export function formatInteger(given: bigint, format: Format): string {
  const { type, precision, flags } = format;
  const value = /[di]/.test(type) ? given : BigInt.asUintN(64, given);
  const radix = type === "o" ? 8 : /x/i.test(type) ? 16 : 10;
  const digits =
    value === 0n && precision === 0 ? "" : (value < 0n ? -value : value).toString(radix);
  const prefix = flags.includes("#") && value !== 0n ? { 8: "0", 16: "0x", 10: "" }[radix] : "";
  const kept = precision === undefined ? format : { ...format, flags: flags.replaceAll("0", "") };
  return signed(value < 0n, digits.padStart(precision ?? 0, "0"), kept, prefix);
}

type Fraction = [top: bigint, bottom: bigint];

/** The nearest whole number to the fraction times a power of `base`. A tie goes to the even one. */
function rounded([top, bottom]: Fraction, power: number, base = 10n): bigint {
  const scale = base ** BigInt(Math.abs(power));
  const [a, b] = power < 0 ? [top, bottom * scale] : [top * scale, bottom];
  const [whole, twiceRest] = [a / b, (a % b) * 2n];
  return twiceRest > b || (twiceRest === b && whole % 2n === 1n) ? whole + 1n : whole;
}

function fractionOf(value: number): Fraction {
  let [top, doublings] = [Math.abs(value), 0n];
  for (; !Number.isInteger(top); doublings += 8n) top *= 256;
  return [BigInt(top), 1n << doublings];
}

/** A decimal as Bash holds it, in the 64 bits of a long double. */
function longFractionOf(decimal: string): Fraction {
  const [, whole = "", part = "", exponent = "0"] = /(\d*)\.?(\d*)(?:e(.*))?$/i.exec(decimal) ?? [];
  const power = Number(exponent) - part.length;
  const [digits, scale] = [BigInt(whole + part), 10n ** BigInt(Math.abs(power))];
  const exact: Fraction = power < 0 ? [digits, scale] : [digits * scale, 1n];
  let shift = 64 - (exact[0].toString(2).length - exact[1].toString(2).length);
  if (rounded(exact, shift, 2n) >= 1n << 64n) shift--;
  const bits = rounded(exact, shift, 2n);
  return shift < 0 ? [bits << BigInt(-shift), 1n] : [bits, 1n << BigInt(shift)];
}

function withPoint(whole: bigint, decimals: number): string {
  const digits = `${whole}`.padStart(decimals + 1, "0");
  return decimals > 0 ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** The power of ten of the first digit, after rounding to that many more. */
function exponentOf(fraction: Fraction, decimals: number): number {
  if (fraction[0] === 0n) return 0;
  let exponent = `${fraction[0]}`.length - `${fraction[1]}`.length - 1;
  while (`${rounded(fraction, decimals - exponent)}`.length > decimals + 1) exponent++;
  return exponent;
}

/** %e, %f or %g, of a double or of a decimal's text. */
export function formatFloat(value: number | string, format: Format): string {
  const number = Number(value);
  const isNegative = number < 0 || Object.is(number, -0);
  if (!Number.isFinite(number)) {
    const flags = format.flags.replaceAll("0", "");
    return signed(isNegative, Number.isNaN(number) ? "nan" : "inf", { ...format, flags });
  }
  const isDouble = typeof value === "number" || number === 0;
  const fraction = isDouble ? fractionOf(number) : longFractionOf(value);
  const type = format.type.toLowerCase();
  let decimals = format.precision ?? 6;
  if (decimals > 5000) throw new Error("the precision is too large");
  if (type === "g") decimals = Math.max(0, decimals - 1);
  const exponent = type === "f" ? 0 : exponentOf(fraction, decimals);
  const isFixed = type === "f" || (type === "g" && exponent >= -4 && exponent <= decimals);
  const shift = decimals - exponent;
  let digits = withPoint(rounded(fraction, shift), isFixed ? shift : decimals);
  if (format.flags.includes("#")) digits = digits.includes(".") ? digits : `${digits}.`;
  else if (type === "g" && digits.includes(".")) digits = digits.replace(/\.?0*$/, "");
  if (!isFixed) digits += `e${exponent < 0 ? "-" : "+"}${`${Math.abs(exponent)}`.padStart(2, "0")}`;
  return signed(isNegative, digits, format);
}

/** A size as `ls -h` and `du -h` give it, rounded up. */
export function humanSize(bytes: number): string {
  if (bytes < 1024) return `${bytes}`;
  const power = Math.floor(Math.log2(bytes) / 10);
  const tenths = Math.ceil((bytes * 10) / 1024 ** power);
  return `${tenths < 100 ? (tenths / 10).toFixed(1) : Math.ceil(tenths / 10)}${" KMG"[power]}`;
}
