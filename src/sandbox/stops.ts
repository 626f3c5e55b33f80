import { formatSize } from "../workspace/files";
import { MAX_WRITTEN_BYTES } from "./limits";
import type { Limits, RunResult } from "./sandbox";

export type StopCause = "abort" | "time" | "memory" | "printed" | "piped" | "written";

export function stoppedResult(cause: StopCause, limits: Required<Limits>): RunResult {
  const stops = {
    abort: ["abort", "was cancelled"],
    time: ["time", `took more than ${limits.timeMs / 1000} s`],
    memory: ["memory", `needed more than ${formatSize(limits.memoryBytes)} of memory`],
    printed: ["output", `printed more than ${formatSize(limits.outputBytes)}`],
    piped: ["output", `held more than ${formatSize(limits.memoryBytes)} in a pipe`],
    written: ["output", `wrote more than ${formatSize(MAX_WRITTEN_BYTES)} to files`],
  } as const;
  const [stoppedBy, reason] = stops[cause];
  return { ...bareResult(137, `Stopped: the run ${reason}. No file was changed.\n`), stoppedBy };
}

export function bareResult(exitCode: number, stderr: string): RunResult {
  return { exitCode, stdout: "", stderr, files: {} };
}

/** Puts what a run printed before the sandbox's own last words, which start on a new line. */
export function withPrinted(
  result: RunResult,
  printed: Pick<RunResult, "stdout" | "stderr">,
): RunResult {
  const gap = result.stderr && /[^\n]/.test(printed.stderr.slice(-1)) ? "\n" : "";
  return { ...result, stdout: printed.stdout, stderr: printed.stderr + gap + result.stderr };
}
