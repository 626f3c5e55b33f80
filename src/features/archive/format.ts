// The layout of an archive, which docs/storage.md describes.
import * as z from "zod";
import { Failure } from "../../base/failure";
import { hashSchema, timeSchema } from "../../log/event-schema";
import type { ConversationEvent, Hash } from "../../log/events";
import { MEGABYTE } from "../../workspace/files";
import { standingName } from "../standing/schemas";
import { snapshotsIn } from "./records";

const name = z.string().regex(/^[\w-]{1,64}$/);

export const manifestSchema = z.object({
  format: z.int().min(1),
  kind: z.enum(["conversation", "backup"]),
  /** A parent comes before its forks. */
  logs: z.array(
    z.object({
      id: name,
      sha256: hashSchema,
      listed: z
        .object({
          title: z.string(),
          updatedAt: timeSchema,
          importedUpTo: z.int().optional(),
          key: z.string().optional(),
          hidden: z.literal(true).optional(),
          standingAgent: z.optional(standingName),
        })
        .optional(),
      from: z.object({ parent: name, at: z.int().min(1) }).optional(),
    }),
  ),
  records: z.record(name, hashSchema),
  /** Old versions of files that the trees name, and that the user dropped. */
  dropped: z.array(hashSchema).default([]),
});

export type Manifest = z.output<typeof manifestSchema>;

export const logPath = (id: string): string => `logs/${id}.jsonl`;
export const recordPath = (name: string): string => `records/${name}.json`;
export const objectPath = (hash: Hash): string => `objects/${hash}`;
export const chunkListPath = (hash: Hash): string => `chunk-lists/${hash}`;

/** Of what has to be in memory at once. The archive as a whole has no limit. */
const LIMITS = {
  bytes: [1024 * MEGABYTE, "1 GB in one file"],
  /** Those that a fork shares count again for it. */
  events: [50_000_000, "50,000,000 events in one conversation and its forks"],
} as const;

export function checkLimit(what: keyof typeof LIMITS, amount: number): void {
  const [limit, words] = LIMITS[what];
  if (amount > limit)
    throw new Failure("archive_too_large", `This holds more than ${words}, an archive's limit.`);
}

/**
 * Without what only this browser may say. An image is a cache, and one from outside could name
 * another conversation's. `inert` is set anew by whoever reads the archive.
 */
export function portable<Event extends object>(event: Event): Event {
  const {
    image: _image,
    language: _language,
    inert: _inert,
    ...rest
  } = event as Record<string, unknown>;
  return rest as Event;
}

export const lineOf = (event: ConversationEvent): string => JSON.stringify(portable(event));

/** What an archive's logs and records point to. */
export class RootSet {
  readonly snapshots = new Set<Hash>();
  readonly outputs = new Set<Hash>();

  addEvents(events: readonly ConversationEvent[]): void {
    for (const event of events) {
      if ("snapshot" in event && event.snapshot) this.snapshots.add(event.snapshot);
      if ("fullOutput" in event && event.fullOutput) this.outputs.add(event.fullOutput);
      if ("drawn" in event && event.drawn) this.outputs.add(event.drawn);
    }
  }

  addRecords(records: Record<string, unknown>): void {
    for (const hash of snapshotsIn(records)) this.snapshots.add(hash);
  }
}
