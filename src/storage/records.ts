// Every memory record, read once and then kept in step with this tab's writes and other tabs'.
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import { byId, type MemoryRecord, type MemoryStore, type RecordChanges } from "./memory-records";
import type { Storage } from "./storage";

export type Kind = MemoryRecord["kind"];
export type RecordOf<Each extends Kind> = Extract<MemoryRecord, { kind: Each }>;

export class Records {
  readonly onChange = new Listeners();
  readonly #queue = new Queue();
  #all: Map<string, MemoryRecord> | undefined;
  #lists = new Map<Kind, readonly MemoryRecord[]>();
  #lastTime = 0;

  constructor(private readonly storage: Storage) {
    storage.onTabMessage((message) => {
      if (message.type === "memory" && (!message.ids || message.scope === this.scope))
        this.reread(message.ids);
    });
  }

  get scope(): string {
    return this.storage.scope ?? "";
  }

  /** Oldest first. It is the same array until one of them changes. */
  list<Each extends Kind>(kind: Each): Promise<readonly RecordOf<Each>[]> {
    return this.#queue.run(async () => {
      const all = await this.#load();
      const list =
        this.#lists.get(kind) ??
        [...all.values()]
          .filter((each) => each.kind === kind)
          .sort((a, b) => timeOf(a) - timeOf(b));
      this.#lists.set(kind, list);
      return list as readonly RecordOf<Each>[];
    });
  }

  get<Each extends Kind>(kind: Each, id: string): Promise<RecordOf<Each> | undefined> {
    return this.#queue.run(async () => {
      const record = (await this.#load()).get(id);
      return record?.kind === kind ? (record as RecordOf<Each>) : undefined;
    });
  }

  put(...records: MemoryRecord[]): Promise<void> {
    return this.update([], () => byId(records));
  }

  remove(id: string): Promise<void> {
    return this.update([], () => new Map([[id, null]]));
  }

  update(...[ids, change]: Parameters<MemoryStore["update"]>): Promise<void> {
    return this.#queue.run(async () => {
      let changes: RecordChanges = new Map();
      await this.storage.memory.update(ids, (current) => {
        changes = change(current);
        return changes;
      });
      this.#apply(changes);
      this.storage.tellTabs({ type: "memory", scope: this.scope, ids: [...changes.keys()] });
    });
  }

  /** For when the store was changed as a whole. */
  reload(): void {
    this.reread();
    this.storage.tellTabs({ type: "memory" });
  }

  /** Short, because the model reads and writes it. */
  newId(): string {
    const id = crypto.randomUUID().slice(-10);
    return this.#all?.has(id) ? this.newId() : id;
  }

  /** Never the same twice, so that the order of entries is definite. */
  now(): number {
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 0.01);
    return this.#lastTime;
  }

  async #load(): Promise<Map<string, MemoryRecord>> {
    this.#all ??= byId(await this.storage.memory.read());
    return this.#all;
  }

  /** Those records, or all of them. */
  reread(ids?: readonly string[]): void {
    this.#queue.run(async () => {
      const found =
        ids && this.#all && (await this.storage.memory.read(ids).then(byId, () => undefined));
      if (ids && found) return this.#apply(new Map(ids.map((id) => [id, found.get(id) ?? null])));
      [this.#all, this.#lists] = [undefined, new Map()];
      this.onChange.emit();
    });
  }

  #apply(changes: RecordChanges): void {
    for (const [id, record] of changes) {
      const kind = (record ?? this.#all?.get(id))?.kind;
      if (kind) this.#lists.delete(kind);
      if (record) this.#all?.set(id, record);
      else this.#all?.delete(id);
    }
    this.onChange.emit();
  }
}

const timeOf = (record: MemoryRecord): number => ("time" in record ? record.time : 0);
