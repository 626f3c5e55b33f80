import type { BashOptions, ExecResult } from "just-bash/browser";
import type { Limits } from "../../sandbox";

/** Roughly what a short string costs in an array. */
const ELEMENT_BYTES = 64;
const LIMIT_EXIT_CODE = 126;
const SIZE_LIMIT =
  /\b(size|length|bytes?|elements?|array|record|results?|output|input)\b.*exceed|exceeds/;

/** The page keeps the time, so work has no limit. The shell lives outside wasm, so sizes do. */
export function executionLimits({ memoryBytes }: Required<Limits>): BashOptions["executionLimits"] {
  const endless = Number.MAX_SAFE_INTEGER;
  const valueBytes = Math.floor(memoryBytes / 2);
  const elements = Math.floor(memoryBytes / ELEMENT_BYTES);
  return {
    maxCommandCount: endless,
    maxLoopIterations: endless,
    maxAwkIterations: endless,
    maxSedIterations: endless,
    maxJqIterations: endless,
    maxWorkUnits: endless,
    maxInputBytes: endless,
    maxExecutionTimeMs: Number.POSITIVE_INFINITY,
    maxLiveBytes: memoryBytes,
    maxStringLength: valueBytes,
    maxOutputSize: memoryBytes,
    maxArrayElements: elements,
    maxQueryElements: elements,
    maxBraceExpansionResults: elements,
  };
}

/** just-bash tells which limit ended a script only in the last line that it prints. */
export function isOutOfMemory({ exitCode, stderr }: ExecResult): boolean {
  const lastLine = stderr.slice(-500).trimEnd().split("\n").at(-1) ?? "";
  return exitCode === LIMIT_EXIT_CODE && SIZE_LIMIT.test(lastLine);
}
