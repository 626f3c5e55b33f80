import { Failure } from "../base/failure";
import { MEGABYTE } from "../workspace/files";
import type { Limits } from "./sandbox";

/** Files live outside the guest's memory, so what one run writes has a limit of its own. */
export const MAX_WRITTEN_BYTES = 500 * MEGABYTE;

const RANGES = {
  // A browser fires a longer timer at once.
  timeMs: { least: 1, usual: 30_000, most: 2 ** 31 - 1 },
  // The engine is built for this range, and never finishes starting with less.
  memoryBytes: { least: 16 * MEGABYTE, usual: 256 * MEGABYTE, most: 2048 * MEGABYTE },
  // Output becomes one string, and engines cap a string's length.
  outputBytes: { least: 1, usual: MEGABYTE, most: 256 * MEGABYTE },
};

/** Fills in the defaults. Throws on a limit that could not be enforced. */
export function resolveLimits(limits: Limits = {}): Required<Limits> {
  const resolve = (name: keyof Limits): number => {
    const { least, usual, most } = RANGES[name];
    const value = limits[name] ?? usual;
    if (typeof value === "number" && value >= least && value <= most) return Math.floor(value);
    const given = typeof value === "number" ? value : `a ${typeof value}`;
    throw new Failure(
      "bad_limit",
      `The limit ${name} must be a number from ${least} to ${most}, not ${given}.`,
    );
  };
  return {
    timeMs: resolve("timeMs"),
    memoryBytes: resolve("memoryBytes"),
    outputBytes: resolve("outputBytes"),
  };
}
