import type { RunOptions, SandboxProvider } from "../../sandbox/sandbox";
import { labUrl } from "../address";
import { withDummies } from "../dummies";
import type { Finding } from "../matrix/judge";
import type { Measuring } from "../matrix/measure";

type Measure = (
  measuring: Omit<Measuring, "onProgress">,
  onOutput: RunOptions["onOutput"],
) => Promise<Finding>;

/** A sandbox that runs only `code`, one of the matrix's probes, and a lesson's result from it. */
export function probeSandbox(
  name: string,
  code: string,
  measure: Measure,
): { provider: SandboxProvider; result(): string } {
  let finding: Finding | undefined;
  const provider: SandboxProvider = {
    name,
    description: "Runs one of the lab's fixed probes.",
    network: true,
    create: async () => ({
      async run(work, { signal = new AbortController().signal, onOutput } = {}) {
        // The text only has to match. What runs is the file that ships with the lab.
        if (!("code" in work) || work.code !== code)
          throw new Error("Only the lab's probes run here.");
        finding = await withDummies(labUrl(), signal, (dummies) =>
          measure({ dummies, signal }, onOutput),
        );
        const { got, missing, error, violation } = Object(finding.evidence);
        const stdout =
          got ?? violation ?? error?.message ?? (missing ? `Found no ${missing}` : finding.reason);
        return { exitCode: got ? 0 : 1, stdout: `${stdout}\n`, stderr: "", files: {} };
      },
      delete: async () => {},
    }),
  };
  return {
    provider,
    result: () =>
      finding ? `${name}: ${finding.verdict}. ${finding.reason}` : "The plug-in did not run.",
  };
}
