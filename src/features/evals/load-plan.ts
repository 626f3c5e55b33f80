import { Failure } from "../../base/failure";
import type { Setup } from "../../conversation/setup";
import type { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import type { EvalOptions } from "./api";
import { type Case, loadCase } from "./cases";
import { type Plan, planOf } from "./run";
import { evalOptionsSchema, parsed } from "./schemas";

/** Checks a run's options, and reads the cases that they name. */
export async function loadPlan(
  options: EvalOptions,
  records: Records,
  { storage, setup }: { storage: Storage; setup: Setup },
): Promise<Plan> {
  parsed(evalOptionsSchema, options, "The run's options");
  async function load(id: string): Promise<Case> {
    const record = await records.get("case", id);
    if (record) return loadCase(record, storage);
    const builtIn = (await import("./built-in")).BUILT_IN_CASES.find((each) => each.id === id);
    if (!builtIn) throw new Failure("not_found", `There is no case ${JSON.stringify(id)}.`);
    return builtIn;
  }
  const cases = await storage.pauseCollection(() =>
    Promise.all([...new Set(options.cases)].map(load)),
  );
  return planOf(cases, options, setup);
}
