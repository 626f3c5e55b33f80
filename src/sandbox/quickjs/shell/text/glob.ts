// The shell's patterns, with the extended ones such as @(a|b). A backslash makes a character plain.
import { unsupported } from "../system/endings";
import { readBracket } from "./brackets";
import { Regex } from "./regex";
import { exactly, type Piece, sourceOf } from "./regex-syntax";

const ANY: Piece = { type: "character", source: "[^]" };
const COUNTS: Record<string, [number, number]> = {
  "?": [0, 1],
  "*": [0, Infinity],
  "+": [1, Infinity],
};

type Part = Piece | { type: "not"; piece: Piece };

export const escapeGlob = (text: string): string => text.replace(/[^\w/.]/gu, "\\$&");
export const unescapeGlob = (glob: string): string => glob.replace(/\\(.)/gs, "$1");
export const hasWildcard = (glob: string): boolean =>
  /[*?]|\[.+\]|[+@!]\(/s.test(glob.replace(/\\./gs, "_"));

function readGlob(glob: string, extended: boolean): Part[] {
  let at = 0;
  function sequence(isInner: boolean): Part[] {
    const parts: Part[] = [];
    while (at < glob.length && !(isInner && "|)".includes(glob.charAt(at)))) parts.push(part());
    return parts;
  }
  function character(): string {
    const [found = "\\"] = glob.slice(at, at + 2);
    at += found.length;
    return found;
  }
  function part(): Part {
    const sign = character();
    if (extended && "?*+@!".includes(sign) && glob[at] === "(" && glob.includes(")", at)) {
      const branches: Piece[][] = [];
      while (at < glob.length && glob[at++] !== ")") branches.push(plain(sequence(true)));
      const piece: Piece = { type: "group", branches };
      const [least, most] = COUNTS[sign] ?? [1, 1];
      return sign === "!" ? { type: "not", piece } : { type: "repeat", piece, least, most };
    }
    if (sign === "*") return { type: "repeat", piece: ANY, least: 0, most: Infinity };
    if (sign === "?") return ANY;
    const bracket = sign === "[" && readBracket(glob, at, "!^", readEscape);
    if (!bracket) return exactly(sign === "\\" ? character() : sign);
    at = bracket.end;
    return { type: "character", source: `[${bracket.isNegated ? "^" : ""}${bracket.members}]` };
  }
  return sequence(false);
}

function readEscape([, character = ""]: string): [string, number] {
  return [character, character.length + 1];
}

function plain(parts: Part[]): Piece[] {
  const pieces = parts.filter((part) => part.type !== "not");
  if (pieces.length < parts.length) throw unsupported("!(…) in this place", "Use grep -v or sed.");
  return pieces;
}

/** Finds the glob's longest match inside a text, perhaps tied to its start or its end. */
export function globRegex(glob: string, tie?: "^" | "$"): Regex {
  const pieces = plain(readGlob(glob, true));
  if (tie) pieces.splice(tie === "^" ? 0 : pieces.length, 0, { type: "place", source: tie });
  const tree: Piece = { type: "group", branches: [pieces] };
  return new Regex(sourceOf(tree), "", tree);
}

/** Tests whether a whole text matches. */
export function globTest(glob: string, { ignoresCase = false, extended = false } = {}) {
  function testOf(parts: Part[]): (text: string) => boolean {
    const at = parts.findIndex(({ type }) => type === "not");
    const negated = parts[at];
    if (negated?.type !== "not") {
      const regex = new RegExp(
        `^${plain(parts).map(sourceOf).join("")}$`,
        ignoresCase ? "ui" : "u",
      );
      return (text) => regex.test(text);
    }
    const [head, middle] = [testOf(parts.slice(0, at)), testOf([negated.piece])];
    const tail = testOf(parts.slice(at + 1));
    return (text) => {
      for (let start = 0; start <= text.length; start++) {
        if (!head(text.slice(0, start))) continue;
        for (let end = start; end <= text.length; end++)
          if (!middle(text.slice(start, end)) && tail(text.slice(end))) return true;
      }
      return false;
    };
  }
  return testOf(readGlob(glob, extended));
}
