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

/** The stored twin of each archived conversation that has one. It may have gone on since. */
export async function findTwins(
  logs: readonly ArchivedLog[],
  storage: Storage,
  pace: () => Promise<void>,
): Promise<Map<ArchivedLog, string>> {
  const longestFirst = logs
    .filter(({ listed }) => listed)
    .sort((a, b) => b.whole.length - a.whole.length);
  const byBirth = new Map<string | undefined, ArchivedLog[]>();
  for (const log of longestFirst) {
    const birth = birthOf(log.whole);
    byBirth.set(birth, [...(byBirth.get(birth) ?? []), log]);
  }

  async function beginsWith(stored: Log, archived: Log): Promise<boolean> {
    for (const [index, event] of archived.entries()) {
      const other = stored[index];
      if (!other || lineOf(other) !== lineOf(event)) return false;
      await pace();
    }
    return true;
  }

  const twins = new Map<ArchivedLog, string>();
  for (const { id } of await storage.listConversations()) {
    await pace();
    const stored = await storage.readEvents(id, 0);
    for (const log of byBirth.get(birthOf(stored)) ?? []) {
      if (twins.has(log) || !(await beginsWith(stored, log.whole))) continue;
      twins.set(log, id);
      break;
    }
  }
  return twins;
}
