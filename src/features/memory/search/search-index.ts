import { untilAborted } from "../../../base/abort";
import { Queue } from "../../../base/queue";
import { KeywordIndex } from "../../../keywords/keyword-index";
import { fuse, vary } from "./fuse";
import type { Meaning } from "./meaning";
import { VectorIndex } from "./vector-index";

export interface Hit {
  id: string;
  /** Relevant enough to be offered unasked, when the query is the user's whole message. */
  close: boolean;
}

export interface Passage {
  id: string;
  text: string;
  /** It is never embedded. */
  keywordOnly?: boolean;
}

export interface SearchOptions {
  limit: number;
  /** A person is typing the query, so the start of a word is found too. */
  asTyped?: boolean;
  filter?(id: string): boolean;
  signal?: AbortSignal;
}

/** Searches passages by keyword, and also by meaning while the model is running. */
export class SearchIndex {
  readonly #keywords = new KeywordIndex();
  readonly #vectors: VectorIndex | undefined;
  readonly #updates = new Queue();
  readonly #open = new AbortController();

  constructor(collection: string, meaning?: Meaning) {
    this.#vectors = meaning && new VectorIndex(collection, meaning);
  }

  /**
   * Makes these the whole content. Only what is new, changed or gone costs indexing work.
   * Resolves when keyword search sees them. Embedding goes on in the background, last passages first.
   */
  async update(passages: readonly Passage[]): Promise<void> {
    const texts = textsOf(passages);
    const embedded = textsOf(passages.filter(({ keywordOnly }) => !keywordOnly));
    const { signal } = this.#open;
    try {
      await this.#updates.run(async () => {
        await this.#keywords.update(texts, signal);
        if (!signal.aborted) this.#vectors?.update(embedded);
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Best first. A query that matches nothing finds nothing. */
  search(query: string, options: SearchOptions): Promise<Hit[]> {
    const searching = this.#search(query, options);
    return options.signal ? untilAborted(searching, options.signal) : searching;
  }

  close(): void {
    this.#open.abort();
    this.#vectors?.close();
  }

  async #search(query: string, options: SearchOptions): Promise<Hit[]> {
    const { limit, asTyped, filter = () => true } = options;
    await this.#updates.idle();
    const cosines = (await this.#vectors?.search(query)) ?? new Map();
    const matches = asTyped ? this.#keywords.searchAsTyped(query) : this.#keywords.search(query);
    const hits = fuse(matches, cosines, filter);
    const varied = cosines.size > 0 ? vary(hits, (a, b) => this.#vectors?.cosineOf(a, b)) : hits;
    return varied.slice(0, limit).map(({ id, close }) => ({ id, close }));
  }
}

function textsOf(passages: readonly Passage[]): Map<string, string> {
  return new Map(passages.map(({ id, text }) => [id, text]));
}
