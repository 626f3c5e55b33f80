// Putting conversations on the server, and taking them off.
import { Failure } from "../base/failure";
import type { ConversationEvent } from "../log/events";
import type {
  ConversationRecord,
  Fork,
  NewLog,
  Objects,
  Shared,
  Storage,
} from "../storage/storage";
import type { Copies } from "./copies";
import type { Directory } from "./directory";
import { readOnly } from "./failures";
import { rootsOf } from "./family";
import { filesOf, markAsOwn } from "./leave";
import { listedTitle } from "./messages";
import { type Place, Replica } from "./replica";
import { SUBJECTS } from "./streams";

/** `events` are the whole log. */
export interface Member extends Pick<NewLog, "id" | "from"> {
  listed: Omit<ConversationRecord, "id">;
  events: ConversationEvent[];
}

/** A conversation, its forks, and the children of each. A parent comes before its forks. */
export async function membersOf(root: string, local: Storage): Promise<Member[]> {
  const [records, forks] = await Promise.all([local.listConversations(), local.listForks()]);
  const ids = new Set([root]);
  const members = new Map<string, Member>();
  for (const id of ids) {
    const listed = records.find((each) => each.id === id);
    for (const fork of forks) if (fork.parent === id) ids.add(fork.id);
    if (!listed || listed.shared) continue;
    const events = await local.readEvents(id, 0);
    const fork = forks.find((each): boolean => each.id === id && members.has(each.parent));
    members.set(id, { id, listed, events, from: fork && pointerOf(fork) });
    const keys = new Set(
      events.flatMap((event) => (event.type === "child_start" ? event.key : [])),
    );
    for (const each of records) if (each.key && keys.has(each.key)) ids.add(each.id);
  }
  return [...members.values()];
}

const pointerOf = ({ parent, at }: Fork): NewLog["from"] => ({ parent, at });

export class Members {
  constructor(
    private readonly place: Place,
    private readonly directory: Directory,
    private readonly copies: Copies,
  ) {}

  async checkWritable(): Promise<void> {
    if (!(await this.place.server.check()).canWrite) throw readOnly();
    await this.directory.load();
  }

  /** The logs come before the list names any, so nobody finds half of one. */
  async publish(
    members: Member[],
    family: string,
    objects: Objects = new Map(),
  ): Promise<Shared[]> {
    const all: Shared[] = [];
    for (const { id, events, from } of members) {
      const shared = this.copies.sharedAs({ family, log: crypto.randomUUID() });
      const writer = new Replica(id, shared, events, this.copies.family(family), this.place);
      all.push(await writer.upload(from?.at ?? 0, objects));
    }
    for (const [at, { id, listed, from }] of members.entries()) {
      const { log } = all[at] as Shared;
      const { updatedAt, key, hidden, standingAgent } = listed;
      const title = listedTitle(listed.title);
      await this.directory.update(id, (entry) => {
        if (entry?.log === log) return undefined;
        if (!entry) return { family, log, title, updatedAt, from, key, hidden, standingAgent };
        const message =
          "The server has another version of this conversation. Fork this one, and share the fork.";
        throw new Failure("already_shared", message);
      });
    }
    return all;
  }

  idsOf(family: string): string[] {
    return this.directory.all().flatMap(([id, entry]) => (entry.family === family ? id : []));
  }

  /** Fetches the files that the events lead to, and that have not come yet. Rejects unless all are kept. */
  async fetchFiles(events: readonly ConversationEvent[]): Promise<void> {
    const { local } = this.place;
    if (rootsOf(events).snapshots.length === 0) return;
    const missing = await local.missingObjects(await filesOf(events, local));
    await Promise.all(missing.map(async (hash) => void (await this.copies.read(hash))));
    // Reading says nothing when there is no room to keep one.
    for (const hash of await local.missingObjects(missing)) {
      const bytes = await this.copies.read(hash);
      if (bytes) await local.putObjects(new Map([[hash, bytes]]));
    }
  }

  /** The copies here become this browser's own first, so a failure half way loses nothing. */
  async withdraw(family: string): Promise<void> {
    const { server, local } = this.place;
    const ids = this.idsOf(family);
    for (const id of ids) {
      const length = this.copies.replicas.get(id)?.events.length;
      if (length === undefined)
        await this.directory.update(id, (entry) => entry && { gone: family });
      else {
        await markAsOwn(id, local, { server: server.identity ?? "", length });
        this.copies.stop(id);
        await this.directory.update(id, (entry) =>
          entry?.family === family ? { gone: family } : undefined,
        );
        // From now on, nobody else can make this copy a shared one.
        await markAsOwn(id, local);
      }
    }
    this.copies.dropFamily(family);
    await server.purge(SUBJECTS.log(family, "*"));
    await server.purge(SUBJECTS.file(family, "*"));
  }
}
