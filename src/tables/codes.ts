// Cells that can be read as numbers, and may not be meant as any.
import { parseBareDate } from "./dates";
import { listed, quoted, textOf, type Value } from "./table";

const SAMPLE_CELLS = 100;
/** Only a last zero or an exponent gives a number a second spelling. */
const PADDED = /0\s*$(?<=[.,]\d+\s*)|\de/i;
export const NAMES_A_DATE =
  /date|datum|fecha|^(day|data|dato|dag|tag|jour|día|when|due|dob|start|end)$|birth|born|[ _](at|on)$|^[a-z]{3,}ed$|дата|日/i;
const NAMES_A_CODE =
  /(?<![a-z])(id|no|nr|ref|sku|zip|plz|ean|upc|isbn|icd\d*|account|konto)(?![a-z])|code|phone|version|postal|#/i;
const NAMES_AN_AMOUNT =
  /amount|price|cost|salar|wage|pay|paid|income|revenue|sales|total|sum|count|value|pop|balance|budget|miles|km/i;
/** The days of 2009 to 2034. */
const [FIRST_DAY, LAST_DAY] = [40_000, 49_000];

/** Why a column is better left as text, if it is. `values` are its cells as numbers. */
export function whyCodes(
  name: string,
  cells: Value[],
  values: Value[],
  isStoredAsText: boolean,
): string | undefined {
  const equal = wouldBeEqual(cells, values);
  if (equal) return `As numbers, ${quoted(equal[0])} and ${quoted(equal[1])} would be the same.`;
  const texts = () =>
    cells.flatMap((cell, row) => (values[row] === null ? [] : textOf(cell).trim()));
  const lettered = cells.find((cell) => typeof cell === "string" && /^\d+e\d+$/i.test(cell));
  if (lettered && texts().every((text) => /^\d+(e\d+)?$/i.test(text))) {
    return `${quoted(lettered)} may be a code, or a power of ten.`;
  }
  if (isStoredAsText && lookLikeCodes(name, texts())) {
    return "The file stores these as text, and they look like codes.";
  }
  return undefined;
}

/** Two cells that differ in their digits but not in value, such as 1.1 and 1.10. Zero has many spellings. */
function wouldBeEqual(cells: Value[], values: Value[]): [Value, Value] | undefined {
  const digitsOf = (cell: Value) =>
    textOf(cell)
      .replace(/[^\de]/gi, "")
      .replace(/^0+/, "");
  const padded = new Map<Value, Value>();
  for (const [row, cell] of cells.entries()) {
    if (typeof cell === "string" && values[row] && PADDED.test(cell)) padded.set(values[row], cell);
  }
  if (padded.size === 0) return undefined;
  for (const [row, cell] of cells.entries()) {
    const other = padded.get(values[row] ?? null);
    if (other && other !== cell && digitsOf(other) !== digitsOf(cell)) return [cell, other];
  }
  return undefined;
}

/** Digits of one length, or with a last zero that the other cells show is no padding. */
function lookLikeCodes(name: string, texts: string[]): boolean {
  if (!texts.every((text) => /^\d+(\.\d+)?$/.test(text))) return false;
  if (NAMES_A_CODE.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, " "))) return true;
  const decimals = new Set(texts.map((text) => text.split(".")[1]?.length ?? 0));
  if (decimals.size > 1) return texts.some((text) => /\.\d*0$/.test(text));
  const [{ length } = ""] = texts;
  const isOneLength = length > 3 && texts.every((text) => text.length === length);
  return decimals.has(0) && isOneLength && !NAMES_AN_AMOUNT.test(name);
}

/** Whether numbers may be a spreadsheet's count of days, or dates such as 20260325. */
export function mayBeDays(name: string, values: Value[]): boolean {
  const all = (test: (value: Value) => boolean) =>
    values.every((value) => value === null || test(value));
  if (NAMES_A_DATE.test(name))
    return all((value) => /^(19|20)/.test(parseBareDate(textOf(value)) ?? ""));
  if (NAMES_AN_AMOUNT.test(name) || NAMES_A_CODE.test(name)) return false;
  return all((value) => Number(value) > FIRST_DAY && Number(value) < LAST_DAY);
}

/** What follows the figures in a column of text, such as "DR" and "CR", or "kg". */
export function markAfterFigures(cells: Value[]): string | undefined {
  const texts = cells.slice(0, SAMPLE_CELLS).flatMap((cell) => textOf(cell).trim() || []);
  const marks = texts.map((text) => /^[-+\p{Sc}]?\d[\d.,' ]*?(?: ?(\p{L}{1,3}\.?))?$/u.exec(text));
  const distinct = new Set(marks.flatMap((match) => match?.[1] ?? []));
  return marks.includes(null) || distinct.size === 0 || distinct.size > 3
    ? undefined
    : listed([...distinct]);
}
