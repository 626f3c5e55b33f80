// The storage, as it is for shared conversations. Any other goes straight to the local one.
import { Failure } from "../base/failure";
import { Queue } from "../base/queue";
import type { ConversationEvent } from "../log/events";
import {
  cutOff,
  type ServerState,
  type SharedStorage,
  type Sharing,
  type SharingOptions,
} from "../storage/sharing";
import {
  type ConversationRecord,
  type NewLog,
  noConversation,
  type Objects,
  type Storage,
  type TabMessage,
} from "../storage/storage";
import { Copies } from "./copies";
import { Directory } from "./directory";
import { rootsOf } from "./family";
import { answerFor } from "./lease";
import { markAsOwn } from "./leave";
import { elsewhere, Locks } from "./locks";
import { Members, membersOf } from "./members";
import { listedTitle } from "./messages";
import { watchForOrphans } from "./orphans";
import type { Place } from "./replica";
import { type Login, Server } from "./server";
import { SUBJECTS } from "./streams";
import { say } from "./talk";

export class NatsSharing implements Sharing {
  readonly name: string;
  readonly storage: SharedStorage;
  readonly #place: Place;
  readonly #directory: Directory;
  readonly #copies: Copies;
  readonly #members: Members;
  readonly #locks: Locks;
  readonly #changes = new Queue();

  constructor(login: Login, local: Storage, tell: Place["tell"], { agents = [] }: SharingOptions) {
    const server = new Server(login);
    this.name = login.name;
    this.#place = { server, local, tell, name: login.name, writer: crypto.randomUUID() };
    this.#directory = new Directory(server);
    this.#copies = new Copies(this.#place, this.#directory, agents);
    this.#members = new Members(this.#place, this.#directory, this.#copies);
    this.#locks = new Locks(this.#place, this.#copies);
    const { replicas } = this.#copies;
    server.onChange.add(() => tell({ type: "server" }));
    answerFor(server, this.#place.writer, (log) =>
      [...replicas.values()].some(({ shared, isMine }) => isMine && shared.log === log),
    );
    this.storage = {
      addConversations: (logs, objects) => this.#locks.write(() => this.#add(logs, objects)),
      append: (id, events, objects) => this.#locks.write(() => this.#append(id, events, objects)),
      updateConversation: (id, update) => this.#update(id, update),
      lock: (id) => this.#locks.take(id),
      // A tab that writes a shared log is found as any other writer is.
      isLocked: async (id) => replicas.get(id)?.isHeldElsewhere ?? local.isLocked(id),
      untilUnlocked: (id) => replicas.get(id)?.untilReleased() ?? local.untilUnlocked(id),
      tellTabs: (message) => this.#tell(message),
      readEvents: async (id, after) =>
        replicas.get(id)?.events.slice(after) ?? local.readEvents(id, after),
      readObject: (hash) => this.#copies.read(hash),
      missingObjects: async (hashes) => {
        const lacking = await local.missingObjects(hashes);
        const isFound = await Promise.all(
          lacking.map((hash) => this.#copies.read(hash).then(Boolean)),
        );
        return lacking.filter((_, at) => !isFound[at]);
      },
    };
  }

  get state(): ServerState {
    return this.#place.server.state;
  }

  check(): Promise<{ canWrite: boolean }> {
    return this.#place.server.check();
  }

  checkWritable(): Promise<void> {
    return this.#members.checkWritable();
  }

  isShared(id: string): boolean {
    return this.#copies.replicas.has(id);
  }

  async list(): Promise<ConversationRecord[]> {
    await this.#directory.load().catch(() => {});
    return this.#directory.all().map(([id, entry]) => ({
      ...this.#copies.recordOf(id, entry),
      shared: this.#copies.sharedAs(entry),
    }));
  }

  async follow(id: string): Promise<void> {
    await this.#copies.follow(id);
  }

  share(root: string): Promise<void> {
    const { local, server, tell } = this.#place;
    return this.#changes.run(async () => {
      await this.#members.checkWritable();
      if (await this.#copies.replicaOf(root)) return;
      const family = this.#copies.family(crypto.randomUUID());
      const publish = async (): Promise<void> => {
        const ids = (await membersOf(root, local)).map(({ id }) => id);
        await this.#locks.during(ids, async () => {
          // Another tab may have written while its lock was awaited.
          const members = (await membersOf(root, local)).filter(({ id }) => ids.includes(id));
          // After a crash from here on, the copies find their way back to what the server has.
          for (const { id, events } of members)
            await markAsOwn(id, local, { server: server.identity ?? "", length: events.length });
          const all = await this.#members.publish(members, family.id);
          for (const [at, { id, events }] of members.entries()) {
            const shared = all[at] as (typeof all)[number];
            await local.updateConversation(id, (record) => {
              const { mayRejoin: _, ...rest } = record ?? { id, title: "", updatedAt: 0 };
              return record && { ...rest, shared };
            });
            this.#copies.start(id, shared, events).isMine = true;
            for (const send of [tell, local.tellTabs]) send({ type: "listed", id });
          }
        });
      };
      try {
        // The files take longest, and need not hold up a turn.
        for (const { events } of await membersOf(root, local)) await family.send(rootsOf(events));
        await this.#locks.exclusively(publish);
      } catch (error) {
        if (server.state.kind === "connected")
          await this.#members.withdraw(family.id).catch(() => {});
        throw error;
      }
    });
  }

  unshare(id: string): Promise<void> {
    return this.#changes.run(async () => {
      const replica = await this.#copies.follow(id);
      if (!replica) return;
      await this.#members.checkWritable();
      const { family, server } = replica.shared;
      if (server !== this.#place.server.identity) throw elsewhere();
      const fetchAll = async (): Promise<void> => {
        for (const each of this.#members.idsOf(family))
          await this.#members.fetchFiles((await this.#copies.follow(each))?.events ?? []);
      };
      await fetchAll();
      await this.#locks.during(this.#members.idsOf(family), async () => {
        await fetchAll();
        await this.#locks.exclusively(() => this.#members.withdraw(family));
      });
    });
  }

  remove(id: string): Promise<string[]> {
    return this.#changes.run(async () => {
      const { server, local } = this.#place;
      const record = await local.getConversation(id);
      const isOwn = record && record.shared?.server === undefined;
      if (isOwn) return [id];
      const { canWrite } = await server.check();
      await this.#directory.load();
      const family = this.#directory.get(id)?.family;
      if (!canWrite || !family) {
        this.#copies.stop(id);
        return [id];
      }
      const ids = this.#members.idsOf(family);
      const isLast = ids.every((each) => each === id || this.#directory.get(each)?.hidden);
      // A child may also be that of a conversation which is not shared.
      const deleted = ids.filter((each) => each !== id && !this.#directory.get(each)?.key);
      await this.#locks.during([id], async () => {
        if (!isLast)
          return this.#directory.update(id, (entry) => entry && { ...entry, hidden: true });
        // A fork of this browser's own may need them.
        const forks = await local.listForks();
        if (forks.some((fork) => ids.includes(fork.parent) && !ids.includes(fork.id)))
          for (const each of ids) await this.#members.fetchFiles(await local.readEvents(each, 0));
        await this.#locks.exclusively(() => this.#members.withdraw(family));
      });
      if (!isLast) await this.#copies.follow(id);
      return isLast ? [id, ...deleted] : [];
    });
  }

  async findRunner(): Promise<void> {
    await this.#members.checkWritable();
    if (!(await this.#place.server.ask(SUBJECTS.runners, "")))
      throw new Failure("no_runner", "No runner is connected. Start one with `fumehood runner`.");
  }

  serve(take: Parameters<Sharing["serve"]>[0]): Promise<void> {
    watchForOrphans(this.#place.server, this.#directory, (id, entry, length) => {
      const record = this.#copies.recordOf(id, entry);
      // A standing agent's turn needs that agent's tools.
      if (record.standingAgent === entry.standingAgent) take(record, length);
    });
    return this.#place.server.flush();
  }

  forget(): void {
    this.#copies.forget();
  }

  async close(): Promise<void> {
    this.#copies.forget();
    await this.#place.server.close();
  }

  async #append(id: string, events: readonly ConversationEvent[], objects: Objects): Promise<void> {
    const replica = this.#copies.replicas.get(id);
    if (replica) return replica.append(events, objects);
    await this.#place.local.append(id, events, objects);
    await this.#keepOwnFiles(events.filter((event) => "merged" in event));
  }

  /** A fork or a child of a shared conversation is shared too, where this tab can write. */
  async #add(logs: readonly NewLog[], objects: Objects): Promise<void> {
    const { local, server } = this.#place;
    const [log] = logs;
    const source = log?.beside === undefined ? undefined : this.#copies.replicas.get(log.beside);
    const canShare = server.state.kind === "connected" && server.state.canWrite;
    if (!log?.listed || !source || !(log.listed.key || (canShare && log.from))) {
      await local.addConversations(logs, objects);
      if (log && source) await this.#keepOwnFiles(await local.readEvents(log.id, 0));
      return;
    }
    const { id, from } = log;
    if (from && from.at > source.events.length) throw noConversation(from.parent);
    const events = [...source.events.slice(0, from?.at ?? 0), ...log.events];
    const member = { id, from, events, listed: log.listed };
    const [shared] = await this.#members.publish([member], source.shared.family, objects);
    await local.addConversations([{ ...log, listed: { ...log.listed, shared } }], objects);
    await this.#copies.replicaOf(id);
  }

  /** What is this browser's own must not depend on the server. While cut off, they come when read. */
  async #keepOwnFiles(events: readonly ConversationEvent[]): Promise<void> {
    await this.#members.fetchFiles(events).catch(() => {});
  }

  async #update(...[id, update]: Parameters<Storage["updateConversation"]>): Promise<void> {
    const { local, server } = this.#place;
    let changed: ConversationRecord | undefined;
    const { state } = server;
    const isReader = state.kind === "connected" && !state.canWrite;
    await local.updateConversation(id, (record) => {
      const next = update(record);
      const fields = ["title", "updatedAt", "hidden"] as const;
      if (next?.shared && fields.some((field) => next[field] !== record?.[field])) changed = next;
      return changed && isReader ? record : next;
    });
    if (!changed) return;
    const { title, updatedAt, hidden, shared } = changed;
    if (server.identity !== shared?.server) throw cutOff();
    await this.#members.checkWritable();
    await this.#directory.update(id, (entry) =>
      entry && entry.log === shared?.log
        ? { ...entry, title: listedTitle(title), updatedAt, hidden }
        : undefined,
    );
  }

  #tell(message: TabMessage): void {
    const isCarried =
      message.type === "delta" || message.type === "request" || message.type === "answer";
    const replica = isCarried && this.#copies.replicas.get(message.id);
    if (isCarried && replica) say(message, replica, this.#place);
    else this.#place.local.tellTabs(message);
  }
}
