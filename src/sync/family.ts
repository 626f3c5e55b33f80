// The files of the conversations that were shared together. Trees come at once, and files when read.
import pLimit from "p-limit";
import * as z from "zod";
import { codeOf, messageOf } from "../base/failure";
import { Queue } from "../base/queue";
import { joinBytes } from "../base/streams";
import { hashSchema } from "../log/event-schema";
import type { ConversationEvent, Hash } from "../log/events";
import { cut, FOR_SERVER } from "../storage/chunks";
import type { Objects, Roots, Storage } from "../storage/storage";
import { MAX_FILE_BYTES } from "../workspace/files";
import { hashOf, type NewObjects } from "../workspace/objects";
import { treeChecker } from "../workspace/transfer/check-trees";
import { type Contents, Tree } from "../workspace/tree";
import { damaged, decode, encode } from "./messages";
import { PATIENCE_MS, type Server } from "./server";
import { SUBJECTS } from "./streams";

const AT_ONCE = 16;
const PARTS_AT_ONCE = 2;

function someAtOnce<Item, Result>(
  count: number,
  items: Item[],
  work: (item: Item) => Promise<Result>,
) {
  const limit = pLimit(count);
  return Promise.all(items.map((item) => limit(work, item))).finally(limit.clearQueue);
}

/** A message that is not the object itself lists the parts of it. */
const partsSchema = z.array(hashSchema).max(Math.ceil(MAX_FILE_BYTES / FOR_SERVER.min));

export function rootsOf(events: readonly ConversationEvent[]): Roots {
  return {
    snapshots: events.flatMap((event) => ("snapshot" in event && event.snapshot) || []),
    outputs: events.flatMap((event) =>
      event.type === "tool_result" ? [event.fullOutput ?? [], event.drawn ?? []].flat() : [],
    ),
  };
}

export class Family {
  /** What the server is known to have, or to have been named without. */
  readonly #there: Contents = { nodes: new Set(), files: new Map() };
  readonly #changes = new Queue();
  readonly #limit = pLimit(AT_ONCE);
  readonly #fetching = new Map<Hash, Promise<Uint8Array | undefined>>();
  readonly #checkTree = treeChecker(
    (hash) => this.#readNode(hash),
    async () => true,
  );
  readonly #walked: Contents = { nodes: new Set(), files: new Map() };
  readonly #sentParts = new Set<Hash>();
  #noted: Promise<void> | undefined;
  /** What the check in progress has fetched. */
  #nodes: NewObjects = new Map();

  constructor(
    readonly id: string,
    private readonly server: Server,
    private readonly local: Storage,
    /** Also reads what only another family has. */
    private readonly readAnywhere: Storage["readObject"],
  ) {}

  /** Takes note of what a copy here leads to. */
  note(roots: Roots): void {
    const noting = this.#changes.run(() => this.#mark(roots, (hash) => this.#readNode(hash)));
    this.#noted = noting.catch(() => {});
  }

  async has(hash: Hash): Promise<boolean> {
    await this.#noted;
    return this.#there.files.has(hash) || this.#there.nodes.has(hash);
  }

  /** Sends all that the roots lead to and the server lacks. `fresh` is not stored here yet. */
  send(roots: Roots, fresh: Objects = new Map()): Promise<void> {
    const read = async (hash: Hash) => fresh.get(hash) ?? this.local.readObject(hash);
    const { nodes, files } = this.#there;
    if (roots.snapshots.length + roots.outputs.length === 0) return Promise.resolve();
    return this.#changes.run(async () => {
      const known = [nodes.size, files.size];
      const added = (): Hash[] => [
        ...[...nodes].slice(known[0]),
        ...[...files.keys()].slice(known[1]),
      ];
      try {
        await this.#mark(roots, async (hash) => (await read(hash)) ?? this.#readNode(hash));
        await someAtOnce(AT_ONCE, added(), async (hash) => {
          const bytes = (await read(hash)) ?? (await this.readAnywhere(hash));
          // An old version may have been dropped.
          if (bytes) await this.#put(hash, bytes);
        });
      } catch (error) {
        for (const hash of added()) nodes.delete(hash) || files.delete(hash);
        throw error;
      }
    });
  }

  /** Checks the trees, and gives what must be stored with the events that name them. */
  receive(roots: Roots): Promise<NewObjects> {
    if (roots.snapshots.length + roots.outputs.length === 0) return Promise.resolve(new Map());
    return this.#changes.run(async () => {
      const fetched: NewObjects = new Map();
      this.#nodes = fetched;
      try {
        // The check reads one folder at a time, and this many at once.
        const tree = new Tree((hash) => this.#readNode(hash));
        await Promise.all(roots.snapshots.map((hash) => tree.mark(hash, this.#walked)));
        for (const hash of roots.snapshots) await this.#checkTree(hash);
      } catch (error) {
        if (this.server.state.kind !== "connected" || codeOf(error) === "cut_off") throw error;
        throw damaged(`its files cannot be read (${messageOf(error).slice(0, 200)})`);
      }
      await this.#mark(roots, (hash) => this.#readNode(hash));
      for (const hash of await this.local.missingObjects(roots.outputs)) {
        const bytes = await this.fetch(hash);
        if (bytes) fetched.set(hash, bytes);
      }
      this.#nodes = new Map();
      return fetched;
    });
  }

  /** For a message that is too large for the server. */
  async store(bytes: Uint8Array<ArrayBuffer>): Promise<Hash> {
    const hash = await hashOf(bytes);
    await this.#put(hash, bytes);
    return hash;
  }

  fetch(hash: Hash): Promise<Uint8Array | undefined> {
    const fetching =
      this.#fetching.get(hash) ?? this.#download(hash).finally(() => this.#fetching.delete(hash));
    this.#fetching.set(hash, fetching);
    return fetching;
  }

  async #mark({ snapshots, outputs }: Roots, read: (hash: Hash) => Promise<Uint8Array>) {
    const tree = new Tree(read);
    for (const hash of snapshots) await tree.mark(hash, this.#there);
    for (const hash of outputs) this.#there.files.set(hash, 0);
  }

  async #readNode(hash: Hash): Promise<Uint8Array> {
    const here = this.#nodes.get(hash) ?? (await this.local.readObject(hash));
    const bytes = here ?? (await this.fetch(hash));
    if (!bytes) throw damaged("a folder is missing");
    if (!here) this.#nodes.set(hash, bytes);
    return bytes;
  }

  /** The content decides where it is cut, so a new version sends only the parts that changed. */
  async #put(hash: Hash, bytes: Uint8Array): Promise<void> {
    if (bytes.length <= FOR_SERVER.max) return this.#putWhole(hash, bytes);
    const parts = await someAtOnce(PARTS_AT_ONCE, [...cut(bytes, FOR_SERVER)], async (part) => {
      const name = await hashOf(part as Uint8Array<ArrayBuffer>);
      if (!this.#sentParts.has(name)) await this.#putWhole(name, part);
      this.#sentParts.add(name);
      return name;
    });
    await this.#putWhole(hash, encode(parts));
  }

  async #putWhole(hash: Hash, bytes: Uint8Array): Promise<void> {
    const { server } = this;
    await server.persist(PATIENCE_MS, () => server.put(SUBJECTS.file(this.id, hash), bytes));
  }

  async #download(hash: Hash): Promise<Uint8Array | undefined> {
    const get = async (name: Hash) =>
      (await this.#limit(() => this.server.last(SUBJECTS.file(this.id, name))))?.data;
    const matches = async (bytes: Uint8Array): Promise<boolean> =>
      (await hashOf(bytes as Uint8Array<ArrayBuffer>)) === hash;
    const data = await get(hash);
    if (!data || (await matches(data))) return data?.slice();
    const parts = await someAtOnce(PARTS_AT_ONCE, decode(partsSchema, data) ?? [], get);
    const whole = await joinBytes(parts.filter((part) => part !== undefined));
    if (await matches(whole)) return whole;
    throw damaged("a file does not match its hash");
  }
}
