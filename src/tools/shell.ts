import * as z from "zod";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool } from "./tool";

const CAN_INSTALL =
  "npm install, npm ci and npx work, for packages that are plain JavaScript. Code and previews can then import them.";

function describePython({ python, canInstallPython }: Offer): string {
  if (!python?.runProgram) return "It has no python.";
  return `It has ${canInstallPython ? "python, pytest and pip" : "python"}, as in run_python but with none of its variables.`;
}

export function shell(offer: Offer): Tool {
  const { sandbox, canInstall } = offer;
  return builtInTool({
    name: "shell",
    runsCode: true,
    description: [
      "Run a shell command. Each starts in the workspace's root.",
      sandbox.shellDescription,
      sandbox.usesPackages && describePython(offer),
      sandbox.usesPackages && canInstall && CAN_INSTALL,
      sandbox.usesPackages &&
        !canInstall &&
        `It cannot install ${offer.canInstallPython ? "npm " : ""}packages.`,
    ]
      .filter(Boolean)
      .join("\n"),
    input: z.object({ command: z.string() }),
    run: async ({ command }, { runInSandbox }) => describeRun(await runInSandbox({ command })),
  });
}
