import MiniSearch from "minisearch";
import { pacer } from "../base/pace";
import { isTelling, phraseOf, startsOf, termsOf, type Word, wordsOf } from "./words";

/** A long passage is indexed in pieces that end between words, so that the page can draw meanwhile. */
const PIECE = /.{1,4000}(?![\p{L}\p{M}\p{N}])|.{1,4000}/gsu;
/** A query's rarest words are looked up until they have matched so many pieces. It bounds the time. */
const MATCH_BUDGET = 10_000;
/** A word that is in more than so many pieces, and in half of them all, tells nothing. */
const COMMON = 10;
/** Length counts for little, or short remarks would outrank the passages that say something. */
const BM25 = { k: 1.2, b: 0.3, d: 0.5 };

/** Below any match of a whole word. */
const START_SCORE = 1e-6;

interface Piece {
  id: number;
  text: string;
}

export interface Match {
  score: number;
  /** It shares a word with the query that says what the query is about. */
  telling: boolean;
}

class Pieces extends MiniSearch<Piece> {
  constructor() {
    super({
      fields: ["text"],
      tokenize: termsOf,
      processTerm: (term) => term,
      searchOptions: { tokenize: (term) => [term], bm25: BM25 },
    });
  }

  countWith(term: string): number {
    return this._index.get(term)?.get(0)?.size ?? 0;
  }
}

/** Ranks passages by BM25. */
export class KeywordIndex {
  readonly #pieces = new Pieces();
  readonly #passages = new Map<string, { text: string; pieces: Piece[] }>();
  readonly #passageOfPiece = new Map<number, string>();
  #nextPiece = 0;

  /** Makes these texts, by id, the whole content. One update must end before the next begins. */
  async update(texts: ReadonlyMap<string, string>, signal: AbortSignal): Promise<void> {
    const pace = pacer(signal);
    for (const [id, { text, pieces }] of this.#passages) {
      if (texts.get(id) === text) continue;
      for (const piece of pieces) {
        this.#pieces.remove(piece);
        this.#passageOfPiece.delete(piece.id);
        await pace();
      }
      this.#passages.delete(id);
    }
    for (const [id, text] of texts) {
      if (this.#passages.has(id)) continue;
      const pieces: Piece[] = [];
      for (const [part] of text.matchAll(PIECE)) {
        const piece = { id: this.#nextPiece++, text: part };
        pieces.push(piece);
        this.#pieces.add(piece);
        this.#passageOfPiece.set(piece.id, id);
        await pace();
      }
      this.#passages.set(id, { text, pieces });
    }
  }

  search(query: string): Map<string, Match> {
    const words = wordsOf(query);
    if (words.length === 0) return this.#searchPhrase(query);
    const matches = new Map<string, Match>();
    for (const [piece, match] of this.#searchPieces(words)) {
      const id = this.#passageOfPiece.get(piece) as string;
      if (match.score > (matches.get(id)?.score ?? 0)) matches.set(id, match);
    }
    return matches;
  }

  /** Also finds the start of a word. The index holds only stems, so this reads the texts. */
  searchAsTyped(query: string): Map<string, Match> {
    const matches = this.search(query);
    const hasStart = startsOf(query);
    for (const [id, { text }] of this.#passages) {
      if (!matches.has(id) && hasStart?.(text))
        matches.set(id, { score: START_SCORE, telling: false });
    }
    return matches;
  }

  /** Word by word, to learn which are telling. */
  #searchPieces(words: Word[]): Map<number, Match> {
    const matches = new Map<number, Match>();
    const common = Math.max(COMMON, this.#pieces.documentCount / 2);
    for (const word of this.#rarest(words)) {
      const results = this.#pieces.search({ queries: word, combineWith: "AND" });
      const telling = isTelling(word) && results.length <= common;
      for (const { id, score, queryTerms } of results) {
        const match = matches.get(id) ?? { score: 0, telling };
        // MiniSearch sums over the terms, and multiplies by their number. This is their mean.
        match.score += score / queryTerms.length ** 2;
        match.telling ||= telling;
        matches.set(id, match);
      }
    }
    return matches;
  }

  *#rarest(words: Word[]): Iterable<Word> {
    const known = words
      .map((word) => ({ word, counts: word.map((term) => this.#pieces.countWith(term)) }))
      .filter(({ counts }) => !counts.includes(0))
      .map(({ word, counts }) => ({ word, cost: counts.reduce((a, b) => a + b) }))
      .sort((a, b) => a.cost - b.cost);
    let spent = 0;
    for (const { word, cost } of known) {
      if (spent >= MATCH_BUDGET) return;
      spent += cost;
      yield word;
    }
  }

  #searchPhrase(query: string): Map<string, Match> {
    const matches = new Map<string, Match>();
    const phrase = phraseOf(query);
    for (const [id, { text }] of this.#passages) {
      if (phrase?.test(text)) matches.set(id, { score: 1 / text.length, telling: false });
    }
    return matches;
  }
}
