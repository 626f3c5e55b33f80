import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { pacer } from "../../../base/pace";
import { Queue } from "../../../base/queue";
import type { Indexer, Meaning } from "./meaning";
import { MAX_CHARACTERS, MODEL } from "./model";
import { cosine, quantise, type Vector, vectorOf } from "./vector";

/** So many new passages are embedded before a search, rather than missed by it. */
const FEW = 16;
const SAVE_EVERY = 32;

/** One text, which several passages may share. */
interface Entry {
  text: string;
  key: string;
  vector: Vector | undefined;
  embedding?: Promise<void>;
}

/** Keeps a vector for each passage, and compares a query with them all. */
export class VectorIndex implements Indexer {
  #texts: ReadonlyMap<string, string> | undefined;
  #passages = new Map<string, Entry>();
  #entries = new Map<string, Entry>();
  /** By key: what the cache holds, or will once `#unsaved` is written. */
  #stored: Map<string, Uint8Array> | undefined;
  #unsaved = new Map<string, Uint8Array | null>();
  /** The last is embedded first. */
  #backlog: Entry[] = [];
  #justAdded: Entry[] = [];
  #working = false;
  #closed = false;
  readonly #refreshes = new Queue();
  readonly #writes = new Queue();

  constructor(
    private readonly collection: string,
    private readonly meaning: Meaning,
  ) {
    meaning.indexers.add(this);
  }

  get progress(): { done: number; total: number } {
    return { done: this.#entries.size - this.#backlog.length, total: this.#entries.size };
  }

  /** Makes these texts, by id, the whole content. */
  update(texts: ReadonlyMap<string, string>): void {
    this.#texts = texts;
    void this.refresh();
  }

  async refresh(): Promise<void> {
    await this.#refreshes.run(() => this.#reconcile());
    void this.#work();
  }

  /** The cosine of the query with each passage that has a vector. */
  async search(query: string): Promise<Map<string, number>> {
    const cosines = new Map<string, number>();
    if (!this.meaning.running || !isReadable(query)) return cosines;
    const [exact] = await Promise.all([this.meaning.embed(query), this.#embedFew()]);
    if (!exact) return cosines;
    const target = quantise(exact);
    for (const [id, { vector }] of this.#passages) {
      if (vector) cosines.set(id, cosine(target, vector));
    }
    return cosines;
  }

  cosineOf(a: string, b: string): number | undefined {
    const [first, second] = [this.#passages.get(a)?.vector, this.#passages.get(b)?.vector];
    return first && second && cosine(first, second);
  }

  close(): void {
    this.#closed = true;
    this.meaning.indexers.delete(this);
    this.meaning.showProgress();
  }

  async #reconcile(): Promise<void> {
    const texts = this.#texts;
    if (!texts || this.#closed) return;
    this.#stored ??= await this.meaning.vectors.read(this.collection).catch(() => new Map());
    // Even with the model off, the vector of a deleted passage must go.
    if (!this.meaning.running && this.#stored.size + this.#entries.size === 0) return;

    const pace = pacer();
    const passages = new Map<string, Entry>();
    const entries = new Map<string, Entry>();
    const added: Entry[] = [];
    for (const [id, text] of texts) {
      let entry = entries.get(text) ?? this.#entries.get(text);
      if (!entry) {
        await pace();
        if (!isReadable(text)) continue;
        entry = this.#entryOf(text);
        if (!entry.vector) added.push(entry);
      }
      entries.set(text, entry);
      passages.set(id, entry);
    }
    this.#passages = passages;
    this.#entries = entries;

    const isDue = (entry: Entry): boolean => !entry.vector && entries.get(entry.text) === entry;
    this.#backlog = [...this.#backlog, ...added].filter(isDue);
    const few = added.length <= FEW ? added : [];
    this.#justAdded = [...this.#justAdded, ...few].filter(isDue).slice(-FEW);
    const keys = new Set([...entries.values()].map(({ key }) => key));
    for (const key of this.#stored.keys()) if (!keys.has(key)) this.#store(key, null);
    this.#save();
  }

  #entryOf(text: string): Entry {
    const read = MODEL.sha256 + text.slice(0, MAX_CHARACTERS);
    const key = bytesToHex(sha256(utf8ToBytes(read)).subarray(0, 16));
    const bytes = this.#stored?.get(key);
    const isValid = bytes?.length === MODEL.dimensions;
    return { text, key, vector: isValid ? vectorOf(new Int8Array(bytes)) : undefined };
  }

  async #work(): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    for (let count = 0; this.meaning.running && !this.#closed; count++) {
      const entry = this.#backlog.at(-1);
      if (!entry) break;
      if (count % SAVE_EVERY === 0) this.#checkpoint();
      await this.meaning.background.run(() => this.#embed(entry));
    }
    this.#working = false;
    this.#checkpoint();
  }

  async #embedFew(): Promise<void> {
    await this.#refreshes.idle();
    const few = this.#backlog.length <= FEW ? this.#backlog : this.#justAdded;
    await Promise.all(few.map((entry) => this.#embed(entry)));
  }

  #embed(entry: Entry): Promise<void> {
    entry.embedding ??= this.meaning.embed(entry.text).then((exact) => {
      if (!exact) return void delete entry.embedding;
      entry.vector = quantise(exact);
      const place = this.#backlog.lastIndexOf(entry);
      if (place >= 0) this.#backlog.splice(place, 1);
      if (this.#entries.has(entry.text))
        this.#store(entry.key, new Uint8Array(entry.vector.values));
    });
    return entry.embedding;
  }

  #store(key: string, bytes: Uint8Array | null): void {
    if (bytes) this.#stored?.set(key, bytes);
    else this.#stored?.delete(key);
    this.#unsaved.set(key, bytes);
  }

  #checkpoint(): void {
    this.#save();
    this.meaning.showProgress();
  }

  #save(): void {
    const changes = this.#unsaved;
    if (changes.size === 0) return;
    this.#unsaved = new Map();
    // The next visit embeds, or deletes, whatever was not saved.
    this.#writes.run(() => this.meaning.vectors.write(this.collection, changes)).catch(() => {});
  }
}

/** The model knows English. To it, any two texts in another script look alike. */
function isReadable(text: string): boolean {
  const start = text.slice(0, MAX_CHARACTERS);
  const latin = start.replace(/\P{sc=Latin}+/gu, "").length;
  return latin * 2 > start.replace(/\P{L}+/gu, "").length;
}
