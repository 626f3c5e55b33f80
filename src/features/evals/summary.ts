import { tokensSpent } from "../../log/spending";
import type { Trial } from "./api";

export interface Summary {
  passed: number;
  /** Passed or failed. An error says nothing of the variant, so it is in no rate and no mean. */
  decided: number;
  errors: number;
  meanSteps: number;
  meanTokens: number;
}

export function summaryOf(trials: readonly Trial[]): Summary {
  const decided = trials.filter(({ status }) => status !== "error");
  const mean = (of: (trial: Trial) => number): number =>
    decided.reduce((sum, trial) => sum + of(trial), 0) / (decided.length || 1);
  return {
    passed: decided.filter(({ status }) => status === "passed").length,
    decided: decided.length,
    errors: trials.length - decided.length,
    meanSteps: mean(({ steps }) => steps),
    meanTokens: mean(tokensSpent),
  };
}
