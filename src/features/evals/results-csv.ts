import type { RunRecord } from "../../storage/eval-records";
import { writeCsv } from "../../tables/write-csv";
import { toGrid } from "../../tables/write-grid";
import type { Trial } from "./api";

/** One row a trial. */
export function resultsCsv({ cases, variants }: RunRecord, trials: readonly Trial[]): Uint8Array {
  const rows = cases.flatMap(({ id, name }) =>
    trials
      .filter((trial) => trial.case === id)
      .sort((a, b) => a.variant - b.variant || a.repeat - b.repeat)
      .map((trial) => ({
        case: name,
        variant: trial.variant + 1,
        ...variants[trial.variant],
        repeat: trial.repeat,
        status: trial.status,
        steps: trial.steps,
        input_tokens: trial.usage.inputTokens,
        output_tokens: trial.usage.outputTokens,
        verifier_tokens: trial.verifierUsage.inputTokens + trial.verifierUsage.outputTokens,
        reason: trial.reason,
        put_back: trial.restored.join("\n"),
      })),
  );
  return writeCsv(toGrid(rows), { bom: true }).bytes;
}
