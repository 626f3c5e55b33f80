// Ids do not survive a restore, so a conversation is recognized by its events.
import type { ConversationEvent } from "../../log/events";
import type { Storage } from "../../storage/storage";
import { lineOf } from "./format";
import type { ArchivedLog } from "./read";

type Log = readonly ConversationEvent[];

/** The event that made it a conversation of its own, which tells a fork from its parent. */
function birthOf(log: Log): string | undefined {
  const birth = log.findLast(({ type }) => type === "forked") ?? log[0];
  return birth && lineOf(birth);
}

/**
 * Gives a function that finds the stored twin of each archived conversation that has one. A twin may
 * have gone on since. What is stored later is nobody's twin.
 */
export async function twinFinder(
  storage: Storage,
  pace: () => Promise<void>,
): Promise<(logs: readonly ArchivedLog[]) => Promise<Map<ArchivedLog, string>>> {
  const byBirth = new Map<string | undefined, Set<string>>();
  for (const { id } of await storage.listConversations()) {
    await pace();
    const birth = birthOf(await storage.readEvents(id, 0));
    byBirth.set(birth, (byBirth.get(birth) ?? new Set<string>()).add(id));
  }

  async function beginsWith(stored: Log, archived: Log): Promise<boolean> {
    for (const [index, event] of archived.entries()) {
      const other = stored[index];
      if (!other || lineOf(other) !== lineOf(event)) return false;
      await pace();
    }
    return true;
  }

  return async (logs) => {
    const twins = new Map<ArchivedLog, string>();
    const longestFirst = logs
      .filter(({ listed }) => listed)
      .sort((a, b) => b.whole.length - a.whole.length);
    for (const log of longestFirst) {
      const candidates = byBirth.get(birthOf(log.whole));
      for (const id of candidates ?? []) {
        if (!(await beginsWith(await storage.readEvents(id, 0), log.whole))) continue;
        twins.set(log, id);
        candidates?.delete(id);
        break;
      }
    }
    return twins;
  };
}
