// Reads POSIX regular expressions, with GNU's additions, into a tree of JavaScript's pieces.
import { byteAsText, joinBytes, STRAY } from "../system/bytes";
import { literal, readBracket, SPACE, WORD } from "./brackets";
import { CONTROLS } from "./escapes";

export type Piece =
  | { type: "reference"; source: string; index: number }
  | {
      type: "character" | "place";
      source: string /** The text, if it matches only that. */;
      only?: string;
    }
  | { type: "group"; branches: Piece[][] /** Its number, if it captures. */; index?: number }
  | { type: "repeat"; piece: Piece; least: number; most: number };

export interface Syntax {
  extended?: boolean;
  /** sed and awk read escapes such as \t and \x41, and grep does not. */
  escapes?: "sed" | "awk";
  /** ^ and $ match at each line. */
  multiline?: boolean;
  /** A character is a byte, so that `.` matches one that is not UTF-8. */
  bytewise?: boolean;
  /** Told of an escape that means nothing. */
  warn?(message: string): void;
}

const W = `[${WORD}]`;
const BOUNDARY = `(?:(?<=${W})(?!${W})|(?<!${W})(?=${W}))`;
export const PLACES: Record<string, string> = {
  "<": `(?<!${W})(?=${W})`,
  ">": `(?<=${W})(?!${W})`,
  b: BOUNDARY,
  B: `(?!${BOUNDARY})`,
  "`": "^",
  "'": "$",
};
const CODES = {
  sed: /^\\(?:[afnrtv]|x[\da-fA-F]{1,2}|o[0-7]{1,3}|d\d{1,3})/,
  awk: /^\\(?:[abfnrtv]|x[\da-fA-F]{1,2}|[0-7]{1,3})/,
};

/** The character that an escape such as \t or \x41 at the start stands for, and its length. */
export function readCode(text: string, dialect?: "sed" | "awk"): [string, number] | undefined {
  const [code] = (dialect && CODES[dialect].exec(text)) ?? [];
  if (!code) return undefined;
  const kind = code.charAt(1);
  const radix = kind === "x" ? 16 : kind === "d" ? 10 : 8;
  const byte = Number.parseInt(code.replace(/^\\[xod]?/, ""), radix);
  return [CONTROLS[kind] ?? byteAsText(byte & 255), code.length];
}

export const exactly = (only: string): Piece => ({
  type: "character",
  source: literal(only),
  only,
});

export function readRegex(text: string, syntax: Syntax): Piece {
  const { extended, escapes } = syntax;
  const sign = extended ? "" : "\\";
  const strays = syntax.bytewise ? "" : STRAY;
  const one = (source: string): Piece => ({ type: "character", source });
  const place = (source: string): Piece => ({ type: "place", source });
  let [at, depth, groups] = [0, 0, 0];

  const isAt = (token: string) => text.startsWith(token, at);
  const endsBranch = () => at >= text.length || isAt(`${sign}|`) || (depth > 0 && isAt(`${sign})`));
  function take(token: string): boolean {
    const found = isAt(token);
    if (found) at += token.length;
    return found;
  }

  function alternatives(index?: number): Piece {
    const branches = [branch()];
    while (take(`${sign}|`)) branches.push(branch());
    return { type: "group", branches, index };
  }

  function branch(): Piece[] {
    const pieces: Piece[] = [];
    while (!endsBranch()) {
      const last = pieces.at(-1);
      const range = last && (extended || last.type !== "place") ? count() : undefined;
      if (last && range) pieces.splice(-1, 1, { type: "repeat", piece: last, ...range });
      else pieces.push(atom(!last));
    }
    return pieces;
  }

  function count(): { least: number; most: number } | undefined {
    if (take("*")) return { least: 0, most: Infinity };
    if (take(`${sign}+`)) return { least: 1, most: Infinity };
    if (take(`${sign}?`)) return { least: 0, most: 1 };
    if (!isAt(`${sign}{`)) return undefined;
    const interval = extended ? /^\{(?!\})(\d*)(,?)(\d*)\}/ : /^\\\{(\d*)(,?)(\d*)\\\}/;
    const [whole, low, comma, high] = interval.exec(text.slice(at)) ?? [];
    if (!whole && extended && escapes !== "sed") return undefined;
    const [least, most] = [Number(low), comma ? Number(high || Infinity) : Number(low)];
    if (!whole || least > most || least > 32767) throw new Error("invalid content of {}");
    at += whole.length;
    return { least, most };
  }

  function atom(isFirst: boolean): Piece {
    if (take(`${sign}(`)) {
      depth++;
      const group = alternatives(++groups);
      if (!take(`${sign})`)) throw new Error(`unmatched ${sign}(`);
      depth--;
      return group;
    }
    if (isAt(`${sign})`) && (!extended || escapes === "sed")) throw new Error(`unmatched ${sign})`);
    if (extended && isFirst && /[*+?]/.test(text.charAt(at)) && !(escapes === "awk" && at === 0))
      throw new Error(`nothing comes before ${text[at]}. For Perl's syntax, use grep -P or node.`);
    if (take("[")) return bracket();
    if (take(".")) return one(`[^${strays}${syntax.multiline ? "\\n" : ""}]`);
    if ((extended || isFirst) && take("^")) return place(syntax.multiline ? "(?<![^\\n])" : "^");
    if (take("$"))
      return extended || endsBranch() ? place(syntax.multiline ? "(?![^\\n])" : "$") : one("\\$");
    return isAt("\\") ? escapedAtom() : exactly(character());
  }

  function character(): string {
    const [found = ""] = text.slice(at, at + 2);
    at += found.length;
    return found;
  }

  function escapedAtom(): Piece {
    let coded = "";
    // Several bytes may spell one character.
    for (let code = readCode(text.slice(at), escapes); code; ) {
      coded = syntax.bytewise ? code[0] : joinBytes(coded + code[0]);
      at += code[1];
      const isPartial = !syntax.bytewise && !coded.isWellFormed();
      code = isPartial ? readCode(text.slice(at), escapes) : undefined;
    }
    if (coded) return one(`(?:${literal(coded)})`);
    at++;
    const letter = character();
    if (letter === "") throw new Error("trailing backslash");
    const found = PLACES[letter === "y" && escapes === "awk" ? "b" : letter];
    if (found) return place(found);
    const members = { w: WORD, s: SPACE }[letter.toLowerCase()];
    if (members) return one(/[ws]/.test(letter) ? `[${members}]` : `[^${members}${strays}]`);
    if (/[1-9]/.test(letter)) {
      if (Number(letter) > groups) throw new Error(`invalid back reference \\${letter}`);
      return { type: "reference", source: `(?:\\${letter})`, index: Number(letter) };
    }
    if (letter === "d" && escapes !== "sed") syntax.warn?.("\\d matches the letter d. Use [0-9].");
    return exactly(letter);
  }

  function bracket(): Piece {
    if (/^:[a-z]+:\]/.test(text.slice(at)) && escapes !== "awk")
      throw new Error("character class syntax is [[:space:]], not [:space:]");
    const found = readBracket(text, at, "^", (rest) => {
      const code = readCode(rest, escapes);
      return code ?? (escapes === "awk" ? [rest.charAt(1), 2] : undefined);
    });
    if (!found) throw new Error("unmatched [");
    at = found.end;
    return one(found.isNegated ? `[^${found.members}${strays}]` : `[${found.members}]`);
  }

  return alternatives();
}

export function sourceOf(piece: Piece): string {
  if (piece.type === "group") {
    const branches = piece.branches.map((branch) => branch.map(sourceOf).join(""));
    return `(${piece.index ? "" : "?:"}${branches.join("|")})`;
  }
  if (piece.type !== "repeat") return piece.source;
  return `(?:${sourceOf(piece.piece)}){${piece.least},${piece.most === Infinity ? "" : piece.most}}`;
}
