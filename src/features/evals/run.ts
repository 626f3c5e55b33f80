// Every case with every variant, a few trials at a time.

import type { AgentOptions } from "../../conversation/api";
import { checkedModel } from "../../conversation/checks";
import type { Setup } from "../../conversation/setup";
import type { ModelOptions } from "../../models/model";
import { BUILT_IN_NAMES } from "../../tools/names";
import type { EvalOptions, Trial, Variant } from "./api";
import type { Case } from "./cases";
import { type OpenThrowaway, runTrial } from "./trial";

/** A browser opens six connections to a host, and the user's own conversation needs one. */
const TRIALS_AT_ONCE = 3;

export interface Plan {
  cases: Case[];
  /** The playground that each variant works in. */
  workers: AgentOptions[];
  repeats: number;
  verifier: ModelOptions;
}

export async function planOf(cases: Case[], options: EvalOptions, setup: Setup): Promise<Plan> {
  const { variants = [{}], repeats = 1, verifier, limits } = options;
  const modelOf = (model: Variant["model"] = setup.model): ModelOptions =>
    checkedModel(typeof model === "string" ? setup.modelNamed(model, setup.model) : model);
  const isBuiltIn = (name: string): boolean => BUILT_IN_NAMES.some((each) => each === name);
  const shared = await setup.instructions();
  const workers = variants.map(({ model, instructions, agent = setup.agent }) => ({
    agent,
    model: modelOf(model),
    instructions: [shared, instructions].filter(Boolean).join("\n\n"),
    sandboxes: setup.sandboxes,
    python: setup.python,
    allowedTools: setup.allowedTools?.filter(isBuiltIn),
    permissions: Object.fromEntries(
      Object.entries(setup.permissions).filter(([name]) => isBuiltIn(name)),
    ),
    limits: { ...setup.limits, ...limits },
  }));
  return { cases, workers, repeats, verifier: modelOf(verifier) };
}

export async function runPlan(
  { cases, workers, repeats, verifier }: Plan,
  open: OpenThrowaway,
  signal: AbortSignal,
  onTrial: (trial: Trial) => void | Promise<void>,
): Promise<Trial[]> {
  const wanted = cases.flatMap((given) =>
    workers.flatMap((worker, variant) =>
      Array.from({ length: repeats }, (_, index) => ({
        given,
        worker,
        variant,
        repeat: index + 1,
      })),
    ),
  );
  const trials: Trial[] = [];
  const waiting = wanted.entries();
  async function takeTurns(): Promise<void> {
    for (const [index, { given, worker, variant, repeat }] of waiting) {
      if (signal.aborted) return;
      const result = await runTrial(given, { open, worker, verifier, signal });
      if (signal.aborted) return;
      trials[index] = { case: given.id, variant, repeat, ...result };
      await onTrial(trials[index]);
    }
  }
  await Promise.all(Array.from({ length: TRIALS_AT_ONCE }, takeTurns));
  return trials.filter(Boolean);
}
