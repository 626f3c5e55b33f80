// Most formats only dress a number. These say what it is: a code with leading zeros, or a length of time.
import { attribute, tags } from "./xml";

const BUILT_IN = {
  18: "h:mm",
  19: "h:mm:ss",
  20: "h:mm",
  21: "h:mm:ss",
  45: "mm:ss",
  46: "[h]:mm:ss",
};
const NUMBER_CELL =
  /<c r="(\w+)" s="(\d+)"(?: t="n")?>(?:<f[^<>]*>(?:[^<]*<\/f>)?)?<v>([^<]+)<\/v>/g;

type Spell = (value: number) => string | undefined;

/** Turns a sheet's numbers in those formats into text. */
export function spellOut(sheet: string, styles: string): string {
  const codes = new Map<string | undefined, string | undefined>([
    ...Object.entries(BUILT_IN),
    ...tags(styles, "numFmt").map(
      (tag) => [attribute(tag, "numFmtId"), attribute(tag, "formatCode")] as const,
    ),
  ]);
  const cellStyles = tags(/<cellXfs.*<\/cellXfs>/s.exec(styles)?.[0] ?? "", "xf");
  const spells = cellStyles.map((tag) => spellFor(codes.get(attribute(tag, "numFmtId"))));
  if (!spells.some(Boolean)) return sheet;
  return sheet.replace(NUMBER_CELL, (cell, place: string, style: string, value: string) => {
    const text = spells[Number(style)]?.(Number(value));
    return text === undefined ? cell : `<c r="${place}" t="str"><v>${text}</v>`;
  });
}

function spellFor(given = ""): Spell | undefined {
  const code = given.replace(/\\|&quot;|\[\$.*?\]|;@$/g, "");
  if (/\[(h+|m+|s+)\]/i.test(code)) return asClock;
  if (/^[hm]+:/i.test(code)) return (days) => (days >= 0 && days < 1 ? asClock(days) : undefined);
  if (!/^0[0 -]+0$/.test(code)) return undefined;
  const length = code.replace(/[ -]/g, "").length;
  return (value) => {
    const digits = [...String(value).padStart(length, "0")];
    if (!Number.isSafeInteger(value) || value < 0 || digits.length > length) return undefined;
    return code.replace(/0/g, () => digits.shift() ?? "");
  };
}

function asClock(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return (
    (days < 0 ? "-" : "") + parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":")
  );
}
