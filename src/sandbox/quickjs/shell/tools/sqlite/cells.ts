// How each mode of `sqlite3` writes a value.
import { quoteText, type SqlValue, toHex } from "../../../../../tables/sqlite/values";
import { decode } from "../../system/bytes";

/** `text` is SQLite's own, and nothing for NULL. */
export interface Cell {
  value: SqlValue;
  text?: string;
}

export const textCell = (text: string): Cell => ({ value: text, text });

/** As C sees it. */
export const textOf = ({ value, text }: Cell): string | undefined =>
  (value instanceof Uint8Array ? decode(value) : text)?.split("\0", 1)[0];

/** With every digit that it takes to be read back the same. */
function realText(value: number): string {
  if (!Number.isFinite(value)) return value < 0 ? "-9.0e+999" : "9.0e+999";
  const text = Math.abs(value) < 1e15 ? String(value) : value.toExponential();
  return text.replace(/^-?\d+(?=e|$)/, "$&.0").replace(/e-(\d)$/, "e-0$1");
}

export function toLiteral({ value }: Cell): string {
  if (value instanceof Uint8Array) return `X'${toHex(value)}'`;
  if (typeof value === "number") return realText(value);
  if (typeof value !== "string") return value === null ? "NULL" : String(value);
  // Neither of these would survive being read as lines of text.
  return quoteText(value).replaceAll("\r", "'||char(13)||'").replaceAll("\0", "'||char(0)||'");
}

export function toJson(cell: Cell): string {
  const { value } = cell;
  if (value instanceof Uint8Array) {
    const text = Array.from(value, (byte) => String.fromCharCode(byte)).join("");
    const escaped = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
    return JSON.stringify(text).replace(/[\x7f-\xff]/g, escaped);
  }
  return value === null || typeof value === "string" ? JSON.stringify(value) : toLiteral(cell);
}

export function toCsv(text: string, separator: string): string {
  const isPlain = /^[!#-&(-~]+$/.test(text) && !text.includes(separator);
  return isPlain ? text : `"${text.replaceAll('"', '""')}"`;
}

const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;", "'": "&#39;" };

export const toHtml = (text: string): string =>
  text.replace(/[<>&"']/g, (character) => ENTITIES[character as keyof typeof ENTITIES]);
