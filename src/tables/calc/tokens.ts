// The words of a formula, as a file stores it: in English, with commas, and without its "=".
import { utils } from "@e965/xlsx";

export const [MAX_ROWS, MAX_COLUMNS] = [1_048_576, 16_384];

const NAME = String.raw`[\p{L}_\\][\p{L}\p{M}\d_.\\?]*`;
const BARE_SHEET = String.raw`[^\s()+*/^&=<>,;:'"!{}%@#$\[\]\-]+`;
const SHEET = String.raw`'(?:[^']|'')+'|\[\d+\](?:${BARE_SHEET})?|${BARE_SHEET}(?::${BARE_SHEET})?`;
const [COLUMN, ROW] = [String.raw`\$?[A-Z]{1,3}`, String.raw`\$?\d+`];
const INSIDE_BRACKETS = String.raw`'.|[^\[\]']`;

const PATTERNS = {
  space: String.raw`\s+`,
  text: '"(?:[^"]|"")*"',
  error: "#(?:N/A|[A-Z/0]+[!?])",
  cells: String.raw`(?:${COLUMN}${ROW}(?::${COLUMN}${ROW})?|${COLUMN}:${COLUMN}|${ROW}:${ROW})(?![\p{L}\d_.(\[!])`,
  number: String.raw`(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?`,
  call: String.raw`${NAME}\(`,
  table: String.raw`(?:${NAME})?\[(?:${INSIDE_BRACKETS}|\[(?:${INSIDE_BRACKETS})*\])*\]`,
  name: NAME,
  sign: "<[>=]|>=|[^]",
};
const KINDS = Object.keys(PATTERNS) as Token["kind"][];
const TOKEN = new RegExp(`(?:(${SHEET})!)?(?:(${Object.values(PATTERNS).join(")|(")}))`, "giu");

export interface Token {
  kind: keyof typeof PATTERNS;
  text: string;
  /** What stands before "!", with its quotes. */
  sheet?: string;
}

export function tokensOf(formula: string): Token[] {
  return Array.from(formula.matchAll(TOKEN), ([, sheet, ...groups]) => {
    const at = groups.findIndex((group) => group !== undefined);
    const [kind = "sign", text = ""] = [KINDS[at], groups[at]];
    // A name such as TAX2026000 or YTD1 lies outside every sheet.
    return { kind: kind === "cells" && !boundsOf(text) ? "name" : kind, text, sheet };
  });
}

export const joined = (tokens: Token[]): string =>
  tokens.map(({ sheet, text }) => (sheet ? `${sheet}!${text}` : text)).join("");

export const unquoted = (sheet: string): string =>
  sheet.replace(/^'(.*)'$/s, (_, name: string) => name.replaceAll("''", "'"));

/** Rows and columns count from 0, and both ends are inside. */
export interface Bounds {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Of B2, $B$2:C9, B:C or 2:9. Nothing, if that is no place in a sheet. */
export function boundsOf(cells: string): Bounds | undefined {
  const [, c1, r1, c2 = c1, r2 = r1] =
    /^([A-Z]*)(\d*)(?::([A-Z]*)(\d*))?$/.exec(cells.replaceAll("$", "").toUpperCase()) ?? [];
  if (!c1 !== !c2 || !r1 !== !r2 || !(cells.includes(":") ? c1 || r1 : c1 && r1)) return undefined;
  const rows = r1 ? [Number(r1) - 1, Number(r2) - 1] : [0, MAX_ROWS - 1];
  const columns = c1 && c2 ? [c1, c2].map(utils.decode_col) : [0, MAX_COLUMNS - 1];
  const [top, bottom] = [Math.min(...rows), Math.max(...rows)];
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const isInside = top >= 0 && bottom < MAX_ROWS && right < MAX_COLUMNS;
  return isInside ? { top, left, bottom, right } : undefined;
}

export const spelled = ({ top, left, bottom, right }: Bounds): string =>
  utils.encode_range({ r: top, c: left }, { r: bottom, c: right });

/** The formula as it is when copied so many rows down and columns to the right. */
export function shifted(formula: string, down: number, across: number): string {
  const move = (part: string, isFixed: string, column?: string, row?: string) => {
    if (isFixed) return part;
    const index = column ? utils.decode_col(column.toUpperCase()) + across : Number(row) - 1 + down;
    return index < 0 ? "?" : column ? utils.encode_col(index) : String(index + 1);
  };
  const tokens = tokensOf(formula).map((token) => {
    if (token.kind !== "cells") return token;
    const text = token.text.replace(/(\$?)(?:([A-Z]+)|(\d+))/gi, move);
    return { ...token, text: boundsOf(text) ? text : "#REF!" };
  });
  return joined(tokens);
}
