// What is written to the server. Anyone in the account can write anything, so all of it is checked.
import * as z from "zod";
import { Failure } from "../base/failure";
import { hashSchema, timeSchema } from "../log/event-schema";
import { FORMAT_VERSION } from "../storage/migrations";

const token = z.string().regex(/^[\w-]{1,64}$/);
const count = z.int().min(0);
const flag = z.literal(true).optional();

export const isToken = (text: string): boolean => token.safeParse(text).success;

const MAX_TITLE_LENGTH = 1000;

/** An entry with a longer one would be passed over. */
export const listedTitle = (title: string): string =>
  title.slice(0, MAX_TITLE_LENGTH).toWellFormed();

/** A conversation in the server's list. */
const listed = z.object({
  family: token,
  log: token,
  title: z.string().max(MAX_TITLE_LENGTH),
  updatedAt: timeSchema,
  from: z.object({ parent: token, at: count.min(1) }).optional(),
  key: token.optional(),
  hidden: flag,
  standingAgent: z.string().max(64).optional(),
});

/** An entry that is `gone` is the proof that it was unshared, and not lost. */
export const entrySchema = z.union([listed, z.object({ gone: token })]);
export type Listed = z.infer<typeof listed>;
export type Entry = z.infer<typeof entrySchema>;

export const commitSchema = z.object({
  format: count.min(1),
  /** Tells a commit from any other, after an answer was lost. */
  key: token,
  /** The tab or runner that wrote it, and the copy that has its events as they were. */
  writer: token,
  copy: token,
  /** Of the log, with this commit. */
  length: count,
  /** A turn or a goal may be under way. */
  isOpen: z.boolean(),
  /** None, in a writer's claim. Many are kept as a file. */
  events: z.union([z.array(z.unknown()), hashSchema]),
});
export type Commit = z.infer<typeof commitSchema>;

const request = z.discriminatedUnion("type", [
  z.object({ type: z.literal("say"), text: z.string().min(1) }),
  z.object({
    type: z.literal("decide"),
    request: count,
    decision: z.enum(["once", "turn", "deny"]),
  }),
  z.object({
    type: z.literal("edit"),
    base: hashSchema.optional(),
    snapshot: hashSchema,
    source: z.object({
      imported: flag,
      background: flag,
      attached: z.array(z.string()).optional(),
      restored: z.string().optional(),
      merged: z.object({ title: z.string() }).optional(),
    }),
  }),
  z.object({ type: z.enum(["stop", "leave"]) }),
]);

export const toldSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("released"), writer: token }),
  z.object({ type: z.literal("large"), hash: hashSchema }),
  z.object({
    type: z.literal("delta"),
    start: count,
    part: z.enum(["text", "reasoning", "call", "output"]),
    text: z.string(),
  }),
  z.object({ type: z.literal("request"), key: token, by: z.string().max(60), request }),
  z.object({
    type: z.literal("answer"),
    key: token,
    error: z.object({ code: z.string(), message: z.string().max(2000) }).optional(),
  }),
]);
export type Told = z.infer<typeof toldSchema>;

export const encode = (value: unknown): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(JSON.stringify(value));

/** Undefined for what is none of ours. */
export function decode<Value>(schema: z.ZodType<Value>, data: Uint8Array): Value | undefined {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(data)));
  } catch {
    return undefined;
  }
}

/** The format comes first, since a newer commit may have any other shape. */
export function readCommit(data: Uint8Array): Commit | undefined {
  const value = decode(z.looseObject({ format: z.int() }), data);
  if (!value || value.format <= FORMAT_VERSION) return commitSchema.safeParse(value).data;
  throw new Failure(
    "newer_format",
    `A newer version of Fumehood wrote to this conversation: its format is ${value.format}, and this version reads up to ${FORMAT_VERSION}. Update Fumehood, then try again.`,
  );
}

export const damaged = (what: string): Failure =>
  new Failure("damaged", `The server's copy of this conversation is damaged: ${what}.`);
