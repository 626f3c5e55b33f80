import { unsupported } from "../system/endings";
import { after, lengthOf } from "./characters";
import { type Piece, readRegex, type Syntax, sourceOf } from "./regex-syntax";

export type Match = RegExpExecArray;

/**
 * A pattern on JavaScript's engine, which takes the first way to match where POSIX wants the
 * longest. Given the pattern's tree, this looks for a longer match wherever there could be one.
 */
export class Regex {
  /** The groups whose text may differ from what POSIX gives. */
  readonly unsure: number[] = [];
  readonly #search: RegExp;
  readonly #tester: RegExp;
  readonly #tree: Piece | undefined;
  /** A back reference has no ends of its own to follow, so longer matches are found by trial. */
  readonly #triesLonger: boolean;
  readonly #sticky = new Map<string, RegExp>();
  readonly #flags: string;
  /** Every match has this in it. Looking for it first spares `.*x` a search from every place. */
  readonly #needed: string;

  constructor(
    readonly source: string,
    flags = "",
    tree?: Piece,
  ) {
    this.#flags = `u${flags}`;
    this.#search = new RegExp(source, `g${this.#flags}`);
    this.#tester = new RegExp(source, this.#flags);
    const runs = tree && !flags.includes("i") ? outlineOf(tree).split("\0") : [];
    this.#needed = runs.reduce((best, run) => (run.length > best.length ? run : best), "");
    const pieces = tree ? piecesIn(tree) : [];
    for (const piece of pieces) {
      // JavaScript forgets a group's text on each round of a repeat, and POSIX does not.
      if (piece.type === "repeat" && piece.most > 1) this.unsure.push(...optionalIn(piece.piece));
      // And it lets a reference to a group that took no part match.
      if (piece.type === "reference" && tree && optionalIn(tree, piece).includes(piece.index))
        throw unsupported(
          `\\${piece.index} for a group that may not match`,
          "Put the ? inside the group.",
        );
    }
    const hasReference = pieces.some(({ type }) => type === "reference");
    this.#triesLonger =
      hasReference && pieces.some((piece) => piece.type === "repeat" || offersChoice(piece));
    this.#tree = pieces.some(offersChoice) && !hasReference ? tree : undefined;
  }

  static posix(text: string, syntax: Syntax, flags = ""): Regex {
    const tree = readRegex(text, syntax);
    return new Regex(sourceOf(tree), flags, tree);
  }

  get groups(): number {
    return (new RegExp(`${this.source}|`, "u").exec("")?.length ?? 1) - 1;
  }

  /** False only if nothing in the text matches. */
  mayMatch(text: string, from = 0): boolean {
    return text.includes(this.#needed, from);
  }

  test(text: string): boolean {
    return this.mayMatch(text) && this.#tester.test(text);
  }

  find(text: string, from = 0): Match | null {
    if (!this.mayMatch(text, from)) return null;
    this.#search.lastIndex = from;
    const first = this.#search.exec(text);
    if (first && this.#triesLonger) return this.#lengthened(first, text);
    if (!first || !this.#tree || endOf(first) === text.length) return first;
    const end = this.#ends(this.#tree, text, [first.index]).reduce((a, b) => Math.max(a, b), 0);
    if (end <= endOf(first)) return first;
    const ending = `(?=[^]{${lengthOf(text.slice(end))}}$)`;
    return this.#matchAt(`(?:${this.source})${ending}`, text, first.index);
  }

  /** As in sed and awk, an empty match right after another is none. */
  *findAll(text: string): Generator<Match> {
    let lastEnd = -1;
    for (let match = this.find(text); match; ) {
      const end = endOf(match);
      if (end > lastEnd) yield match;
      lastEnd = end;
      match = end < text.length ? this.find(text, match[0] ? end : after(text, end)) : null;
    }
  }

  /** `change` is given each match and its number from 1, and may give nothing to keep it. */
  replace(text: string, change: (match: Match, n: number) => string | undefined, most = Infinity) {
    let [result, end, n, count] = ["", 0, 0, 0];
    for (const match of this.findAll(text)) {
      const replacement = change(match, ++n);
      if (replacement === undefined) continue;
      result += text.slice(end, match.index) + replacement;
      end = endOf(match);
      if (++count >= most) break;
    }
    return { text: result + text.slice(end), count };
  }

  #lengthened(first: Match, text: string): Match {
    // Places such as \b look back one character. Counting from there keeps long lines quick.
    const start = Math.min(first.index, 2);
    const rest = text.slice(first.index - start);
    for (let match = first; ; ) {
      const least = lengthOf(rest.slice(0, start + match[0].length)) + 1;
      const longer = this.#matchAt(`(?:${this.source})(?<=[^]{${least}})`, rest, start);
      if (!longer) return match;
      match = Object.assign(longer, { index: first.index, input: text });
    }
  }

  /** Every place where the piece can end, from any of the starts. */
  #ends(piece: Piece, text: string, starts: number[]): number[] {
    if (starts.length === 0) return starts;
    if (piece.type === "group") {
      const follow = (places: number[], next: Piece) => this.#ends(next, text, places);
      return [...new Set(piece.branches.flatMap((branch) => branch.reduce(follow, starts)))];
    }
    if (piece.type !== "repeat") {
      const matches = starts.map((start) => this.#matchAt(piece.source, text, start));
      return matches.filter((match) => match !== null).map(endOf);
    }
    const reached = new Set<number>();
    for (let times = 0, places = starts; places.length > 0; times++) {
      if (times >= piece.least) {
        places = places.filter((place) => !reached.has(place));
        for (const place of places) reached.add(place);
      }
      places = times < piece.most ? this.#ends(piece.piece, text, places) : [];
    }
    return [...reached];
  }

  #matchAt(source: string, text: string, start: number): Match | null {
    const regex = this.#sticky.get(source) ?? new RegExp(source, `y${this.#flags}`);
    this.#sticky.set(source, regex);
    regex.lastIndex = start;
    return regex.exec(text);
  }
}

export const endOf = (match: Match): number => match.index + match[0].length;

/** The characters that a piece always has, with a NUL for anything else. */
function outlineOf(piece: Piece): string {
  if (piece.type !== "group") return (piece.type === "character" && piece.only) || "\0";
  return piece.branches.length === 1 ? piece.branches.flat().map(outlineOf).join("") : "\0";
}

function piecesIn(piece: Piece): Piece[] {
  if (piece.type === "group") return [piece, ...piece.branches.flat().flatMap(piecesIn)];
  return piece.type === "repeat" ? [piece, ...piecesIn(piece.piece)] : [piece];
}

/** The groups that a match of the piece may pass by, even one that reaches `reached`. */
function optionalIn(piece: Piece, reached?: Piece): number[] {
  const isReached = (part: Piece) => reached !== undefined && piecesIn(part).includes(reached);
  const within = (parts: Piece[], isOptional: boolean) =>
    isOptional && !parts.some(isReached)
      ? parts.flatMap(piecesIn).flatMap((part) => (part.type === "group" && part.index) || [])
      : parts.flatMap((part) => optionalIn(part, reached));
  if (piece.type === "repeat") return within([piece.piece], piece.least === 0);
  if (piece.type !== "group") return [];
  return piece.branches.flatMap((branch) => within(branch, piece.branches.length > 1));
}

/** Where only single characters repeat, the greedy match is the longest. */
const offersChoice = (piece: Piece): boolean =>
  piece.type === "group"
    ? piece.branches.length > 1
    : piece.type === "repeat" && piece.piece.type !== "character";
