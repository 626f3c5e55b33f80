// Exports and backups only read, so they work on a full disk and during a turn.
import type { Task } from "../../base/pace";
import { writeTo } from "../../base/streams";
import type { Journal } from "../../loop/journal";
import { noConversation, type Storage } from "../../storage/storage";
import { withChildren } from "./children";
import type { Manifest } from "./format";
import { type Links, RECORD_KINDS } from "./records";
import { ArchiveWriter } from "./write";

type Stream = WritableStream<Uint8Array>;

export function exportConversation(
  journal: Journal,
  storage: Storage,
  stream: Stream,
  task: Task,
): Promise<void> {
  return writeArchive("conversation", storage, stream, task, async (archive) => {
    // While it exists, and collection is paused, so do its files.
    const record = await storage.getConversation(journal.id);
    if (!record) throw noConversation(journal.id);
    const { title, updatedAt } = record;
    const log = { id: "1", listed: { title, updatedAt }, events: [...journal.events] };
    for (const each of await withChildren(log, storage)) await archive.addLog(each);
  });
}

/** `extra` records are the caller's own, and are handed back by a restore. */
export function backUp(
  storage: Storage,
  stream: Stream,
  task: Task,
  extra: Record<string, unknown>,
): Promise<void> {
  return writeArchive("backup", storage, stream, task, async (archive) => {
    const links = await addStoredLogs(archive, storage);
    for (const [name, value] of Object.entries(extra)) await archive.addRecord(name, value);
    for (const kind of RECORD_KINDS)
      await archive.addRecord(kind.name, await kind.read(storage, links));
  });
}

function writeArchive(
  kind: Manifest["kind"],
  storage: Storage,
  stream: Stream,
  task: Task,
  fill: (archive: ArchiveWriter) => Promise<void>,
): Promise<void> {
  return writeTo(stream, (write) =>
    storage.pauseCollection(async () => {
      const archive = new ArchiveWriter(kind, storage, write, task);
      await fill(archive);
      await archive.end();
    }),
  );
}

/** Each follows its parent. Gives the id that each has in the archive. */
async function addStoredLogs(archive: ArchiveWriter, storage: Storage): Promise<Links> {
  const listed = new Map(
    (await storage.listConversations()).map(({ id, shared: _shared, mayRejoin: _at, ...rest }) => [
      id,
      rest,
    ]),
  );
  const forks = new Map((await storage.listForks()).map((fork) => [fork.id, fork]));
  const logs = new Map<string, { id: string; length: number }>();

  async function add(id: string): Promise<void> {
    if (logs.has(id)) return;
    const fork = forks.get(id);
    if (fork) await add(fork.parent);
    const [parent, at] = [fork && logs.get(fork.parent), fork?.at ?? 0];
    const events = await storage.readEvents(id, at);
    // It was deleted after the list was read.
    if (events[0]?.seq !== at + 1 || (parent?.length ?? 0) < at) return;
    const from = parent && { parent: parent.id, at };
    const log = { id: String(logs.size + 1), listed: listed.get(id), from, events };
    logs.set(id, { id: log.id, length: at + events.length });
    await archive.addLog(log);
  }

  for (const id of listed.keys()) await add(id);
  const all = new Map([...logs].map(([id, log]) => [id, log.id]));
  return { all, added: new Map([...all].filter(([id]) => listed.has(id))) };
}
