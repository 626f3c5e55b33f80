import * as z from "zod";
import { BadInput } from "../../base/bad-input";
import { agentSchema } from "../../conversation/checks";
import { hashSchema, timeSchema } from "../../log/event-schema";
import { goalSchema } from "../../log/goal-schema";
import type { CaseRecord } from "../../storage/eval-records";

export const MAX_VARIANTS = 8;
export const MAX_REPEATS = 10;

const words = z.string().trim();
const paths = z.array(z.string()).optional();
const fileMap = z.record(z.string(), z.union([z.string(), z.instanceof(Uint8Array)])).optional();
const model = z.union([words.min(1, "is empty"), z.looseObject({})]).optional();

export const newCaseSchema = z.object({
  name: z.string(),
  from: z.object({ conversation: z.string(), at: z.int().optional() }).optional(),
  message: words.optional(),
  files: fileMap,
  checkCommand: words.optional(),
  rubric: words.optional(),
  checkFiles: fileMap,
  editable: paths,
});

export const caseRecordSchema: z.ZodType<CaseRecord> = z
  .object({
    kind: z.literal("case"),
    id: z.uuid(),
    time: timeSchema,
    name: words.min(1, "is empty").max(200),
    message: words.min(1, "is empty"),
    checkCommand: goalSchema.shape.checkCommand,
    rubric: goalSchema.shape.rubric,
    editable: paths,
    pictures: paths,
    snapshot: hashSchema.optional(),
  })
  .refine((each) => each.checkCommand ?? each.rubric, "It needs a check command or a rubric");

export const evalOptionsSchema = z.object({
  cases: z.array(z.string()).min(1, "choose at least one"),
  variants: z
    .array(z.object({ model, instructions: z.string().optional(), agent: z.optional(agentSchema) }))
    .min(1)
    .max(MAX_VARIANTS)
    .optional(),
  repeats: z.int().min(1).max(MAX_REPEATS).optional(),
  verifier: model,
  limits: goalSchema.shape.limits,
  signal: z.instanceof(AbortSignal).optional(),
  onTrial: z.custom((value) => typeof value === "function", "expected a function").optional(),
});

export function parsed<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new BadInput(what, result.error.issues);
}
