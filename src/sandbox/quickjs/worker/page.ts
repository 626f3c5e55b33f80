import type { Errand, ErrandName, Errands } from "../errands";
import type { ErrandReply, FromWorker } from "../protocol";

interface AskOptions<News> {
  /** Gives the errand up, and rejects with the signal's reason. */
  signal?: AbortSignal;
  onNews?(news: News): void;
  transfer?: Transferable[];
}

export type Post = (message: FromWorker, transfer?: Transferable[]) => void;

/** Has the page run errands. */
export class Page {
  readonly #waiting = new Map<number, (reply: ErrandReply) => void>();
  #count = 0;

  constructor(private readonly post: Post) {}

  ask<N extends ErrandName>(
    name: N,
    request: Errands[N]["request"],
    { signal, onNews, transfer }: AskOptions<Errands[N]["news"]> = {},
  ): Promise<Errands[N]["result"]> {
    const id = this.#count++;
    return new Promise<Errands[N]["result"]>((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => {
        if (this.#waiting.has(id)) this.post({ type: "give_up", id });
        reject(signal.reason);
      });
      this.#waiting.set(id, (reply) => {
        if (reply.type === "errand_news") onNews?.(reply.news as Errands[N]["news"]);
        else if (reply.type === "errand_done") resolve(reply.result as Errands[N]["result"]);
        else reject(new Error(reply.message));
      });
      this.post({ type: "errand", id, errand: { name, request } as Errand }, transfer);
    }).finally(() => this.#waiting.delete(id));
  }

  receive(reply: ErrandReply): void {
    this.#waiting.get(reply.id)?.(reply);
  }
}
