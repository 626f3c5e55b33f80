import * as z from "zod/mini";
import { amount, optionsSchema } from "../../conversation/checks";

export const NAME_RULE =
  "up to 40 letters and digits, with spaces, dots, hyphens or underscores between them";

/** It is part of stored keys, so it has no slash. */
export const standingName = z
  .string()
  .check(
    z.regex(
      /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} _.-]{0,38}[\p{L}\p{M}\p{N}])?$/u,
      `expected ${NAME_RULE}`,
    ),
  );

export const MAX_PROMPT_LENGTH = 20_000;

export const TITLE_RULE = "up to 80 characters on one line";

export const triggerName = z
  .string()
  .check(z.regex(/^(?!\s)\P{Cc}{1,80}(?<!\s)$/u, `expected ${TITLE_RULE}`));

const name = triggerName;
const text = z.string().check(z.maxLength(MAX_PROMPT_LENGTH));
const prompt = text.check(z.regex(/\S/, "is empty"));

export const scheduleSchema = z.object({
  kind: z.literal("schedule"),
  name,
  cron: z.string(),
  timeZone: z.optional(z.string()),
  prompt,
});

export const heartbeatSchema = z.object({
  kind: z.literal("heartbeat"),
  name,
  everyMinutes: z.number().check(z.gte(1, "expected 1 or more")),
  checklist: z.union([text, z.custom((value) => typeof value === "function")]),
});

const triggerSchema = z.discriminatedUnion(
  "kind",
  [scheduleSchema, heartbeatSchema, z.object({ kind: z.literal("event"), name, prompt })],
  'expected "schedule", "heartbeat" or "event"',
);

export const namedOnce = <Each extends z.ZodMiniType<{ name: string }>>(each: Each) =>
  z.array(each).check(
    z.superRefine((all, context) => {
      const twice = all.find(({ name }, at) => all.findIndex((other) => other.name === name) < at);
      if (twice) context.addIssue(`two are named ${JSON.stringify(twice.name)}`);
    }),
  );

export const standingAgentSchema = z.extend(
  z.partial(
    z.pick(optionsSchema, {
      instructions: true,
      allowedTools: true,
      permissions: true,
      model: true,
    }),
  ),
  {
    name: standingName,
    actsAs: z.enum(["user", "itself"]),
    tools: z.optional(z.array(z.unknown())),
    triggers: z.optional(namedOnce(triggerSchema)),
    unattendedLimits: optionsSchema.shape.limits,
    dailyTokens: z.optional(amount),
  },
);
