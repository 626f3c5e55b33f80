// Memory records on their way into a backup, and out of one.
import * as z from "zod";
import { hashSchema, timeSchema } from "../../log/event-schema";
import type { MemoryEntry, PassChange, Source } from "../../storage/memory-records";
import { MAX_LENGTHS } from "./limits";
import { cursorId, FACTS_CURSOR } from "./passes";

const text = z.string();
const flag = z.literal(true).optional();

const entry = <Kind extends string>(kind: Kind, maxLength: number) =>
  z.object({
    kind: z.literal(kind),
    id: text.regex(/^\w{1,32}$/),
    time: timeSchema,
    source: z.object({
      at: z.object({ conversation: text, seq: z.int().min(1) }).optional(),
      file: text.optional(),
    }),
    text: text.max(maxLength),
  });

const fact = entry("fact", MAX_LENGTHS.fact).extend({
  always: flag,
  author: z.enum(["user", "agent"]).optional(),
});
const proposal = entry("proposal", MAX_LENGTHS.skill).extend({
  reason: text,
  skill: text.optional(),
  fact: z.object({ id: text, always: z.boolean() }).optional(),
});
const side = z.union([fact, proposal]).optional();

export const memoryRecordSchema: z.ZodType<MemoryEntry> = z.discriminatedUnion("kind", [
  fact,
  proposal,
  entry("retraction", 0)
    .omit({ text: true })
    .extend({ words: z.array(z.int()) }),
  entry("document", MAX_LENGTHS.document).extend({ name: text }),
  entry("skill", MAX_LENGTHS.skill).extend({
    name: text,
    description: text,
    snapshot: hashSchema.optional(),
  }),
  entry("instructions", MAX_LENGTHS.instructions).extend({ id: z.literal("instructions") }),
  entry("pass", MAX_LENGTHS.document).extend({
    changes: z.array(z.object({ before: side, after: side })),
    usage: z.object({ inputTokens: z.number(), outputTokens: z.number() }),
    undone: flag,
  }),
  z.object({ kind: z.literal("cursor"), id: text.startsWith(cursorId("")), upTo: z.number() }),
]);

/** With the ids that its conversations have on the other side. Undefined if it has no meaning there. */
export function relinked(
  record: MemoryEntry,
  ids: ReadonlyMap<string, string>,
): MemoryEntry | undefined {
  if (record.kind === "cursor") {
    const log = ids.get(record.id.slice(cursorId("").length));
    return log
      ? { ...record, id: cursorId(log) }
      : record.id === cursorId(FACTS_CURSOR)
        ? record
        : undefined;
  }
  function relink<Entry extends { source: Source }>(entry: Entry): Entry {
    const { at } = entry.source;
    // The empty id stands for a conversation that was deleted.
    return at
      ? { ...entry, source: { at: { ...at, conversation: ids.get(at.conversation) ?? "" } } }
      : entry;
  }
  if (record.kind !== "pass") return relink(record);
  const changes = record.changes.map(
    ({ before, after }): PassChange => ({
      before: before && relink(before),
      after: after && relink(after),
    }),
  );
  return { ...record, changes };
}

/** What makes two records the same entry, although their ids differ. */
export function identityOf(record: MemoryEntry): string {
  return `${record.kind} ${"name" in record ? record.name : record.kind === "fact" ? record.text : record.id}`;
}
