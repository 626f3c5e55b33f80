// What a backup holds besides logs and objects. To add a kind, add it to the list at the end.

import * as z from "zod";
import type { Hash } from "../../log/events";
import { draftKey, placeOfDraft } from "../../storage/draft-keys";
import { type CaseRecord, isEvalRecord } from "../../storage/eval-records";
import { byId, type MemoryEntry } from "../../storage/memory-records";
import { ownerOf, scoped } from "../../storage/scoped";
import type { Storage } from "../../storage/storage";
import { isTriggerRecord } from "../../storage/trigger-records";
import { caseRecordSchema } from "../evals/schemas";
import { identityOf, memoryRecordSchema, relinked } from "../memory/portable";
import { standingName } from "../standing/schemas";

/** From a conversation's id on this side of the copy to its id on the other. */
export type Ids = ReadonlyMap<string, string>;

export interface Links {
  /** The conversations that a restore adds. In a backup, all of them. */
  added: Ids;
  /** Every log that is on both sides, also those that are kept only for their forks. */
  all: Ids;
}

export interface RecordKind<Value = unknown> {
  /** Its file is `records/NAME.json`. */
  name: string;
  /** An archive whose record does not fit is refused whole. */
  schema: z.ZodType<Value>;
  read(storage: Storage, links: Links): Promise<Value>;
  /** The trees that it points to. */
  snapshots?(value: Value): Hash[];
  /** It overwrites nothing, and adds nothing twice. */
  restore(storage: Storage, value: Value, links: Links): Promise<void>;
}

const withFirstScreen = (ids: Ids): Ids => new Map(ids).set("", "");

const drafts: RecordKind<{ log: string; name?: string; text: string }[]> = {
  name: "drafts",
  schema: z.array(z.object({ log: z.string(), name: z.string().optional(), text: z.string() })),
  async read(storage, { added }) {
    const ids = withFirstScreen(added);
    const all = (await storage.listDrafts()).map(async (key) => {
      const { conversation, name } = placeOfDraft(key);
      const [log, text] = [ids.get(conversation), await storage.getDraft(key)];
      return log === undefined || text === "" ? [] : [{ log, ...(name && { name }), text }];
    });
    return (await Promise.all(all)).flat();
  },
  async restore(storage, value, { added }) {
    const ids = withFirstScreen(added);
    const here = (await storage.listDrafts()).map(placeOfDraft);
    const used = new Set<string>();
    for (const { log, name = "", text } of value) {
      const conversation = ids.get(log);
      if (conversation === undefined) continue;
      if (here.some((each) => each.conversation === conversation && each.name === name)) continue;
      // Several tabs may each have had one.
      const key = draftKey({ conversation, name, tab: "" });
      const tab = used.has(key) ? crypto.randomUUID() : "";
      used.add(key);
      await storage.setDraft(draftKey({ conversation, name, tab }), text);
    }
  },
};

const entriesOf = async (storage: Storage): Promise<MemoryEntry[]> =>
  (await storage.memory.read()).flatMap((each) =>
    isEvalRecord(each) || isTriggerRecord(each) ? [] : each,
  );

/** The user's, or that standing agent's. */
const memoryOf = (owner?: string) =>
  ({
    name: "memory",
    schema: z.array(memoryRecordSchema),
    read: async (storage, { all }) =>
      (await entriesOf(scoped(storage, owner))).flatMap((each) => relinked(each, all) ?? []),
    snapshots: (records) =>
      records.flatMap((each) => (each.kind === "skill" && each.snapshot) || []),
    async restore(storage, value, { all }) {
      const own = scoped(storage, owner);
      const taken = new Set((await entriesOf(own)).flatMap((each) => [each.id, identityOf(each)]));
      const missing = value
        .flatMap((each) => relinked(each, all) ?? [])
        .filter((each) => !taken.has(each.id) && !taken.has(identityOf(each)));
      await own.memory.update([], () => byId(missing));
    },
  }) satisfies RecordKind<MemoryEntry[]>;

/** Only what they remember. What they are, and what starts them, is the application's to say. */
const standingAgents: RecordKind<{ name: string; memory: MemoryEntry[] }[]> = {
  name: "standing-agents",
  schema: z.array(z.object({ name: standingName, memory: z.array(memoryRecordSchema) })),
  async read(storage, links) {
    const names = new Set((await entriesOf(storage)).flatMap(({ id }) => ownerOf(id) || []));
    return Promise.all(
      [...names].map(async (name) => ({ name, memory: await memoryOf(name).read(storage, links) })),
    );
  },
  snapshots: (agents) => agents.flatMap(({ name, memory }) => memoryOf(name).snapshots(memory)),
  async restore(storage, agents, links) {
    for (const { name, memory } of agents) await memoryOf(name).restore(storage, memory, links);
  },
};

const cases: RecordKind<CaseRecord[]> = {
  name: "cases",
  schema: z.array(caseRecordSchema),
  read: async (storage) => (await storage.memory.read()).filter((each) => each.kind === "case"),
  snapshots: (records) => records.flatMap(({ snapshot }) => snapshot ?? []),
  restore: (storage, value) =>
    storage.memory.update(
      value.map(({ id }) => id),
      (present) => byId(value.filter(({ id }) => !present.has(id))),
    ),
};

export const RECORD_KINDS: readonly RecordKind[] = [drafts, memoryOf(), standingAgents, cases];

export const snapshotsIn = (records: Record<string, unknown>): Hash[] =>
  RECORD_KINDS.flatMap(
    (kind) => (kind.name in records && kind.snapshots?.(records[kind.name])) || [],
  );
