// The last run is stored trial by trial, so a reload loses only those that were under way.
// Earlier results stay until the first trial is there to replace them.
import { Failure } from "../../base/failure";
import type { RunRecord } from "../../storage/eval-records";
import type { MemoryRecord } from "../../storage/memory-records";
import type { Records } from "../../storage/records";
import type { EvalOptions, Trial } from "./api";
import type { Plan } from "./run";

export async function keepResults(
  records: Records,
  { cases, workers, repeats, verifier }: Plan,
  { variants }: EvalOptions,
  stopper: AbortController,
  run: (keep: (trial: Trial) => Promise<void>) => Promise<unknown>,
): Promise<void> {
  const record: RunRecord = {
    kind: "run",
    id: crypto.randomUUID(),
    time: records.now(),
    cases: cases.map(({ id, name }) => ({ id, name })),
    variants: workers.map(({ model }, index) => ({
      model: model.name,
      instructions: variants?.[index]?.instructions ?? "",
    })),
    repeats,
    verifier: verifier.name,
  };
  const earlier = await records.list("run");
  await records.put(record);
  let hasTrials = false;

  async function keep(trial: Trial): Promise<void> {
    hasTrials = true;
    const trials = await records.list("trial");
    const old = [...earlier, ...trials.filter(({ run }) => earlier.some(({ id }) => id === run))];
    const id = crypto.randomUUID();
    const changes = new Map<string, MemoryRecord | null>(old.map(({ id }) => [id, null]));
    changes.set(id, { kind: "trial", id, time: records.now(), run: record.id, trial });
    await records.update([record.id], (kept) => (kept.size > 0 ? changes : new Map()));
  }

  let failure: unknown;
  function fail(error: unknown): void {
    failure ??= error;
    stopper.abort();
  }
  const stopWatching = records.onChange.add(() => {
    records.get("run", record.id).then((kept) => {
      if (!kept)
        fail(new Failure("replaced", "Another tab replaced or erased this run, so it stopped."));
    }, fail);
  });
  await run((trial) => keep(trial).catch(fail)).finally(stopWatching);
  if (!hasTrials) await records.remove(record.id);
  if (failure) throw failure;
}
