import MiniSearch from "minisearch";
import { pacer } from "../../base/pace";
import { Queue } from "../../base/queue";
import type { Meaning } from "./meaning";
import { termsOf, wordsOf } from "./words";

export interface Passage {
  id: string;
  text: string;
  keywordOnly?: boolean;
}

export interface Hit {
  id: string;
  close: boolean;
}

export class SearchIndex {
  readonly #index = new MiniSearch<Passage>({
    fields: ["text"],
    tokenize: termsOf,
    processTerm: (term) => term,
  });
  readonly #texts = new Map<string, string>();
  readonly #updates = new Queue();

  constructor(
    readonly collection: string,
    readonly meaning?: Meaning,
  ) {}

  update(passages: readonly Passage[]): Promise<void> {
    return this.#updates.run(async () => {
      const pace = pacer();
      const wanted = new Map(passages.map(({ id, text }) => [id, text]));
      for (const [id, text] of this.#texts) {
        if (wanted.get(id) === text) continue;
        this.#index.remove({ id, text });
        this.#texts.delete(id);
        await pace();
      }
      for (const [id, text] of wanted) {
        if (this.#texts.has(id)) continue;
        this.#index.add({ id, text });
        this.#texts.set(id, text);
        await pace();
      }
    });
  }

  async search(
    query: string,
    options: { limit: number; filter?(id: string): boolean; signal?: AbortSignal },
  ): Promise<Hit[]> {
    const queries = wordsOf(query).map((queries) => ({ queries, combineWith: "AND" as const }));
    return this.#index
      .search({ queries }, { tokenize: (term) => [term] })
      .filter(({ id }) => options.filter?.(id) ?? true)
      .slice(0, options.limit)
      .map(({ id }) => ({ id, close: true }));
  }

  close(): void {}
}
