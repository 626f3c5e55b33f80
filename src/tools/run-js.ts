import { codeInput, describeHostCalls } from "./code-tool";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool } from "./tool";

const READING_A_TABLE =
  "To read a table: import { readTable } from 'fumehood:data'; const rows = await readTable(path);";

export function runJs({ sandbox, hostTools, isSmall, state }: Offer): Tool {
  return builtInTool({
    name: "run_js",
    runsCode: true,
    description: [
      "Run JavaScript or TypeScript in the workspace, and get what it prints with console.log.",
      !isSmall && sandbox.description,
      isSmall && state.instructions.tables && sandbox.dataModule && READING_A_TABLE,
      describeHostCalls(hostTools),
    ]
      .filter(Boolean)
      .join("\n"),
    input: codeInput,
    run: async ({ code }, { runInSandbox }) => describeRun(await runInSandbox({ code })),
  });
}
