import type { RunResult } from "../sandbox/sandbox";
import type { ToolResult } from "./tool";

const STOPPED: Record<NonNullable<RunResult["stoppedBy"]>, string> = {
  time: "The run hit its time limit. Look for an endless loop, or do less in one run.",
  memory: "The run hit its memory limit. Work on a part of the data at a time.",
  output: "The run hit its output limit. Print a summary, and write the rest to a file.",
  abort: "The run was stopped.",
};

export function describeRun({
  exitCode,
  stdout,
  stderr,
  files,
  stoppedBy,
  fresh,
  pictures,
}: RunResult): ToolResult {
  const ending = stoppedBy
    ? `${STOPPED[stoppedBy]} Its changes to files and variables were discarded.`
    : exitCode !== 0 && `Exit code ${exitCode}.`;
  const lost =
    fresh &&
    "[The sandbox started afresh: variables from earlier runs were gone. Files were kept.]";
  const printed = [stdout.trimEnd(), stderr.trim() && `[stderr]\n${stderr.trimEnd()}`, ending];
  return {
    output:
      (printed.filter(Boolean).join("\n") || "The run ended and printed nothing.") +
      (lost ? `\n${lost}` : ""),
    failed: Boolean(ending),
    files: stoppedBy ? {} : files,
    pictures,
  };
}
