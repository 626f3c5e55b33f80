import * as z from "zod";

export const MAX_ATTEMPTS = 8;
const MAX_LENGTH = 20_000;

const words = z.string().trim().min(1, "is empty").max(MAX_LENGTH);
const amount = z.number().min(0);

export const goalSchema = z.object({
  objective: words,
  checkCommand: words.optional(),
  rubric: words.optional(),
  editable: z.array(words).max(1000).optional(),
  attempts: z.int().min(1).max(MAX_ATTEMPTS).optional(),
  models: z.array(words).min(1).max(MAX_ATTEMPTS).optional(),
  limits: z.object({ steps: amount, tokens: amount, timeMs: amount }).partial().optional(),
});
