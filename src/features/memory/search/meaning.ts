import { Failure, loadFailure, messageOf } from "../../../base/failure";
import { Listeners } from "../../../base/listeners";
import { Queue } from "../../../base/queue";
import type { VectorStore } from "../../../storage/memory-records";
import { type Embed, MODEL } from "./model";

/** A download counts bytes, and indexing counts passages. */
export type MeaningStatus =
  | { state: "off" | "ready" }
  | { state: "downloading" | "indexing"; done: number; total: number }
  | { state: "failed"; message: string };

/** An index that embeds its passages with the model. */
export interface Indexer {
  readonly progress: { done: number; total: number };
  /** Finds out what is left to embed, and starts on it. */
  refresh(): Promise<void>;
}

/** The embedding model, shared by any number of indexes. */
export class Meaning {
  status: MeaningStatus = { state: "off" };
  readonly onChange = new Listeners();
  /** For indexes. Their backlogs take turns here, so a query waits for one passage at most. */
  readonly background = new Queue();
  readonly indexers = new Set<Indexer>();
  #run: { controller: AbortController; started: Promise<void> } | undefined;
  #embed: Embed | undefined;

  constructor(readonly vectors: VectorStore) {}

  /** `baseURL` is the folder with tokenizer.json, tokenizer_config.json and onnx/. */
  start({ baseURL = MODEL.baseURL }: { baseURL?: string } = {}): Promise<void> {
    if (this.#run) return this.#run.started;
    const controller = new AbortController();
    const started = this.#start(baseURL, controller.signal);
    this.#run = { controller, started };
    this.#set({ state: "downloading", done: 0, total: 1 });
    return started;
  }

  /** A `start` that is under way rejects, with the code "cancelled". */
  stop(): void {
    this.#end({ state: "off" });
  }

  async removeDownload(): Promise<void> {
    this.stop();
    await caches.delete(MODEL.cache);
  }

  get running(): boolean {
    return this.#embed !== undefined;
  }

  /** For indexes. It gives nothing if the model is not running, or fails. */
  async embed(text: string): Promise<Float32Array | undefined> {
    const embed = this.#embed;
    try {
      return await embed?.(text);
    } catch (error) {
      const message = `Search by meaning failed: ${messageOf(error)}`;
      if (embed === this.#embed) this.#end({ state: "failed", message });
    }
  }

  /** For indexes. */
  showProgress(): void {
    if (!this.running) return;
    let [done, total] = [0, 0];
    for (const { progress } of this.indexers) {
      done += progress.done;
      total += progress.total;
    }
    if (done < total) this.#set({ state: "indexing", done, total });
    else if (this.status.state !== "ready") this.#set({ state: "ready" });
  }

  async #start(baseURL: string, signal: AbortSignal): Promise<void> {
    try {
      const { startModel } = await import("./start-model").catch((cause) => {
        throw loadFailure(cause);
      });
      const embed = await startModel(baseURL, signal, (done, total) => {
        if (!signal.aborted) this.#set({ state: "downloading", done, total });
      });
      signal.throwIfAborted();
      this.#embed = embed;
    } catch (cause) {
      if (signal.aborted) throw new Failure("cancelled", "Search by meaning was turned off.");
      const message = `Search by meaning could not start: ${messageOf(cause)}`;
      this.#end({ state: "failed", message });
      throw new Failure("meaning_unavailable", message, { cause });
    }
    await Promise.all([...this.indexers].map((indexer) => indexer.refresh()));
    this.showProgress();
  }

  #end(status: MeaningStatus): void {
    this.#run?.controller.abort();
    this.#run = undefined;
    this.#embed = undefined;
    this.#set(status);
  }

  #set(status: MeaningStatus): void {
    this.status = status;
    this.onChange.emit();
  }
}
