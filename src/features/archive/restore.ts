// A restore adds what is missing here, and overwrites nothing.
import { pacer, type Task } from "../../base/pace";
import type { NewLog } from "../../storage/storage";
import type { Zip } from "../../workspace/transfer/read-zip";
import { AlreadyStored, type Found } from "./already-stored";
import { type Destination, disowned, settled, withObjects } from "./import";
import { type ArchivedLog, readArchive } from "./read";
import { RECORD_KINDS } from "./records";

type Events = ArchivedLog["whole"];

export interface Restored {
  added: { id: string; title: string }[];
  /** How many of its conversations were here already. */
  present: number;
  /** How many of those have gone on here since the backup. */
  newerHere: number;
  /** Those that were added beside a copy that differs. */
  copies: { title: string; newer: "backup" | "here" }[];
  /** As the archive has them. Only those of `RECORD_KINDS` were checked and restored. */
  records: Record<string, unknown>;
}

export async function restoreBackup(
  zip: Zip,
  destination: Destination,
  task: Task,
): Promise<Restored> {
  const { setup, storage } = destination;
  const archive = await readArchive(zip, task);
  const { records } = archive;
  const pace = pacer(task.signal);
  const stored = await AlreadyStored.read(storage, pace);
  const links = { added: new Map<string, string>(), all: new Map<string, string>() };
  const restored: Restored = { added: [], present: 0, newerHere: 0, copies: [], records };

  /** What closes a log takes the time of its last event, or an old copy would pass for the newer. */
  async function settle(whole: Events): Promise<Events> {
    const { events } = await settled(whole, archive, setup, pace);
    const { time = 0 } = whole.at(-1) ?? {};
    return events.map((event) => (event.seq > whole.length ? { ...event, time } : event));
  }

  /** Two copies would have the same title, so the one that arrives says which it is. */
  async function tellApart(log: ArchivedLog): Promise<void> {
    const { listed, whole } = log;
    const other = listed && !listed.hidden && (await stored.otherCopyOf(log));
    if (!other) return;
    const lead = (whole.at(-1)?.time ?? 0) - other.last.time || whole.length - other.last.seq;
    const title = listed.title || "Untitled";
    restored.copies.push({ title, newer: lead > 0 ? "backup" : "here" });
    listed.title = `${lead > 0 ? "Newer" : "Older"} copy: ${title}`;
  }

  async function addLogs(): Promise<void> {
    for (const read of archive.batches) {
      const logs = await read();
      for (const log of logs) log.whole = log.whole.map((event) => disowned(event, setup));
      const twins = await stored.twinsOf(logs);
      for (const [{ whole }, { last }] of twins) if (last.seq > whole.length) restored.newerHere++;
      for (const log of logs) if (!twins.has(log)) await tellApart(log);
      const added = await missingLogs(logs, twins, links, settle, stored);
      await storage.addConversations(added, new Map());
      restored.present += twins.size;
      for (const { id, listed } of added)
        if (listed && !listed.hidden)
          restored.added.push({ id, title: listed.title || "Untitled" });
    }
  }

  await withObjects(archive, destination, task, async () => {
    await addLogs().catch(async (error: unknown) => {
      for (const id of links.added.values()) await storage.deleteConversation(id);
      throw error;
    });
    for (const kind of RECORD_KINDS)
      if (kind.name in records) await kind.restore(storage, records[kind.name], links);
  });
  return restored;
}

/**
 * The logs to store, under new ids unless forks here still point to an old one.
 * It notes in `links` which id each archived log has here.
 */
async function missingLogs(
  logs: readonly ArchivedLog[],
  twins: ReadonlyMap<ArchivedLog, Found>,
  links: Record<"added" | "all", Map<string, string>>,
  settle: (whole: Events) => Promise<Events>,
  stored: AlreadyStored,
): Promise<NewLog[]> {
  const byId = new Map(logs.map((log) => [log.id, log]));

  // For each archived log, the conversation here that has the most of its events.
  const holders = new Map<string, { id: string; upTo: number }>();
  for (const [twin, { id }] of twins) {
    let upTo = twin.whole.length;
    for (let log = byId.get(twin.id); log; log = log.from && byId.get(log.from.parent)) {
      if (upTo > (holders.get(log.id)?.upTo ?? 0)) holders.set(log.id, { id, upTo });
      upTo = Math.min(upTo, log.from?.at ?? 0);
    }
  }

  // Forks first, since a missing fork makes its parent needed.
  const missing = new Set(logs.filter((log) => log.listed && !twins.has(log)).map(({ id }) => id));
  for (const { id, from } of logs.toReversed()) {
    if (missing.has(id) && from && (holders.get(from.parent)?.upTo ?? 0) < from.at)
      missing.add(from.parent);
  }

  const added: NewLog[] = [];
  for (const log of logs.filter(({ id }) => missing.has(id))) {
    const { listed, from } = log;
    const events = listed ? await settle(log.whole) : log.whole;
    const remains = await stored.remainsOf(log);
    const id = remains?.id ?? crypto.randomUUID();
    const kept = remains?.last.seq;
    added.push({
      id,
      listed: listed && { ...listed, updatedAt: Math.min(listed.updatedAt, Date.now()) },
      ...(kept
        ? { kept }
        : { from: from && { at: from.at, parent: holders.get(from.parent)?.id as string } }),
      events: events.slice(kept ?? from?.at),
    });
    holders.set(log.id, { id, upTo: events.length });
    if (listed) links.added.set(log.id, id);
  }

  for (const [archived, { id }] of holders) links.all.set(archived, id);
  for (const [twin, { id }] of twins) links.all.set(twin.id, id);
  return added;
}
