// One shared log. The server has the true one, and the local storage a copy that may lag.
import { pause } from "../base/abort";
import { codeOf, Failure } from "../base/failure";
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import type { ConversationEvent, Hash } from "../log/events";
import { FORMAT_VERSION } from "../storage/migrations";
import { cutOff } from "../storage/sharing";
import type { Objects, Shared, Storage, TabMessage } from "../storage/storage";
import { pack, putOnce, unpack } from "./commits";
import { mayBeOpen, outgoing } from "./events";
import { overtaken, readOnly } from "./failures";
import { type Family, rootsOf } from "./family";
import { Holder, holds } from "./lease";
import { type Commit, damaged, encode, readCommit } from "./messages";
import type { Stored } from "./reading";
import { PATIENCE_MS, type Server } from "./server";
import { SUBJECTS } from "./streams";

/** As for a Web Lock: long enough for another's write, too short to wait out its turn. */
const CLAIM_MS = 3000;
const POLL_MS = 50;

/** What all the replicas of one tab have in common. */
export interface Place {
  server: Server;
  local: Storage;
  writer: string;
  name: string;
  tell(message: TabMessage): void;
}

export class Replica {
  /** This tab has claimed the log, and nobody has since. */
  isMine = false;
  readonly onClose = new Listeners();
  readonly #queue = new Queue();
  readonly #subject: string;
  /** Of the last message that was read. */
  #position: number;
  /** How many events the local storage has, and the objects that it lacks for the rest. */
  #kept: number;
  readonly #unkept = new Map<Hash, Uint8Array>();
  readonly #holder: Holder;
  #hasLostEvents = false;
  #lastWriter: string | undefined;

  /** `events` are those that the local storage has. */
  constructor(
    readonly id: string,
    readonly shared: Shared,
    readonly events: ConversationEvent[],
    readonly family: Family,
    private readonly place: Place,
  ) {
    this.#subject = SUBJECTS.log(shared.family, shared.log);
    this.#position = shared.position;
    this.#kept = events.length;
    this.#holder = new Holder(place.server.closing, (writer, signal) => this.#look(writer, signal));
  }

  get isHeldElsewhere(): boolean {
    return this.#holder.writer !== undefined;
  }

  untilReleased(): Promise<void> {
    return this.#holder.untilReleased();
  }

  /** For a log that is not stored here yet. Gives what to store with its events. */
  async download(): Promise<{ objects: Objects; shared: Shared }> {
    await this.#read();
    if (this.events.length === this.#kept) throw damaged("it has no events");
    return { objects: this.#unkept, shared: { ...this.shared, position: this.#position } };
  }

  /** Writes a log that the server does not have yet, from event `after` on. */
  async upload(after: number, objects: Objects): Promise<Shared> {
    const own = this.events.slice(after);
    await this.family.send(rootsOf(own), objects);
    await this.#publish(own, this.events);
    return { ...this.shared, position: this.#position };
  }

  /** From now on it follows the server. */
  listen(): void {
    const { server } = this.place;
    const stop = server.listen(SUBJECTS.newsOf(this.#subject), ({ headers, data }) => {
      const numberOf = (name: string): number => Number(headers?.get(`Nats-${name}`));
      const stored = { subject: this.#subject, position: numberOf("Sequence"), data };
      const take = async (): Promise<void> => {
        if (stored.position <= this.#position) return;
        if (numberOf("Last-Sequence") !== this.#position) return this.#catchUp();
        await this.#take([stored], true);
        await this.#keep();
      };
      this.#queue.run(take).catch((error: unknown) => this.report(error));
    });
    this.onClose.add(stop);
  }

  pull(): Promise<void> {
    return this.#queue.run(() => this.#catchUp());
  }

  /** An empty commit. Once it is stored, no earlier writer can add anything. */
  async claim(): Promise<void> {
    const { server } = this.place;
    const deadline = performance.now() + CLAIM_MS;
    if (!(await server.persist(CLAIM_MS, () => server.check())).canWrite) throw readOnly();
    for (;;) {
      if (this.#hasLostEvents) throw cutOff("The server has lost its end.");
      const claiming = async (): Promise<boolean> => {
        if (this.#holder.writer) return false;
        await this.#publish([], this.events);
        this.isMine = true;
        return true;
      };
      const isMine = await this.#queue.run(claiming).catch(async (error: unknown) => {
        if (codeOf(error) !== "overtaken") throw error;
        await this.pull();
      });
      if (isMine) return;
      if (performance.now() > deadline)
        throw new Failure("busy", "This conversation is running on another device. Stop it first.");
      await pause(POLL_MS, server.closing);
    }
  }

  release(): void {
    const { server, writer, local, tell } = this.place;
    if (this.isMine)
      server.tell(SUBJECTS.tell(this.shared.log), encode({ type: "released", writer }));
    // The journal took in nothing while it was locked.
    else queueMicrotask(() => tell({ type: "saved", id: this.id }));
    this.isMine = false;
    const position = this.#position;
    if (this.#kept < this.events.length) return;
    // It only spares the next visit some reading.
    local
      .updateConversation(this.id, (record) =>
        record?.shared?.log === this.shared.log
          ? { ...record, shared: { ...record.shared, position } }
          : undefined,
      )
      .catch(() => {});
  }

  append(events: readonly ConversationEvent[], objects: Objects): Promise<void> {
    return this.#queue.run(async () => {
      if (!this.isMine) throw overtaken();
      await this.family.send(rootsOf(events), objects);
      await this.#publish(events, this.events.concat(events));
      this.events.push(...events);
      for (const [hash, bytes] of objects) this.#unkept.set(hash, bytes);
      await this.#keep();
    });
  }

  /** A writer has said that it is done. */
  async hearRelease(writer: string): Promise<void> {
    // Its last commit may come after its word.
    if (writer === this.#holder.writer) await this.pull().catch(() => {});
  }

  close(): void {
    this.isMine = false;
    this.onClose.emit();
    this.#holder.set(undefined);
  }

  async #publish(events: readonly ConversationEvent[], log: readonly ConversationEvent[]) {
    const { server, writer, name } = this.place;
    const sent = events.map((event) => outgoing(event, name));
    const key = crypto.randomUUID();
    const head = { format: FORMAT_VERSION, key, writer, copy: this.shared.copy };
    const commit = { ...head, length: log.length, isOpen: mayBeOpen(log) };
    const data = await pack({ ...commit, events: sent }, this.family);
    const put = (): Promise<number> =>
      putOnce(server, this.#subject, { key, data }, this.#position);
    try {
      this.#position = await server.persist(events.length > 0 ? PATIENCE_MS : CLAIM_MS * 3, put);
    } catch (error) {
      this.isMine = false;
      throw error;
    }
  }

  /** The news of a writer's last commits can be lost, so the log is read when it has gone. */
  async #look(holder: string, signal: AbortSignal): Promise<void> {
    const position = this.#position;
    try {
      if (await holds(this.place.server, holder, this.shared.log)) return;
      await this.#queue.run(async () => signal.aborted || this.#catchUp(position));
    } catch (error) {
      // While cut off, we take it that it is still there.
      if (signal.aborted || codeOf(error) === "cut_off") return;
      this.report(error);
      this.#holder.set(undefined);
    }
  }

  async #catchUp(freeAt?: number): Promise<void> {
    await this.#read(freeAt);
    await this.#keep();
  }

  /** If the log still ends at `freeAt`, its writer is known to have gone. */
  async #read(freeAt?: number): Promise<void> {
    const { server, writer } = this.place;
    const last = await server.last(this.#subject);
    if (last && last.position > this.#position)
      await this.#take(await server.read(this.#subject, this.#position), false);
    const commit = last?.position === this.#position ? readCommit(last.data) : undefined;
    this.#hasLostEvents =
      !last || (commit?.length ?? Number.POSITIVE_INFINITY) < this.events.length;
    const holder = this.#position === freeAt ? undefined : (commit?.writer ?? this.#lastWriter);
    const isHeld = holder && holder !== writer && (await holds(server, holder, this.shared.log));
    this.#holder.set(isHeld ? holder : undefined);
    this.place.tell({ type: "saved", id: this.id });
  }

  /** With `isLive`, the last writer is taken to be there still. */
  async #take(messages: Stored[], isLive: boolean): Promise<void> {
    const { writer, tell } = this.place;
    for (const { data, position } of messages) {
      const commit = readCommit(data);
      if (commit) await this.#add(commit);
      this.#position = position;
      if (!commit) continue;
      this.#lastWriter = commit.writer;
      if (commit.writer === writer) continue;
      if (isLive) this.#holder.set(commit.writer);
      if (this.isMine) tell({ type: "overtaken", id: this.id });
      this.isMine = false;
    }
    if (isLive) tell({ type: "saved", id: this.id });
  }

  async #add(commit: Commit): Promise<void> {
    const { events, family } = this;
    if (commit.copy === this.shared.copy) await this.#awaitOwn(commit);
    const added = await unpack(commit, events, family);
    for (const [hash, bytes] of await family.receive(rootsOf(added))) this.#unkept.set(hash, bytes);
    for (const event of added) events.push(event);
  }

  /** Another tab of this browser wrote them, and is storing them with what it did not send. */
  async #awaitOwn({ length }: Commit): Promise<void> {
    const { local, server } = this.place;
    for (let tries = 20; tries > 0 && this.events.length < length; tries--) {
      const isWriting = await local.isLocked(this.id);
      const stored = await local.readEvents(this.id, this.events.length);
      this.family.note(rootsOf(stored));
      for (const event of stored) this.events.push(event);
      if (stored.length > 0) this.#kept = this.events.length;
      else if (isWriting) await pause(POLL_MS / 2, server.closing);
      else return;
    }
  }

  /** Another tab may store the same events first. */
  async #keep(): Promise<void> {
    const { local } = this.place;
    while (this.#kept < this.events.length) {
      const events = this.events.slice(this.#kept);
      this.#kept += await local.append(this.id, events, this.#unkept).then(
        () => events.length,
        async (error: unknown) => {
          const { length } = await local.readEvents(this.id, this.#kept);
          return Math.min(length, events.length) || Promise.reject(error);
        },
      );
    }
    this.#unkept.clear();
  }

  /** A fault that will not pass is shown in the conversation. */
  report(error: unknown): void {
    if (error instanceof Failure && /^(damaged|newer_format)$/.test(error.code))
      this.place.tell({ type: "problem", id: this.id, message: error.message });
  }
}
