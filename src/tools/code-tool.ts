// What the tools that run code have in common.
import * as z from "zod";
import type { Tool } from "./tool";

export const codeInput = z.object({
  code: z.string(),
  purpose: z
    .string()
    .optional()
    .describe('A few words for the user, such as "Sum sales by region"'),
});

export function describeHostCalls(hostTools: readonly Tool[]): string {
  const calls = hostTools.map(({ name }) => `host.${name}`).join(", ");
  return (
    calls &&
    `Code can call these tools with the same input, as in \`await host.NAME(input)\`: ${calls}.`
  );
}
