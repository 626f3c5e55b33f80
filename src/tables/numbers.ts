import type { DecimalMark } from "./options";

const UNIT =
  "\\p{Sc}|(?:US|R|A|C|CA|NZ|HK|MX)\\$|USD|EUR|GBP|CHF|JPY|CAD|AUD|NZD|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|ZAR|kr\\.?|zł|Kč|Ft|lei|円|%";
export const CURRENCY = new RegExp(`(?<!\\p{L})(?!%)(?:${UNIT})(?!\\p{L})`, "u");
const SIGN = "[-+−–]";
/** A sign or brackets, and a unit on either side, around the digits. */
const AMOUNT = new RegExp(
  `^(\\()?(${SIGN})?(?:(${UNIT})\\s*)?(${SIGN}|\\()?([\\d.,](?:[\\d.,'’\\s]*[\\d.,])?(?:[eE][-+]?\\d+)?)(-)?(?:\\s?(${UNIT}))?(\\))?$`,
  "u",
);

/** How the accounting format writes zero. */
const DASH = new RegExp(`^(?:(${UNIT})\\s*-|-\\s*(${UNIT}))$`, "u");

/** Groups of three, or India's groups of two before the last. */
function digitsWith(decimal: string, group: string): RegExp {
  const grouped = `[1-9]\\d{0,2}([${group}'’\\s])\\d{3}(?:\\1\\d{3})*|[1-9]\\d?(?:,\\d\\d)+,\\d{3}(?<=${group}\\d{3})`;
  const scientific = `\\d(?:[${decimal}]\\d+)?[eE][-+]?\\d+|\\d+[${decimal}]\\d+[eE][-+]\\d+`;
  return new RegExp(
    `^(?:(?:\\d+|${grouped})(?:[${decimal}]\\d+)?|[${decimal}]\\d+|${scientific})$`,
  );
}
const DIGITS = { ".": digitsWith(".", ","), ",": digitsWith(",", "\\.") };
const PLAIN = { ".": /^-?\d+(?:\.\d+)?$/, ",": /^-?\d+$/ };

/** East Asian keyboards type digits and their punctuation at full width. */
export const halfWidth = (text: string): string =>
  text.replace(/[\uFF01-\uFF5E]+/g, (wide) => wide.normalize("NFKC"));

const digitsOf = (text: string): string => text.replace(/e.*|\D/gi, "").replace(/^0+/, "");

/** Whether a number would lose some of these digits. Programs may print all that a number has. */
export function isInexact(text: string): boolean {
  if (text.length <= 15 && !(text.length > 5 && text.at(-4) === "-")) return false;
  const value = Number(text);
  if (/^-?\d+$/.test(text)) return !Number.isSafeInteger(value);
  if (String(value) === text) return false;
  const digits = digitsOf(text);
  if (!Number.isFinite(value) || digits === "") return false;
  const shortest = digitsOf(String(value));
  if (digits.replace(/0+$/, "") === shortest.replace(/0+$/, "")) return false;
  return digits.length > 100 || digitsOf(value.toPrecision(digits.length)) !== digits;
}

/** Digits that name something: a leading zero, a telephone number, or more than a spreadsheet holds. */
export const isCode = (text: string): boolean => /^(?:0\d|０[０-９]|\+\d{8,}$|\d{16,}$)/.test(text);

/** Reads "-1.5", "1,234.50", "(12)", "€ 3" or "12%". Adds its unit, or "", to `units`. */
export function parseNumber(
  text: string,
  decimal: DecimalMark,
  units: Set<string>,
): number | undefined {
  if (PLAIN[decimal].test(text)) {
    units.add("");
    return isInexact(text) ? undefined : finite(Number(text));
  }
  const zero = DASH.exec(text);
  if (zero) {
    units.add(zero[1] ?? zero[2] ?? "");
    return 0;
  }
  const [, open, sign, before, inner, digits = "", trailing, after, close] =
    AMOUNT.exec(halfWidth(text)) ?? [];
  const signs = [open, sign, inner, trailing].filter(Boolean);
  const isBalanced = signs.includes("(") === Boolean(close);
  if (!DIGITS[decimal].test(digits) || signs.length > 1 || !isBalanced || (before && after)) return;
  const unit = before ?? after ?? "";
  const plain = digits.replace(decimal === "." ? /[,'’\s]/g : /[.'’\s]/g, "").replace(",", ".");
  if (isInexact(plain)) return;
  units.add(unit);
  // Dividing by 100 would turn 7.7% into 0.07700000000000001.
  const size = Number(unit === "%" ? `${plain}e-2` : plain);
  return finite(signs[0] && signs[0] !== "+" ? 0 - size : size);
}

const finite = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);
