import * as z from "zod";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool } from "./tool";

export function shell({ sandbox }: Offer): Tool {
  return builtInTool({
    name: "shell",
    runsCode: true,
    description: [
      "Run a shell command. Each starts in the workspace's root.",
      sandbox.shellDescription,
    ]
      .filter(Boolean)
      .join("\n"),
    input: z.object({ command: z.string() }),
    run: async ({ command }, { runInSandbox }) => describeRun(await runInSandbox({ command })),
  });
}
