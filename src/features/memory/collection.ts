import { loadFailure } from "../../base/failure";
import { Queue } from "../../base/queue";
import type { Meaning } from "./search/meaning";
import type { Passage, SearchIndex } from "./search/search-index";

export interface SearchOptions<Item> {
  limit?: number;
  /** A person is typing the query, so the start of a word is found too. */
  asTyped?: boolean;
  /** Only what is relevant enough to be offered unasked. */
  onlyClose?: boolean;
  filter?(item: Item): boolean;
  signal?: AbortSignal;
}

/** Things that can be searched. The search library loads when there first are some. */
export class Collection<Item extends Passage> {
  readonly #queue = new Queue();
  #index: SearchIndex | undefined;
  #indexed: readonly Item[] | undefined;
  #byId = new Map<string, Item>();

  /** `current` gives the same array for as long as nothing has changed. */
  constructor(
    private readonly name: string,
    private readonly meaning: Meaning | undefined,
    private readonly current: () => Promise<readonly Item[]>,
  ) {}

  async search(
    query: string,
    { limit = 10, onlyClose, filter, ...rest }: SearchOptions<Item> = {},
  ): Promise<Item[]> {
    await this.refresh();
    const items = this.#byId;
    const isWanted = (id: string): boolean => {
      const item = items.get(id);
      return item !== undefined && (filter?.(item) ?? true);
    };
    const hits = (await this.#index?.search(query, { limit, filter: isWanted, ...rest })) ?? [];
    return hits.flatMap(({ id, close }) => ((close || !onlyClose) && items.get(id)) || []);
  }

  refresh(): Promise<void> {
    return this.#queue.run(async () => {
      const items = await this.current();
      if (items === this.#indexed || (!this.#index && items.length === 0)) return;
      const { SearchIndex } = await import("./search/search-index").catch((error: unknown) =>
        Promise.reject(loadFailure(error)),
      );
      this.#index ??= new SearchIndex(this.name, this.meaning);
      await this.#index.update(items);
      [this.#indexed, this.#byId] = [items, new Map(items.map((item) => [item.id, item]))];
    });
  }

  close(): void {
    this.#index?.close();
  }
}
