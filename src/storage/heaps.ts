import { isSafari } from "../base/safari";

/** The variables that a run left. Only the sandbox that made a pack can read it. */
export interface Image {
  id: string;
  /** What the run changed. It is known by the heap snapshot's id. */
  pack: Blob;
  /** The earlier packs that hold the rest. */
  needs: string[];
}

export type Packs = Map<string, Blob>;

/** Safari gets bytes. Its private windows refuse a Blob, and the database may then never answer again. */
export type StoredPack = Blob | ArrayBuffer;

const asBlob = (pack: StoredPack): Blob => (pack instanceof ArrayBuffer ? new Blob([pack]) : pack);

export interface HeapRecord {
  id: string;
  conversation: string;
  /** Counts the conversation's heap snapshots. */
  order: number;
  /** The size of each pack that it uses. These are stored for as long as the record is. */
  packs: Record<string, number>;
  /** No less than what the conversation's heap snapshots took when this was the newest. */
  totalBytes: number;
}

/** A cache of sandboxes' variables. Losing any of it costs nothing but those variables. */
export interface Images {
  read(id: string): Promise<Packs | undefined>;
  /** False, with nothing stored, if the packs that it needs are gone, or there is no room. */
  write(conversation: string, image: Image): Promise<boolean>;
  /** In bytes. */
  size(): Promise<number>;
  clear(): Promise<void>;
}

/** The two stores, within one transaction. */
export interface Shelf {
  record(id: string): Promise<HeapRecord | undefined>;
  newest(conversation: string): Promise<HeapRecord | undefined>;
  records(): Promise<HeapRecord[]>;
  pack(id: string): Promise<StoredPack | undefined>;
  put(record: HeapRecord, pack: StoredPack): Promise<unknown>;
  delete(records: string[], packs: string[]): Promise<unknown>;
  clear(): Promise<unknown>;
}

export type Transact = <T>(work: (shelf: Shelf) => Promise<T>) => Promise<T>;

const MAX_CONVERSATION_BYTES = 256 * 1024 * 1024;
/** Eviction reads every record, so it makes room for many more runs. */
const SHARE_AFTER_EVICTION = 0.9;

/** Room that the user frees should go to their work. A private window never gives back a heap snapshot's. */
const PAUSE_AFTER_FULL_MS = 5 * 60_000;

export class HeapCache implements Images {
  #pausedUntil = 0;

  constructor(
    private readonly transact: Transact,
    private readonly maxBytes: number = MAX_CONVERSATION_BYTES,
  ) {}

  read(id: string): Promise<Packs | undefined> {
    return this.transact(async (shelf) => {
      const record = await shelf.record(id);
      if (!record) return undefined;
      const found = Object.keys(record.packs).map(async (id) => {
        const pack = await shelf.pack(id);
        return pack ? [[id, asBlob(pack)] as const] : [];
      });
      return new Map((await Promise.all(found)).flat());
    });
  }

  async write(conversation: string, { id, pack, needs }: Image): Promise<boolean> {
    if (Date.now() < this.#pausedUntil) return false;
    const stored = isSafari() ? await pack.arrayBuffer() : pack;
    return this.transact(async (shelf) => {
      const last = await shelf.newest(conversation);
      const packs = { [id]: pack.size };
      let totalBytes = (last?.totalBytes ?? 0) + pack.size;
      for (const needed of needs) {
        const counted = last?.packs[needed];
        const found = counted === undefined ? await shelf.pack(needed) : undefined;
        const size = found ? asBlob(found).size : counted;
        if (size === undefined) return false;
        packs[needed] = size;
        if (counted === undefined) totalBytes += size;
      }
      const record = { id, conversation, order: (last?.order ?? 0) + 1, packs, totalBytes };
      // A whole heap snapshot, which is what comes next, leaves out what is stale in the earlier packs.
      if (bytesOf([record]) > this.maxBytes) return false;
      if (totalBytes > this.maxBytes) record.totalBytes = await this.#makeRoom(shelf, record);
      await shelf.put(record, stored);
      return true;
    });
  }

  async size(): Promise<number> {
    return bytesOf(await this.transact((shelf) => shelf.records()));
  }

  async clear(): Promise<void> {
    await this.transact((shelf) => shelf.clear());
  }

  /** For a full disk. False if there was nothing to drop. */
  async makeWay(): Promise<boolean> {
    this.#pausedUntil = Date.now() + PAUSE_AFTER_FULL_MS;
    if ((await this.size()) === 0) return false;
    await this.clear();
    return true;
  }

  /** Removes the heap snapshots that no event names. It puts nothing, so it works on a full disk. */
  async collect(
    findLive: () => Promise<{ named: string[]; conversations: string[] }>,
  ): Promise<void> {
    // In this order, the only heap snapshot whose event may be still to come is a conversation's newest.
    const records = (await this.transact((shelf) => shelf.records())).sort(oldestFirst);
    const { named, conversations } = await findLive();
    const newest = new Map(records.map(({ conversation, id }) => [conversation, id]));
    const live = new Set([...named, ...conversations.map((id) => newest.get(id))]);
    const garbage = new Set(records.map(({ id }) => id).filter((id) => !live.has(id)));
    if (garbage.size === 0) return;
    await this.transact(async (shelf) => remove(shelf, await shelf.records(), garbage));
  }

  /** Evicts the conversation's oldest heap snapshots. Gives what the rest take, with the one to be added. */
  async #makeRoom(shelf: Shelf, added: HeapRecord): Promise<number> {
    const records = await shelf.records();
    const own = records
      .filter((each) => each.conversation === added.conversation)
      .sort(oldestFirst);
    const counted = new Set(Object.keys(added.packs));
    let bytes = bytesOf([added]);
    for (const { packs } of own.toReversed()) {
      const more = Object.entries(packs).filter(([id]) => !counted.has(id));
      const withThis = more.reduce((sum, [, size]) => sum + size, bytes);
      if (withThis > Math.max(bytes, SHARE_AFTER_EVICTION * this.maxBytes)) break;
      for (const [id] of more) counted.add(id);
      bytes = withThis;
      own.pop();
    }
    await remove(shelf, [...records, added], new Set(own.map(({ id }) => id)));
    return bytes;
  }
}

const oldestFirst = (a: HeapRecord, b: HeapRecord): number => a.order - b.order;

const packsOf = (records: HeapRecord[]): Map<string, number> =>
  new Map(records.flatMap(({ packs }) => Object.entries(packs)));

const bytesOf = (records: HeapRecord[]): number =>
  [...packsOf(records).values()].reduce((sum, size) => sum + size, 0);

/** A pack goes with the last heap snapshot that uses it, which may be a fork's. */
function remove(shelf: Shelf, all: HeapRecord[], doomed: Set<string>): Promise<unknown> {
  const used = packsOf(all.filter(({ id }) => !doomed.has(id)));
  const unused = [...packsOf(all).keys()].filter((id) => !used.has(id));
  return shelf.delete([...doomed], unused);
}
