// strptime.
import { unsupported } from "../system/endings";
import { literal } from "../text/brackets";
import { MONTHS, SHORTHANDS, WEEKDAYS } from "./format";

const namesOf = (names: string[]) => [...names, ...names.map((name) => name.slice(0, 3))].join("|");
const [DAY, TWELVE, SIXTY] = ["3[01]|[12]\\d|0?[1-9]", "1[0-2]|0?[1-9]", "[0-5]?\\d"];

const FIELDS: Record<string, string> = {
  a: namesOf(WEEKDAYS),
  b: namesOf(MONTHS),
  d: DAY,
  H: "2[0-3]|[01]?\\d",
  I: TWELVE,
  j: "\\d{1,3}",
  M: SIXTY,
  m: TWELVE,
  p: "[ap]m",
  S: `60|${SIXTY}`,
  s: "\\d+",
  Y: "\\d{1,4}",
  y: "\\d\\d?",
  Z: "\\S*",
  z: "Z|[-+]\\d\\d(?::?\\d\\d)?",
};
const SAME: Record<string, string> = { A: "a", B: "b", e: "d", k: "H", l: "I" };

const spelledOut = (template: string): string =>
  template.replace(/%-?(.)/gs, (_, letter) =>
    SHORTHANDS[letter] ? spelledOut(SHORTHANDS[letter]) : `%${letter}`,
  );

/** The clock's reading, as if in UTC, and how much of the text gave it. A zone is passed over. */
export function scanTime(
  text: string,
  template: string,
): { reading: number; length: number } | undefined {
  const source = spelledOut(template).replace(/%(.)|(\s+)|./gsu, (whole, given, spaces) => {
    if (spaces) return "\\s*";
    if (!given || given === "%") return literal(given ?? whole);
    const letter = SAME[given] ?? given;
    if (!FIELDS[letter]) throw unsupported(`${whole} in strptime`);
    // As in C, a field takes all that it can and gives nothing back.
    return `\\s*(?=(?<${letter}>${FIELDS[letter]}))\\k<${letter}>`;
  });
  const match = new RegExp(`^${source}`, "iu").exec(text);
  if (!match) return undefined;
  const { Y, y, m, b, d, j, H, I, p, M = 0, S = 0, s } = match.groups ?? {};
  const year = Number(Y ?? (y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : 1900));
  const named = MONTHS.findIndex((name) => name.toLowerCase().startsWith(b?.toLowerCase() ?? ""));
  const hour = I ? (Number(I) % 12) + (p?.toLowerCase() === "pm" ? 12 : 0) : Number(H ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(year, m ? Number(m) - 1 : named, Number(d ?? j ?? 0));
  date.setUTCHours(hour, Number(M), Number(S));
  return { reading: s ? Number(s) * 1000 : date.getTime(), length: match[0].length };
}
