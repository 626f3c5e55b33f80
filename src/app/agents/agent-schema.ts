// A standing agent as the app keeps it, among its settings. It holds no secret.
import * as z from "zod/mini";
import {
  heartbeatSchema,
  MAX_PROMPT_LENGTH,
  namedOnce,
  scheduleSchema,
  standingName,
} from "../../playground";

const on = z.boolean();
const amount = z.optional(z.number().check(z.positive()));
const text = z.string().check(z.maxLength(MAX_PROMPT_LENGTH));

export const agentsSchema = namedOnce(
  z.object({
    name: standingName,
    actsAs: z.enum(["user", "itself"]),
    instructions: text,
    triggers: namedOnce(
      z.discriminatedUnion("kind", [
        z.extend(scheduleSchema, { on }),
        z.extend(heartbeatSchema, { on, checklist: text }),
      ]),
    ),
    unattendedLimits: z.object({ steps: amount, tokens: amount, timeMs: amount }),
    dailyTokens: amount,
  }),
);

export type Agent = z.output<typeof agentsSchema>[number];
export type AgentTrigger = Agent["triggers"][number];
