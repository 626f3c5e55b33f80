// The transactions that span a conversation and its ancestors.

import type { ConversationEvent } from "../log/events";
import { type Database, write } from "./database";
import { draftsOf } from "./draft-keys";
import { pointingToWriter, type Stretch, stretchesOf, trimUnlisted } from "./lineage";
import { type NewLog, noConversation } from "./storage";

/** More at once would freeze the page. */
const EVENTS_AT_ONCE = 500;

const end = Number.POSITIVE_INFINITY;

const rangeOf = ({ id, after, end }: Stretch): IDBKeyRange =>
  IDBKeyRange.bound([id, after + 1], [id, end]);

export async function readLog(
  database: Database,
  id: string,
  after: number,
): Promise<ConversationEvent[]> {
  const transaction = database.transaction(["forks", "events"]);
  const [forks, events] = [transaction.objectStore("forks"), transaction.objectStore("events")];

  async function read(stretch: Stretch): Promise<ConversationEvent[]> {
    const found: ConversationEvent[] = [];
    for (let { after } = stretch; after < stretch.end; ) {
      const batch = await events.getAll(rangeOf({ ...stretch, after }), EVENTS_AT_ONCE);
      found.push(...batch);
      after = batch[EVENTS_AT_ONCE - 1]?.seq ?? end;
    }
    return found;
  }

  // Asked for together, since every write begins with this and most need no ancestor.
  const [own, stretches] = await Promise.all([
    read({ id, after, end }),
    stretchesOf({ forkOf: (id) => forks.get(id) }, { id, after, end }),
  ]);
  const shared = await Promise.all(stretches.filter((each) => each.id !== id).map(read));
  return [...shared, own].flat();
}

export function addLogs(database: Database, logs: readonly NewLog[]): Promise<void> {
  return write(database, ["conversations", "forks", "events"], async (transaction) => {
    const [forks, store] = [transaction.objectStore("forks"), transaction.objectStore("events")];
    for (const { id, listed, from, kept, events } of logs) {
      if (kept && !(await store.getKey([id, kept]))) throw noConversation(id);
      if (from) {
        const fork = await pointingToWriter({ forkOf: (id) => forks.get(id) }, { id, ...from });
        if (!(await store.getKey([fork.parent, fork.at]))) throw noConversation(from.parent);
        await forks.add(fork);
      }
      for (let first = 0; first < events.length; first += EVENTS_AT_ONCE) {
        const batch = events.slice(first, first + EVENTS_AT_ONCE);
        await Promise.all(batch.map((event) => store.add(event, [id, event.seq])));
      }
      if (listed) await transaction.objectStore("conversations").add({ id, ...listed });
    }
  });
}

/** It puts nothing, because a full disk refuses a transaction that does. */
export function deleteLog(database: Database, id: string): Promise<void> {
  return write(database, ["conversations", "forks", "events", "drafts"], async (transaction) => {
    const conversations = transaction.objectStore("conversations");
    const forks = transaction.objectStore("forks");
    const drafts = transaction.objectStore("drafts");
    const typed = draftsOf(id, await drafts.getAllKeys());
    await Promise.all([conversations.delete(id), ...typed.map((key) => drafts.delete(key))]);
    await trimUnlisted(
      {
        forkOf: (id) => forks.get(id),
        childrenOf: (id) => forks.index("parent").getAll(id),
        isListed: async (id) => (await conversations.getKey(id)) !== undefined,
      },
      id,
      {
        eventsAfter: (id, after) =>
          transaction.objectStore("events").delete(rangeOf({ id, after, end })),
        fork: (id) => forks.delete(id),
      },
    );
  });
}
