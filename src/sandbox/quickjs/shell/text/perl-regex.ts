// Perl's patterns for `grep -P`, and Rust's for `rg`, as JavaScript's. The engine refuses what is
// left over, such as possessive counts and atomic groups.
import { unsupported } from "../system/endings";
import { CLASSES, literal, WORD } from "./brackets";
import { Regex } from "./regex";
import { PLACES } from "./regex-syntax";

const ESCAPE = String.raw`\\(?:Q.*?(?:\\E|$)|[pPx]\{[^}]*\}|[pP].|x[\da-fA-F]{2}|0[0-7]{0,2}|.)`;
const IN_CLASS = new RegExp(String.raw`${ESCAPE}|\[:\w+:\]|[[\]]`, "gsu");
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?P<|\{\d+,?\d*\}|[{}\].$^]`,
  "gsu",
);

/** What `\K` becomes: an empty group, before which a match is dropped. */
export const KEEP = "keep";

export interface PerlManner {
  ignoresCase: boolean;
  /** As in Rust, \w and \b know letters outside ASCII. */
  unicode: boolean;
  wrap(source: string): string;
}

export function perlRegex(patterns: string[], { ignoresCase, unicode, wrap }: PerlManner): Regex {
  const [start = "", modes = ""] = /^\(\?([ims]+)\)/.exec(patterns[0] ?? "") ?? [];
  if (start && patterns.length > 1) throw unsupported(`${start} with several patterns`);
  const classes: Record<string, string> = unicode
    ? { w: `${WORD}\\p{M}`, d: "\\p{Nd}" }
    : { s: "\\t-\\r ", h: "\\t \\xa0" };

  function translateEscape(token: string, inClass: boolean): string {
    const [letter = "", rest] = [token[1], token.slice(2)];
    const members = classes[letter.toLowerCase()];
    if (members && classes[letter]) return inClass ? members : `[${members}]`;
    if (members && !inClass) return `[^${members}]`;
    if (letter === "Q") return literal(rest.replace(/\\E$/, ""));
    if (letter === "x" && rest.startsWith("{")) return `\\u${rest}`;
    if (letter === "0") return literal(String.fromCharCode(Number.parseInt(`0${rest}`, 8)));
    if (/p/i.test(letter)) {
      const name = rest.replace(/[{}]/g, "");
      const isScript = /^[A-Z][a-z]{2,}$/.test(name) && !/^(Alph|Emoji|Letter|Any)/.test(name);
      return `\\${letter}{${isScript ? "Script=" : ""}${name}}`;
    }
    if (!/[a-z\d]/i.test(letter)) return literal(token.slice(1));
    if (inClass) return token;
    if (unicode && /b/i.test(letter)) return PLACES[letter] ?? token;
    const named = {
      K: `(?<${KEEP}>)`,
      A: "^",
      z: "$",
      Z: "(?=\\n?$)",
      e: "\\x1b",
      R: "(?:\\r?\\n)",
    };
    return named[letter as keyof typeof named] ?? token;
  }

  function translateClass(token: string): string {
    const open = token.startsWith("[^") ? "[^" : "[";
    const inside = token.slice(open.length, -1).replace(IN_CLASS, (part) => {
      if (part.startsWith("\\")) return translateEscape(part, true);
      return part.length > 1 ? posixClass(part.slice(2, -2)) : `\\${part}`;
    });
    // A hyphen after a class such as \w is itself.
    const hasLooseHyphen = /\\[wdsWDS]-[^\]]/.test(token);
    if (!hasLooseHyphen) return `${open}${inside}]`;
    return translateClass(token.replace(/(\\[wdsWDS])-/g, "$1\\-"));
  }

  function translate(token: string): string {
    if (token.startsWith("\\")) return translateEscape(token, false);
    if (token.startsWith("[")) return translateClass(token);
    if (token === "(?P<") return "(?<";
    if (token === ".") return modes.includes("s") ? "[^]" : "[^\\n]";
    if (token === "^") return modes.includes("m") ? "(?<![^\\n])" : "^";
    if (token === "$") return modes.includes("m") ? "(?![^\\n])" : "$";
    return token.length === 1 ? `\\${token}` : token;
  }

  const sources = patterns.map((text) => text.slice(start.length).replace(TOKEN, translate));
  // The group for \K would shift the numbers.
  if (patterns.some((text) => /\\K.*\(.*\\[1-9]/.test(text))) throw unsupported("\\1 after \\K");
  try {
    const flags = ignoresCase || modes.includes("i") ? "di" : "d";
    return new Regex(wrap(`(?:${sources.join("|")})`), flags);
  } catch (error) {
    const reason = `${error}`.split(": ").at(-1);
    throw unsupported(`the pattern ${patterns.join("|")} (${reason})`, "Use JavaScript's syntax.");
  }
}

/** In these dialects, a class such as [:alpha:] holds only ASCII. */
function posixClass(name: string): string {
  const members = name === "word" ? "\\w" : CLASSES.get(name);
  if (!members) throw new Error(`invalid character class [:${name}:]`);
  const regex = new RegExp(`[${members}]`, "u");
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  return literal(ascii.filter((character) => regex.test(character)).join(""));
}
