// What an event from outside must look like. Unknown fields and types pass, and are kept.

import * as z from "zod";
import {
  APIS,
  type ConversationEvent,
  CUT_OFFS,
  EFFORTS,
  type EventBody,
  PLACEMENTS,
  PLAN_STATUSES,
  TOPICS,
  TRIGGER_KINDS,
} from "./events";
import { goalSchema } from "./goal-schema";

type Type = EventBody["type"];

/** The latest moment that a `Date` can hold. */
const MAX_TIME = 8.64e15;

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, "expected a SHA-256 in hex");
export const timeSchema = z.number().min(0).max(MAX_TIME);

const text = z.string();
const paths = z.array(text).optional();
const seq = z.int().min(1);
const flag = z.literal(true).optional();
const input = z.custom<unknown>((value) => value !== undefined, "expected a value");
const fields = z.record(text, z.unknown());
/** Bounded, so that no sum of them is infinite. */
const tokens = z.number().min(Number.MIN_SAFE_INTEGER).max(Number.MAX_SAFE_INTEGER);
const usage = z.object({ inputTokens: tokens, outputTokens: tokens, cost: tokens.optional() });
const total = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number().optional(),
});
const error = z.object({ code: text, message: text });
export const statusSchema = z.enum(["done", "stopped", "limit", "blocked", "failed"]);
const spent = z.object({ steps: z.number(), usage });
const outcome = z.object({ status: statusSchema, text, usage: total, error: error.optional() });
const model = z.object({ name: text, host: text, api: z.enum(APIS) });
const counted = usage.extend({
  cachedTokens: tokens.optional(),
  cacheWriteTokens: tokens.optional(),
  estimated: z.boolean().optional(),
});
const tuning = z
  .object({
    maxOutputTokens: z.number(),
    effort: z.enum(EFFORTS),
    temperature: z.number(),
    thinking: z.enum(["adaptive", "budget"]),
    cache: z.boolean(),
    cacheKey: text,
  })
  .partial();
const sent = z
  .object({
    tools: z.array(
      z.union([text, z.object({ name: text, description: text, parameters: fields })]),
    ),
    small: z.boolean(),
    socket: z.boolean(),
    system: z.number(),
    withheld: z.number(),
    omitted: z.array(text),
    tuning,
    prefix: z.number(),
    echoesFrom: z.number(),
    window: z.number().min(0),
  })
  .partial()
  .optional();
const basis = z.object({ upTo: seq, checksum: z.number() });
const change = z.object({
  snapshot: hashSchema,
  changes: z.array(
    z.object({
      path: text,
      change: z.enum(["added", "modified", "removed"]),
      size: z.number().optional(),
    }),
  ),
});

/** The collector follows these two hashes in an event of any type. */
const stamp = z.object({
  type: text,
  seq,
  time: timeSchema,
  usedMs: z.number().optional(),
  by: text.max(60).optional(),
  sentAs: text.optional(),
  author: z.enum(["user", "agent", "processor", "model", "code", "harness"]),
  processor: text.optional(),
  cause: seq.optional(),
  snapshot: hashSchema.optional(),
  fullOutput: hashSchema.optional(),
});

export const BODIES: {
  [Each in Type]: z.ZodType<Omit<Extract<EventBody, { type: Each }>, "type">>;
} = {
  configured: z.object({
    sandbox: text,
    allowedTools: z.array(text).optional(),
    role: z.enum(["subagent", "verifier"]).optional(),
    depth: z.int().min(0).optional(),
  }),
  instructions: z.object({
    text,
    topic: z.enum(TOPICS).optional(),
    problems: z.array(text).optional(),
  }),
  tools_listed: z.object({
    source: text,
    tools: z.array(z.tuple([text, text])).optional(),
    notice: text.optional(),
  }),
  memory_set: z.object({ on: z.boolean(), withdrawn: z.optional(z.literal(true)) }),
  recalled: z.object({ facts: z.array(z.object({ id: text, text, time: timeSchema })) }),
  summary_start: z.object({
    model,
    basis: basis
      .extend({ space: z.object({ request: z.number(), room: z.number() }), thorough: z.boolean() })
      .optional(),
    sent,
  }),
  summary_error: z.object({ error, usage: counted.optional(), sent }),
  compacted: z.object({
    summary: text,
    keepFrom: seq,
    words: z.array(seq),
    files: z.object({ changed: z.array(text), read: z.array(text) }),
    clip: z.int().min(1).optional(),
    usage: counted.optional(),
    sent,
  }),
  files_changed: change.extend({
    imported: flag,
    restored: text.optional(),
    filed: seq.optional(),
    attached: paths,
    merged: z.object({ title: text, snapshot: hashSchema.optional() }).optional(),
  }),
  sandbox_notice: z.object({ text, unavailable: flag }),
  user_message: z.object({ text, pictures: paths }),
  retry: z.object({}),
  triggered: z.object({
    trigger: text,
    kind: z.enum(TRIGGER_KINDS),
    prompt: text,
    missed: timeSchema.optional(),
    data: z.unknown().optional(),
  }),
  turn_held: z.object({ ms: z.number().optional() }),
  turn_resumed: z.object({}),
  model_request: z.object({ instructions: text.optional() }),
  model_start: z.object({ request: seq, model, sent, notice: text.optional() }),
  model_error: z.object({
    request: seq,
    error,
    text,
    reasoning: text.optional(),
    retryInMs: z.number().optional(),
    usage: counted.optional(),
    correction: text.optional(),
    sent,
  }),
  model_reply: z.object({
    request: seq,
    model,
    text,
    toolCalls: z
      .array(z.object({ callId: text, name: text, input }))
      .refine((calls) => new Set(calls.map(({ callId }) => callId)).size === calls.length, {
        error: "two have one id",
      }),
    reasoning: text.optional(),
    truncated: z.boolean().optional(),
    usage: counted,
    sent,
    echo: z
      .union([
        z.object({ message: fields, calls: z.array(fields), items: z.never().optional() }),
        z.object({ items: z.array(fields), message: z.never().optional() }),
      ])
      .optional(),
  }),
  tool_request: z.object({ name: text, input, callId: text.optional(), parent: seq.optional() }),
  review_start: z.object({ request: seq, model: model.optional() }),
  review: z.object({
    request: seq,
    decision: z.enum(["allow", "deny", "ask"]),
    reason: text,
    usage: usage.optional(),
    basis: basis
      .extend({
        rootUpTo: seq,
        importedUpTo: z.number(),
        window: z.number(),
        description: text,
        omitted: paths,
        tuning: tuning.optional(),
      })
      .optional(),
  }),
  approval_request: z.object({
    request: seq,
    fingerprint: text.optional(),
    risk: text.optional(),
    problem: text.optional(),
  }),
  approval: z.object({
    request: seq,
    decision: z.enum(["once", "turn", "always", "deny"]),
    input: z.record(text, z.unknown()).optional(),
  }),
  tool_start: z.object({
    request: seq,
    sandbox: text.optional(),
    outside: flag,
    identity: z
      .object({ actsAs: z.enum(["user", "itself"]), standingAgent: text.optional() })
      .optional(),
  }),
  tool_result: change.partial().extend({
    request: seq,
    output: text,
    failed: z.boolean(),
    cutOff: z.enum(CUT_OFFS).optional(),
    postponed: z.literal(true).optional(),
    pictures: paths,
    drawn: hashSchema.optional(),
    loaded: z.array(text).optional(),
    plan: z.array(z.object({ step: text, status: z.enum(PLAN_STATUSES) })).optional(),
  }),
  turn_end: z.object({ outcome }),
  child_start: z.object({
    key: text,
    role: z.enum(["subagent", "verifier", "attempt", "trial"]),
    title: text,
    request: seq.optional(),
    at: seq.optional(),
    model: text.optional(),
  }),
  child_end: z.object({
    key: text,
    status: statusSchema,
    spent,
    error: error.optional(),
    effects: paths,
  }),
  goal_set: z.object({ goal: goalSchema }),
  goal_resumed: z.object({}),
  goal_end: z.object({ outcome, paused: flag }),
  check_start: z.object({}),
  check_result: z.object({ exitCode: z.number(), output: text, restored: paths }),
  verdict: z.object({
    passed: z.boolean(),
    findings: text,
    byRubric: flag,
    touched: paths,
    mayBeWork: flag,
    outdated: flag,
  }),
  adopted: change.partial().extend({
    key: text,
    title: text,
    verified: z.boolean(),
    mixed: flag,
    text,
    conflicts: z.array(text),
    theirs: hashSchema.optional(),
    touched: paths,
  }),
  forked: z.object({ effects: z.array(text).optional(), cutOff: text.optional() }),
  rewind: change.partial().extend({ to: seq }),
  folder_synced: z.object({
    id: text,
    name: text,
    branches: hashSchema,
    agreed: z.array(text).optional(),
    onDisk: z.array(
      z.object({ path: text, file: z.object({ hash: hashSchema, size: z.number() }).optional() }),
    ),
    write: z
      .object({ changed: z.number(), failed: z.array(z.object({ path: text, reason: text })) })
      .optional(),
  }),
  snapshot_named: z.object({ name: text, at: seq.optional() }),
  processor_installed: z.object({ name: text, source: text.optional(), prompt: text.optional() }),
  processor_switched: z.object({ name: text, version: seq.optional(), reason: text.optional() }),
  placed: z.object({ placement: z.enum(PLACEMENTS), reason: text.optional() }),
  agent_tried: z.object({
    request: seq,
    diff: text,
    findings: z.array(z.object({ name: text, passed: z.boolean(), detail: text.optional() })),
    spent,
  }),
  custom: z.object({ name: text, data: z.unknown().optional() }) as z.ZodType<{
    name: string;
    data: unknown;
  }>,
};

/** Throws unless `value` can be the next event of `log`. */
export function checkNextEvent(
  value: unknown,
  log: readonly ConversationEvent[],
): asserts value is ConversationEvent {
  const { type } = stamp.parse(value);
  if (Object.hasOwn(BODIES, type)) BODIES[type as Type].parse(value);
  const event = value as ConversationEvent;
  if (event.seq !== log.length + 1) throw new Error(`its seq is ${event.seq}`);
  if (event.seq === 1 && type !== "configured") throw new Error('it is not "configured"');

  const [target, kind] = referenceOf(event);
  if (target === undefined) return;
  const found = log[target - 1];
  if (!found || (kind && found.type !== kind))
    throw new Error(`it points to event ${target}, which is not an earlier ${kind ?? "event"}`);
}

function referenceOf(event: ConversationEvent): [seq?: number, kind?: Type] {
  switch (event.type) {
    case "model_start":
    case "model_error":
    case "model_reply":
      return [event.request, "model_request"];
    case "review_start":
    case "review":
    case "approval_request":
    case "approval":
    case "agent_tried":
    case "tool_start":
    case "tool_result":
      return [event.request, "tool_request"];
    case "tool_request":
      return [event.parent, "tool_request"];
    case "rewind":
      return [event.to];
    case "processor_switched":
      return [event.version, "processor_installed"];
    case "snapshot_named":
      return [event.at];
    default:
      return [];
  }
}
