import * as agent from "../agent/agent";
import type { Processor, Request } from "../agent/processor";
import { Failure } from "../base/failure";
import { Hold } from "../base/hold";
import { Listeners } from "../base/listeners";
import { Queue } from "../base/queue";
import {
  type Author,
  type ConversationEvent,
  type EventBody,
  type Hash,
  NO_USAGE,
} from "../log/events";
import { type ConversationState, initialState, reduce } from "../log/state";
import type { Objects, Storage } from "../storage/storage";

interface Reduced {
  conversation: ConversationState;
  agent: agent.AgentState;
}

const processor: Processor<agent.AgentState> = agent;

/**
 * One conversation's log. Appending is immediate and saving is separate, so that the events
 * between two outside effects share one transaction. Nobody outside sees an event until it is saved.
 */
export class Journal {
  /** Saved events. An event's `seq` is its position here, from 1. */
  readonly events: ConversationEvent[] = [];
  readonly onSaved = new Listeners<ConversationEvent>();
  #saved: Reduced = { conversation: initialState, agent: processor.initialState };
  #latest = this.#saved;
  #unsaved: ConversationEvent[] = [];
  #unsavedObjects = new Map<Hash, Uint8Array>();
  /** After a failed save nothing more is accepted, so no work runs on top of a lost event. */
  #failure: unknown;
  readonly #saves = new Queue();
  #closed = false;
  #locked = false;
  readonly #writer = new Hold(async () => {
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

  constructor(
    readonly id: string,
    private readonly storage: Storage,
  ) {}

  /** Includes unsaved events. */
  get state(): ConversationState {
    return this.#latest.conversation;
  }

  get savedState(): ConversationState {
    return this.#saved.conversation;
  }

  /** Reads what is stored and not yet known: everything at first, later what other tabs wrote. */
  async load(): Promise<void> {
    const [record, stored] = await Promise.all([
      this.storage.getConversation(this.id),
      this.storage.readEvents(this.id, this.events.length),
    ]);
    if (!record)
      throw new Failure(
        "not_found",
        `There is no conversation ${this.id}. It may have been deleted.`,
      );
    const events = stored.filter(({ seq }) => seq > this.events.length);
    this.#latest = events.reduce(reduceBoth, this.#saved);
    this.#unsaved = [];
    this.#unsavedObjects = new Map();
    this.#failure = undefined;
    this.#publish(events, this.#latest);
  }

  get writing(): boolean {
    return this.#locked;
  }

  /** Takes in what another tab has saved. A writer has no need to: it loads as it takes the lock. */
  async refresh(): Promise<void> {
    const stored = await this.storage.readEvents(this.id, this.events.length);
    const events = stored.filter(({ seq }) => seq > this.events.length);
    if (this.#locked || events.length === 0) return;
    this.#latest = events.reduce(reduceBoth, this.#saved);
    this.#publish(events, this.#latest);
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

  /** Adds an event, and then whatever the agent asks for in answer to it. */
  append<Body extends EventBody>(
    author: Author,
    body: Body,
    objects?: Objects,
  ): Body & ConversationEvent {
    const event = this.appendQuietly(author, body, objects);
    const moments = [{ event: event as ConversationEvent, state: this.#latest.agent }];
    const append = (request: Request): void => {
      moments.push({
        event: this.appendQuietly("agent", this.#bodyOf(request)),
        state: this.#latest.agent,
      });
    };
    for (const moment of moments) processor.afterAppend({ ...moment, append });
    return event;
  }

  /** Adds an event that the agent sees but may not answer. */
  appendQuietly<Body extends EventBody>(
    author: Author,
    body: Body,
    objects?: Objects,
  ): Body & ConversationEvent {
    if (this.#failure) throw this.#failure;
    const seq = this.events.length + this.#unsaved.length + 1;
    const event = { seq, time: Date.now(), author, ...body } as Body & ConversationEvent;
    this.#unsaved.push(event);
    for (const [hash, bytes] of objects ?? []) this.#unsavedObjects.set(hash, bytes);
    this.#latest = reduceBoth(this.#latest, event);
    return event;
  }

  /** Resolves when everything appended so far is stored. */
  save(): Promise<void> {
    return this.#saves.run(async () => {
      if (this.#failure) throw this.#failure;
      if (this.#unsaved.length === 0) return;
      const [events, objects, reduced] = [
        [...this.#unsaved],
        new Map(this.#unsavedObjects),
        this.#latest,
      ];
      try {
        await this.storage.append(this.id, events, objects);
      } catch (error) {
        this.#failure = error;
        this.#latest = this.#saved;
        throw error;
      }
      this.#unsaved.splice(0, events.length);
      for (const hash of objects.keys()) this.#unsavedObjects.delete(hash);
      this.storage.tellTabs({ type: "saved", id: this.id });
      this.#publish(events, reduced);
    });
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

  #publish(events: ConversationEvent[], reduced: Reduced): void {
    this.#saved = reduced;
    for (const event of events) this.events.push(frozen(event));
    for (const event of events) this.onSaved.emit(event);
  }
}

/** Applications are handed the log's own events. */
function frozen<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const part of Object.values(Object.freeze(value))) frozen(part);
  return value;
}

function reduceBoth(before: Reduced, event: ConversationEvent): Reduced {
  return {
    conversation: reduce(before.conversation, event),
    agent: processor.reduce(before.agent, event),
  };
}

export async function readStored(storage: Storage, hash: Hash): Promise<Uint8Array> {
  const bytes = await storage.readObject(hash);
  if (bytes) return bytes;
  throw new Failure(
    "missing_object",
    "A stored file is missing. The browser may have cleared this site's data.",
  );
}
