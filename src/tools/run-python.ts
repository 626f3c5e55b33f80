import * as z from "zod";
import { python as usualPython } from "../sandbox/python";
import { codeInput, describeHostCalls } from "./code-tool";
import { describeRun } from "./describe-run";
import { builtInTool, type Offer, type Tool, type ToolContext, type ToolResult } from "./tool";

const WHEN =
  "Choose it for Python files and skills, and for analysis with numpy, pandas or matplotlib. For anything else run_js starts sooner, and needs no download.";

function describePackages({ sandbox, canInstallPython }: Offer): string {
  if (!canInstallPython) return "It has only the standard library.";
  const how = sandbox.usesPackages ? "the shell's pip install" : "a call that has only `install`";
  return `Importing numpy, pandas, matplotlib, scipy, scikit-learn or another package that Pyodide builds fetches it. Get others first with ${how}.`;
}

/** Beside a sandbox whose shell has no pip. */
const withInstall = codeInput.extend({
  code: z.string().default(""),
  install: z.array(z.string()).optional().describe('Packages, such as ["openpyxl"]'),
});

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

async function run(
  { code, install = [] }: z.output<typeof withInstall>,
  { runInSandbox }: ToolContext,
): Promise<ToolResult> {
  if (install.length === 0) return describeRun(await runInSandbox({ code }));
  const command = `pip install ${install.map(quoted).join(" ")}`;
  const result = describeRun(await runInSandbox({ command }));
  return code
    ? { ...result, output: `${result.output}\nThe code was not run. Send it again.` }
    : result;
}

export function runPython(offer: Offer): Tool[] {
  const { python, hostTools } = offer;
  if (!python) return [];
  return [
    builtInTool({
      name: "run_python",
      runsCode: true,
      language: "python",
      description: [
        `Run Python in the workspace, as a notebook cell, and get what it prints and its last expression. ${WHEN}`,
        // The app loads `python()` only when it is needed.
        python.description || (python.runProgram && usualPython().description),
        describePackages(offer),
        describeHostCalls(hostTools),
      ]
        .filter(Boolean)
        .join("\n"),
      input: offer.canInstallPython && !offer.sandbox.usesPackages ? withInstall : codeInput,
      run,
    }),
  ];
}
