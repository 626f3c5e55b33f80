import * as agent from "../agent/agent";
import type { Request } from "../agent/processor";
import { Failure } from "../base/failure";
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import { SharedLock } from "../base/shared-lock";
import {
  type Author,
  type ConversationEvent,
  type EventBody,
  type Hash,
  NO_USAGE,
} from "../log/events";
import {
  type ConversationState,
  hasBuiltInAgent,
  initialState,
  reduce,
  rewoundByOther,
} from "../log/state";
import { previousOf } from "../log/thread";
import { readStored } from "../storage/read-stored";
import { type NewLog, noConversation, type Objects, type Storage } from "../storage/storage";

interface Reduced {
  conversation: ConversationState;
  agent: agent.AgentState;
}

/** What a save that failed would have stored. */
export interface Unsaved {
  events: readonly ConversationEvent[];
  objects: Objects;
  error: unknown;
}

const START: Reduced = { conversation: initialState, agent: agent.initialState };

/**
 * One conversation's log. Appending is immediate and saving is separate, so that the events
 * between two outside effects share one transaction. Nobody outside sees an event until it is saved.
 */
export class Journal {
  /** Saved events. An event's `seq` is its position here, from 1. */
  readonly events: ConversationEvent[];
  readonly onSaved = new Listeners<ConversationEvent>();
  /** The state after each event, saved or not, so that a fork or a rewind replays nothing. */
  readonly #states: Reduced[];
  /** The events up to here were read from the storage, or are a parent's. */
  loadedUpTo: number;
  /** While it is set and gives a number, each new event has that as its `usedMs`. */
  clock: (() => number | undefined) | undefined;
  /** A save that fails waits for it. */
  onUnsaved: ((unsaved: Unsaved) => Promise<void>) | undefined;
  #unsaved: ConversationEvent[] = [];
  #unsavedObjects = new Map<Hash, Uint8Array>();
  /** After a failed save nothing more is accepted, so no work runs on top of a lost event. */
  #failure: unknown;
  readonly #saves = new Queue();
  #closed = false;
  #locked = false;
  readonly #writer = new SharedLock(async () => {
    const unlock = await this.storage.lock(this.id);
    this.#locked = true;
    const release = (): void => {
      this.#locked = false;
      unlock();
    };
    await this.load().catch((error: unknown) => {
      release();
      throw error;
    });
    return release;
  });

  /** With `from`, it begins as that journal's first `at` events. */
  constructor(
    readonly id: string,
    private readonly storage: Storage,
    from?: { journal: Journal; at: number },
  ) {
    this.events = from ? from.journal.events.slice(0, from.at) : [];
    this.#states = from ? from.journal.#states.slice(0, from.at) : [];
    this.loadedUpTo = this.events.length;
  }

  /** Includes unsaved events. */
  get all(): readonly ConversationEvent[] {
    return this.events.concat(this.#unsaved);
  }

  /** Includes unsaved events. */
  get length(): number {
    return this.events.length + this.#unsaved.length;
  }

  eventAt(seq: number): ConversationEvent | undefined {
    return this.events[seq - 1] ?? this.#unsaved[seq - 1 - this.events.length];
  }

  /** Includes unsaved events. */
  get state(): ConversationState {
    return this.#latest.conversation;
  }

  get savedState(): ConversationState {
    return this.stateAt(this.events.length);
  }

  /** As it was just after event `seq`. */
  stateAt(seq: number): ConversationState {
    return (this.#states[seq - 1] ?? START).conversation;
  }

  /** Reads what is stored and not yet known: everything at first, later what other tabs wrote. */
  async load(): Promise<void> {
    const [record, stored] = await Promise.all([
      this.storage.getConversation(this.id),
      this.storage.readEvents(this.id, this.events.length),
    ]);
    if (!record) throw noConversation(this.id);
    this.#unsaved = [];
    this.#unsavedObjects = new Map();
    this.#failure = undefined;
    this.#takeIn(stored);
  }

  get writing(): boolean {
    return this.#locked;
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** As after a save that failed. Nothing may be unsaved. */
  refuse(reason: Failure): void {
    this.#failure = reason;
  }

  /** Takes in what another tab has saved. A writer has no need to: it loads as it takes the lock. */
  async refresh(): Promise<void> {
    const stored = await this.storage.readEvents(this.id, this.events.length);
    if (!this.#locked) this.#takeIn(stored);
  }

  /** Runs `work` as the conversation's only writer, and saves what it appended. Calls may overlap. */
  async write<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.#closed)
      throw new Failure("closed", "This conversation was deleted, or its playground closed.");
    return this.#writer.during(async () => {
      const result = await work();
      await this.save();
      return result;
    });
  }

  /** Writes that have begun may finish. */
  close(): void {
    this.#closed = true;
  }

  /** Adds an event, and then whatever the built-in agent asks for in answer to it. */
  append<Body extends EventBody>(
    author: Author,
    body: Body,
    objects?: Objects,
  ): Body & ConversationEvent {
    const event = this.appendQuietly(author, body, objects);
    this.prompt(event);
    return event;
  }

  /** Has the built-in agent answer an event, unless a module runs in its place. */
  prompt(event: ConversationEvent): void {
    if (!hasBuiltInAgent(this.state)) return;
    const moments = [{ event, state: (this.#states[event.seq - 1] ?? START).agent }];
    const append = (request: Request): void => {
      moments.push({
        event: this.appendQuietly("agent", this.#bodyOf(request)),
        state: this.#latest.agent,
      });
    };
    for (const moment of moments) agent.afterAppend({ ...moment, append });
  }

  /** Adds an event that the agent sees but may not answer. */
  appendQuietly<Body extends EventBody>(
    author: Author,
    body: Body,
    objects?: Objects,
  ): Body & ConversationEvent {
    if (this.#failure) throw this.#failure;
    const seq = this.length + 1;
    const usedMs = this.clock?.();
    const stamp = { seq, time: Date.now(), author, ...(usedMs !== undefined && { usedMs }) };
    const event = { ...stamp, ...body } as Body & ConversationEvent;
    this.#unsaved.push(event);
    for (const [hash, bytes] of objects ?? []) this.#unsavedObjects.set(hash, bytes);
    this.#reduce(event);
    return event;
  }

  /** Resolves when everything appended so far is stored. */
  save(): Promise<void> {
    return this.#store((events, objects) => this.storage.append(this.id, events, objects));
  }

  /** The first save, which makes the conversation exist. */
  create(place: Pick<NewLog, "listed" | "from" | "beside">): Promise<void> {
    return this.#store((events, objects) =>
      this.storage.addConversations([{ id: this.id, ...place, events }], objects),
    );
  }

  readonly readObject = async (hash: Hash): Promise<Uint8Array> =>
    this.#unsavedObjects.get(hash)?.slice() ?? readStored(this.storage, hash);

  #bodyOf(request: Request): EventBody {
    if (request.type !== "turn_end") return request;
    return {
      ...request,
      outcome: { ...request.outcome, usage: this.state.turn?.usage ?? NO_USAGE },
    };
  }

  get #latest(): Reduced {
    return this.#states.at(-1) ?? START;
  }

  #reduce(event: ConversationEvent): void {
    const before = this.#states[previousOf(event) - 1] ?? START;
    const state =
      event.type === "rewind" && event.by
        ? rewoundByOther(before.conversation, this.state)
        : before.conversation;
    this.#states.push({
      conversation: reduce(state, event),
      agent: agent.reduce(before.agent, event),
    });
  }

  #store(write: (events: ConversationEvent[], objects: Objects) => Promise<void>): Promise<void> {
    return this.#saves.run(async () => {
      if (this.#failure) throw this.#failure;
      if (this.#unsaved.length === 0) return;
      const [events, objects] = [[...this.#unsaved], new Map(this.#unsavedObjects)];
      try {
        await write(events, objects);
      } catch (error) {
        this.#failure = error;
        this.#states.length = this.events.length;
        const unsaved = { events: this.#unsaved.splice(0), objects: this.#unsavedObjects, error };
        await this.onUnsaved?.(unsaved).catch(() => {});
        throw error;
      }
      this.#unsaved.splice(0, events.length);
      for (const hash of objects.keys()) this.#unsavedObjects.delete(hash);
      this.storage.tellTabs({ type: "saved", id: this.id });
      this.#publish(events);
    });
  }

  #takeIn(stored: readonly ConversationEvent[]): void {
    const events = stored.filter(({ seq }) => seq > this.events.length);
    this.#states.length = this.events.length;
    for (const event of events) this.#reduce(event);
    this.loadedUpTo = events.at(-1)?.seq ?? this.loadedUpTo;
    this.#publish(events);
  }

  #publish(events: ConversationEvent[]): void {
    for (const event of events) this.events.push(frozen(event));
    for (const event of events) this.onSaved.emit(event);
  }
}

/** Applications get the log's own event objects, so those must not be changeable. */
function frozen<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const part of Object.values(Object.freeze(value))) frozen(part);
  return value;
}
