import { after, lengthOf } from "./characters";
import { type Piece, readRegex, type Syntax, sourceOf } from "./regex-syntax";

export type Match = RegExpExecArray;

/**
 * A pattern on JavaScript's engine, which takes the first way to match where POSIX wants the
 * longest. Given the pattern's tree, this looks for a longer match wherever there could be one.
 */
export class Regex {
  readonly #search: RegExp;
  readonly #tester: RegExp;
  readonly #tree: Piece | undefined;
  readonly #sticky = new Map<string, RegExp>();
  readonly #flags: string;

  constructor(
    readonly source: string,
    flags = "",
    tree?: Piece,
  ) {
    this.#flags = `u${flags}`;
    this.#search = new RegExp(source, `g${this.#flags}`);
    this.#tester = new RegExp(source, this.#flags);
    const pieces = tree ? piecesIn(tree) : [];
    const hasReference = pieces.some(({ type }) => type === "reference");
    this.#tree = pieces.some(offersChoice) && !hasReference ? tree : undefined;
  }

  static posix(text: string, syntax: Syntax, flags = ""): Regex {
    const tree = readRegex(text, syntax);
    return new Regex(sourceOf(tree), flags, tree);
  }

  get groups(): number {
    return (new RegExp(`${this.source}|`, "u").exec("")?.length ?? 1) - 1;
  }

  test(text: string): boolean {
    return this.#tester.test(text);
  }

  find(text: string, from = 0): Match | null {
    this.#search.lastIndex = from;
    const first = this.#search.exec(text);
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

function piecesIn(piece: Piece): Piece[] {
  if (piece.type === "group") return [piece, ...piece.branches.flat().flatMap(piecesIn)];
  return piece.type === "repeat" ? [piece, ...piecesIn(piece.piece)] : [piece];
}

/** Where only single characters repeat, the greedy match is the longest. */
const offersChoice = (piece: Piece): boolean =>
  piece.type === "group"
    ? piece.branches.length > 1
    : piece.type === "repeat" && piece.piece.type !== "character";
