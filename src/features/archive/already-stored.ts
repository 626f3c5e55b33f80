// Ids do not survive a restore, so a conversation is recognized by its events.
import type { ConversationEvent } from "../../log/events";
import type { Storage } from "../../storage/storage";
import { lineOf } from "./format";
import type { ArchivedLog } from "./read";

type Log = readonly ConversationEvent[];

/** What was stored before a restore began. What is stored later is nobody's twin. */
export class AlreadyStored {
  readonly #listed = new ByBirth();
  readonly #remains = new ByBirth();

  private constructor(
    private readonly storage: Storage,
    private readonly pace: () => Promise<void>,
  ) {}

  static async read(storage: Storage, pace: () => Promise<void>): Promise<AlreadyStored> {
    const stored = new AlreadyStored(storage, pace);
    const records = await storage.listConversations();
    const parents = new Map((await storage.listForks()).map(({ id, parent }) => [id, parent]));
    const deleted = new Set(parents.values());
    for (const { id, shared } of records) {
      await pace();
      stored.#listed.add(id, await storage.readEvents(id, 0));
      deleted.delete(id);
      // What a shared fork stands on is the server's to change.
      for (let up = shared && parents.get(id); up; up = parents.get(up)) deleted.delete(up);
    }
    for (const id of deleted) {
      await pace();
      stored.#remains.add(id, await storage.readEvents(id, 0));
    }
    return stored;
  }

  /** The stored twin of each conversation that has one. A twin may have gone on since. */
  async twinsOf(logs: readonly ArchivedLog[]): Promise<Map<ArchivedLog, Found>> {
    const twins = new Map<ArchivedLog, Found>();
    const longestFirst = logs
      .filter(({ listed }) => listed)
      .sort((a, b) => b.whole.length - a.whole.length);
    for (const log of longestFirst) {
      const twin = await this.#take(this.#listed, log, (here) => this.#begins(here, log.whole));
      if (twin) twins.set(log, twin);
    }
    return twins;
  }

  /** For a log with no twin: a copy here that stopped earlier, or went another way. */
  otherCopyOf(log: ArchivedLog): Promise<Found | undefined> {
    return this.#take(this.#listed, log, async () => true, false);
  }

  /** What its forks kept of it, if it was deleted here. */
  remainsOf(log: ArchivedLog): Promise<Found | undefined> {
    return this.#take(this.#remains, log, (here) => this.#begins(log.whole, here));
  }

  async #take(
    among: ByBirth,
    log: ArchivedLog,
    fits: (stored: Log) => Promise<boolean>,
    usesUp = true,
  ): Promise<Found | undefined> {
    const candidates = among.like(log.whole);
    for (const id of candidates) {
      const events = await this.storage.readEvents(id, 0);
      const last = events.at(-1);
      if (!last || !(await fits(events))) continue;
      if (usesUp) candidates.delete(id);
      return { id, last };
    }
  }

  async #begins(log: Log, start: Log): Promise<boolean> {
    for (const [index, event] of start.entries()) {
      const other = log[index];
      if (!other || markOf(other) !== markOf(event)) return false;
      await this.pace();
    }
    return true;
  }
}

export interface Found {
  id: string;
  last: ConversationEvent;
}

/** Logs by the event that made each a conversation of its own, which tells a fork from its parent. */
class ByBirth {
  readonly #ids = new Map<string | undefined, Set<string>>();

  add(id: string, log: Log): void {
    this.#ids.set(birthOf(log), this.like(log).add(id));
  }

  like(log: Log): Set<string> {
    return this.#ids.get(birthOf(log)) ?? new Set();
  }
}

function birthOf(log: Log): string | undefined {
  const birth = log.findLast(({ type }) => type === "forked") ?? log[0];
  return birth && markOf(birth);
}

/** A restore can change who chose a sandbox, and it is still the same event. */
function markOf(event: ConversationEvent): string {
  return lineOf(event.type === "configured" ? { ...event, by: undefined } : event);
}
