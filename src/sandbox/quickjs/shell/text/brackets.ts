// Bracket expressions, which globs and regular expressions share.

export const WORD = "\\p{Alphabetic}\\p{Nd}_";
export const SPACE = "\\t-\\r \\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000";
const GRAPHIC = "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\xa0";

/** The inside of a JavaScript class, for each of POSIX's. */
export const CLASSES = new Map([
  ["alpha", "\\p{Alphabetic}"],
  ["digit", "0-9"],
  ["alnum", "\\p{Alphabetic}\\p{Nd}"],
  ["upper", "\\p{Uppercase}"],
  ["lower", "\\p{Lowercase}"],
  ["space", SPACE],
  ["blank", "\\t \\u1680\\u2000-\\u2006\\u2008-\\u200a\\u205f\\u3000"],
  ["punct", "\\p{P}\\p{S}"],
  ["print", `${GRAPHIC}\\p{Zs}`],
  ["graph", GRAPHIC],
  ["cntrl", "\\p{Cc}"],
  ["xdigit", "0-9A-Fa-f"],
]);

/** JavaScript's pattern for exactly this text. */
export const literal = (text: string): string =>
  text.replace(/[^\w ]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

export interface Bracket {
  /** The inside of a JavaScript class. */
  members: string;
  isNegated: boolean;
  end: number;
}

/**
 * Reads from just after a `[`, and gives nothing if it is never closed. Where a backslash escapes,
 * `readEscape` gives the character that it stands for and the escape's length.
 */
export function readBracket(
  text: string,
  start: number,
  negators: string,
  readEscape?: (rest: string) => [string, number] | undefined,
): Bracket | undefined {
  const isNegated = negators.includes(text[start] ?? "]");
  const first = start + Number(isNegated);
  let at = first;
  function character(): string {
    const rest = text.slice(at, at + 8);
    const named = /^\[([.=])(.)\1\]/u.exec(rest);
    const [plain = ""] = rest;
    const found = named ? ([named[2] ?? "", named[0].length] as const) : undefined;
    const [value, length] =
      found ?? ((plain === "\\" && readEscape?.(rest)) || [plain, plain.length]);
    at += length;
    return value;
  }
  let members = "";
  while (at === first || text[at] !== "]") {
    if (at >= text.length) return undefined;
    const [named, name = ""] = /^\[:(\w*):\]/.exec(text.slice(at, at + 16)) ?? [];
    if (named) {
      if (!CLASSES.has(name)) throw new Error(`invalid character class ${named}`);
      members += CLASSES.get(name);
      at += named.length;
      continue;
    }
    const low = character();
    if (text[at] !== "-" || (text[at + 1] ?? "]") === "]") {
      members += literal(low);
      continue;
    }
    at++;
    const high = character();
    if ((low.codePointAt(0) ?? 0) <= (high.codePointAt(0) ?? 0))
      members += `${literal(low)}-${literal(high)}`;
    // A glob matches nothing with such a range.
    else if (!negators.includes("!")) throw new Error(`invalid range ${low}-${high}`);
  }
  return { members, isNegated, end: at + 1 };
}
