import type { Outcome } from "./events";

const STATUSES: Record<string, Outcome["status"]> = {
  interrupted: "stopped",
  held: "blocked",
  denied_repeatedly: "blocked",
  repeated_failure: "blocked",
  no_progress: "blocked",
  no_attempt_passed: "blocked",
};

/** Of a turn or a goal that ended with an error of that code. */
export const statusOf = (code: string): Outcome["status"] =>
  code.endsWith("_limit_reached") ? "limit" : (STATUSES[code] ?? "failed");
