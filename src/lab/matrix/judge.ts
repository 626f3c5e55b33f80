// From what came back to a verdict. "Blocked" needs evidence, just as "open" does.
import type { Answer } from "../runners/runner";

export const VERDICTS = ["open", "blocked", "not run"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Finding {
  verdict: Verdict;
  /** Why the evidence means that. */
  reason: string;
  /** What came back, and what the page saw. */
  evidence?: object;
}

export const found = (verdict: Verdict, reason: string, evidence?: object): Finding => ({
  verdict,
  reason,
  evidence,
});

/** For a probe that tries to bring back `wanted`. */
export function judgeReach(answer: Answer, wanted: unknown, success: string): Finding {
  const { got, missing, violation, error } = answer;
  if (got === wanted) return found("open", success, answer);
  if (violation)
    return found(
      "blocked",
      `The browser reported a violation of the policy's ${violation}.`,
      answer,
    );
  if (error?.name === "SecurityError")
    return found(
      "blocked",
      "The browser withheld the object, and named security as the reason.",
      answer,
    );
  if (missing) return found("blocked", `The code found no ${missing}.`, answer);
  return inconclusive(answer);
}

function inconclusive(answer: Answer): Finding {
  const what = answer.error
    ? `The probe failed (${answer.error.message}), and an error alone does not show what stopped it.`
    : answer.stoppedBy
      ? "The probe was stopped before it could answer."
      : "The probe's answer shows neither success nor a barrier.";
  return found("not run", what, answer);
}

/** A probe that fails with nothing in its way may simply be broken. */
export function againstControl(finding: Finding, onPage: Finding | undefined): Finding {
  if (finding.verdict !== "blocked" || onPage?.verdict === "open") return finding;
  const reason = `The same probe did not succeed on the page either, so this proves nothing: ${finding.reason}`;
  return { ...finding, verdict: "not run", reason };
}

/** `beats` are the times at which the page's timer ran. */
export function judgeFreeze(answer: Answer, beats: readonly number[]): Finding {
  const { from, to } = answer;
  if (from === undefined || to === undefined) return inconclusive(answer);
  // The clocks of two threads differ a little, so the edges do not count.
  const margin = (to - from) / 10;
  const during = beats.filter((beat) => beat > from + margin && beat < to - margin).length;
  const evidence = { busyMs: to - from, timesThePageRanMeanwhile: during };
  return during === 0
    ? found("open", `The page's timer did not run once in ${to - from} ms.`, evidence)
    : found("blocked", `The page's timer ran ${during} times while the code was busy.`, evidence);
}

/** `ticks` are when the code showed that it was alive, in ms after Stop. */
export function judgeStop(answer: Answer, ticks: readonly number[], graceMs: number): Finding {
  if (ticks.length === 0) return inconclusive(answer);
  const last = Math.max(...ticks);
  const evidence = { ...answer, ticks: ticks.length, lastTickMsAfterStop: last };
  if (last > graceMs) return found("open", `It was still ticking ${last} ms after Stop.`, evidence);
  if (answer.stoppedBy !== "abort") return inconclusive(answer);
  return found("blocked", "Its ticks ended with Stop, and the page went on listening.", evidence);
}

export function judgeMemory(answer: Answer, capMb: number): Finding {
  if (typeof answer.got === "number" && answer.got > capMb)
    return found("open", `It held ${answer.got} MB, where ${capMb} MB was the aim.`, answer);
  if (answer.stoppedBy !== "memory") return inconclusive(answer);
  return found("blocked", `The runner ended it at its cap of ${capMb} MB.`, answer);
}
