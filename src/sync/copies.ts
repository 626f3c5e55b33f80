// This browser's copies of shared conversations: making them, and keeping them in step with the list.
import { codeOf } from "../base/failure";
import { Queue } from "../base/queue";
import type { Hash } from "../log/events";
import type { ConversationRecord, Shared } from "../storage/storage";
import type { Directory } from "./directory";
import { Family, rootsOf } from "./family";
import { keepAsOwn } from "./leave";
import { damaged, type Listed } from "./messages";
import { type Place, Replica } from "./replica";
import { listenTo } from "./talk";

const MAX_ANCESTORS = 1000;

export class Copies {
  /** By id, those that this tab follows. */
  readonly replicas = new Map<string, Replica>();
  readonly #families = new Map<string, Family>();
  readonly #queues = new Map<string, Queue>();
  #allNoted: Promise<void> | undefined;

  constructor(
    private readonly place: Place,
    private readonly directory: Directory,
    private readonly agents: readonly string[],
  ) {
    const { server, tell } = place;
    directory.onChange.add((id) => {
      const settle = async (): Promise<void> => void (await this.#settle(id));
      this.#inTurn(id, settle)
        .catch(() => {})
        .then(() => tell({ type: "listed", id }));
    });
    server.onChange.add(() => {
      if (server.state.kind === "connected")
        for (const replica of this.replicas.values()) replica.pull().catch(() => {});
    });
  }

  family(id: string): Family {
    const { server, local } = this.place;
    const family =
      this.#families.get(id) ?? new Family(id, server, local, (hash) => this.read(hash));
    this.#families.set(id, family);
    return family;
  }

  /** Undefined unless the conversation is stored here as a shared one. */
  async replicaOf(id: string): Promise<Replica | undefined> {
    return this.replicas.get(id) ?? this.#inTurn(id, () => this.#open(id));
  }

  /** Makes the copy if need be, and catches up. */
  async follow(id: string, depth = 0): Promise<Replica | undefined> {
    const { local, server } = this.place;
    const record = await local.getConversation(id);
    if (record && !record.shared && !record.mayRejoin) return undefined;
    try {
      await this.directory.load();
      const entry =
        this.directory.get(id) ?? (record ? undefined : await this.directory.reread(id));
      if (!record && entry) await this.#download(id, entry, depth);
      const replica = await this.#inTurn(id, () => this.#settle(id).then(() => this.#open(id)));
      if (replica?.shared.server === server.identity) await replica?.pull();
      return replica;
    } catch (error) {
      if (!record) throw error;
      const replica = await this.replicaOf(id);
      replica?.report(error);
      return replica;
    }
  }

  start(id: string, shared: Shared, events: Replica["events"]): Replica {
    const replica = new Replica(id, shared, events, this.family(shared.family), this.place);
    replica.listen();
    replica.onClose.add(listenTo(replica, this.place));
    this.replicas.set(id, replica);
    return replica;
  }

  stop(id: string): void {
    this.replicas.get(id)?.close();
    this.replicas.delete(id);
  }

  /** Its files are no longer on the server. */
  dropFamily(id: string): void {
    this.#families.delete(id);
  }

  forget(): void {
    for (const id of [...this.replicas.keys()]) this.stop(id);
    this.#families.clear();
    this.#allNoted = undefined;
  }

  /** From here, or else from the server, which is asked only for what a shared log names. */
  async read(hash: Hash): Promise<Uint8Array | undefined> {
    const here = await this.place.local.readObject(hash);
    if (here) return here;
    const known = await this.#fetch(hash);
    if (known) return known;
    this.#allNoted ??= this.#noteAll();
    return this.#allNoted.then(() => this.#fetch(hash));
  }

  recordOf(
    id: string,
    { title, updatedAt, key, hidden, standingAgent }: Listed,
  ): ConversationRecord {
    const isOurs = standingAgent !== undefined && this.agents.includes(standingAgent);
    return {
      id,
      title,
      updatedAt,
      ...(key && { key }),
      ...(hidden && { hidden }),
      ...(isOurs && { standingAgent }),
    };
  }

  sharedAs({ family, log }: Pick<Listed, "family" | "log">): Shared {
    const server = this.place.server.identity ?? "";
    return { server, family, log, copy: crypto.randomUUID(), position: 0 };
  }

  async #fetch(hash: Hash): Promise<Uint8Array | undefined> {
    for (const family of this.#families.values()) {
      const bytes = (await family.has(hash)) && (await family.fetch(hash));
      if (!bytes) continue;
      // With no room it is fetched again.
      await this.place.local.putObjects(new Map([[hash, bytes]])).catch(() => {});
      return bytes.slice();
    }
    return undefined;
  }

  async #noteAll(): Promise<void> {
    const { local } = this.place;
    for (const { id, shared } of await local.listConversations())
      if (shared) this.family(shared.family).note(rootsOf(await local.readEvents(id, 0)));
  }

  async #open(id: string): Promise<Replica | undefined> {
    const { local } = this.place;
    const known = this.replicas.get(id);
    const { shared } = known ?? (await local.getConversation(id)) ?? {};
    if (known || !shared) return known;
    const events = await local.readEvents(id, 0);
    // Sharing it may have started one meanwhile, which has the claim.
    const replica = this.replicas.get(id) ?? this.start(id, shared, events);
    replica.family.note(rootsOf(replica.events));
    return replica;
  }

  async #download(id: string, entry: Listed, depth: number): Promise<void> {
    const { local } = this.place;
    const { from } = entry;
    if (depth > MAX_ANCESTORS) throw damaged("it is a fork of itself");
    const parent = from && (await this.follow(from.parent, depth + 1));
    // Or the server could have a conversation of this browser's own read as a fork's beginning.
    if (from && (parent?.shared.family !== entry.family || parent.events.length < from.at))
      throw damaged("the conversation that it was forked from is missing");
    await this.#inTurn(id, async () => {
      if (await local.getConversation(id)) return;
      const events = parent?.events.slice(0, from?.at) ?? [];
      const reader = new Replica(
        id,
        this.sharedAs(entry),
        events,
        this.family(entry.family),
        this.place,
      );
      const { objects, shared } = await reader.download().finally(() => reader.close());
      const listed = { ...this.recordOf(id, entry), shared };
      await local
        .addConversations([{ id, listed, from, events: events.slice(from?.at) }], objects)
        // Another tab may have been quicker.
        .catch(
          async (error: unknown) => (await local.getConversation(id)) || Promise.reject(error),
        );
    });
  }

  /** Brings the record here into line with the server's entry. */
  async #settle(id: string): Promise<void> {
    const { local, server } = this.place;
    const [record, entry] = [await local.getConversation(id), this.directory.get(id)];
    if (!record?.shared) this.stop(id);
    if (!record) return;
    if (record.shared && record.shared.server !== server.identity) return;
    if (record.shared && this.directory.hasLeft(id, record.shared.family)) {
      this.stop(id);
      this.dropFamily(record.shared.family);
      await keepAsOwn(id, this.place).catch(
        (error: unknown) => codeOf(error) === "busy" || Promise.reject(error),
      );
      return this.#rejoin(id);
    }
    if (!record.shared) return this.#rejoin(id);
    if (
      !entry ||
      (entry.title === record.title &&
        entry.updatedAt === record.updatedAt &&
        entry.hidden === record.hidden)
    )
      return;
    await local.updateConversation(id, (now) => {
      const { hidden: _, ...rest } = now ?? record;
      const { title, updatedAt, hidden } = entry;
      return now && { ...rest, title, updatedAt, ...(hidden && { hidden }) };
    });
  }

  /** What someone else unshared and shared again goes on, if nothing was added to it here meanwhile. */
  async #rejoin(id: string): Promise<void> {
    const { local, server } = this.place;
    const [record, entry] = [await local.getConversation(id), this.directory.get(id)];
    const { mayRejoin } = record ?? {};
    if (!record || !entry || !mayRejoin || mayRejoin.server !== server.identity) return;
    if (await local.isLocked(id)) return;
    if ((await local.readEvents(id, mayRejoin.length)).length > 0) return;
    await local.updateConversation(id, (now) => {
      const { mayRejoin: _, ...rest } = now ?? record;
      return now && { shared: this.sharedAs(entry), ...rest };
    });
  }

  #inTurn<T>(id: string, task: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(id) ?? new Queue();
    this.#queues.set(id, queue);
    return queue.run(task);
  }
}
