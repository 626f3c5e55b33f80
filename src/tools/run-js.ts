import * as z from "zod";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool } from "./tool";

const READING_A_TABLE =
  "To read a table: import { readTable } from 'fumehood:data'; const rows = await readTable(path);";

export function runJs({ sandbox, hostTools, isSmall, state }: Offer): Tool {
  const calls = hostTools.map(({ name }) => `host.${name}`).join(", ");
  return builtInTool({
    name: "run_js",
    runsCode: true,
    description: [
      "Run JavaScript or TypeScript in the workspace, and get what it prints with console.log.",
      !isSmall && sandbox.description,
      isSmall && state.instructions.tables && sandbox.dataModule && READING_A_TABLE,
      calls &&
        `Code can call these tools with the same input, as in \`await host.NAME(input)\`: ${calls}.`,
    ]
      .filter(Boolean)
      .join("\n"),
    input: z.object({
      code: z.string(),
      purpose: z
        .string()
        .optional()
        .describe('A few words for the user, such as "Sum sales by region"'),
    }),
    run: async ({ code }, { runInSandbox }) => describeRun(await runInSandbox({ code })),
  });
}
