import * as z from "zod";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool } from "./tool";

const CAN_INSTALL =
  "npm install, npm ci and npx work, for packages that are plain JavaScript. Code and previews can then import them.";

export function shell({ sandbox, canInstall }: Offer): Tool {
  return builtInTool({
    name: "shell",
    runsCode: true,
    description: [
      "Run a shell command. Each starts in the workspace's root.",
      sandbox.shellDescription,
      sandbox.usesPackages && (canInstall ? CAN_INSTALL : "It cannot install packages."),
    ]
      .filter(Boolean)
      .join("\n"),
    input: z.object({ command: z.string() }),
    run: async ({ command }, { runInSandbox }) => describeRun(await runInSandbox({ command })),
  });
}
