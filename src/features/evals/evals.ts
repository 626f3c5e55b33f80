import { Failure, messageOf } from "../../base/failure";
import { Listeners, tell } from "../../base/listeners";
import type { BaseConversation } from "../../conversation/conversation";
import type { Setup } from "../../conversation/setup";
import type { Records } from "../../storage/records";
import type { Storage } from "../../storage/storage";
import type { EvalOptions, EvalsApi, ListedCase, NewCase, Trial } from "./api";
import type { Plan } from "./run";
import type { OpenThrowaway } from "./trial";

interface Scope {
  setup: Setup;
  storage: Storage;
  memory: { stores: { records: Records } };
  open(id: string): Promise<BaseConversation>;
}

/** Besides `EvalsApi`, it has what Fumehood's own interface needs. */
export class Evals implements EvalsApi {
  readonly onChange = new Listeners();
  /** Of the run whose results are kept. Replaced on each change. */
  state: { running: boolean; problem?: string } = { running: false };
  #stopper = new AbortController();
  readonly #runs = new Map<AbortController, Promise<unknown>>();

  constructor(
    private readonly scope: Scope,
    private readonly openThrowaway: OpenThrowaway,
  ) {}

  get #records(): Records {
    return this.scope.memory.stores.records;
  }

  async save(given: NewCase): Promise<ListedCase> {
    const { newRecord } = await import("./cases");
    const { storage } = this.scope;
    return storage.pauseCollection(async () => {
      const record = await newRecord(given, this.#records.now(), storage, (id) =>
        this.scope.open(id),
      );
      await this.#records.put(record);
      return { id: record.id, name: record.name, builtIn: false };
    });
  }

  async list(): Promise<ListedCase[]> {
    const { BUILT_IN_CASES } = await import("./built-in");
    return [
      ...(await this.#records.list("case")).map(({ id, name }) => ({ id, name, builtIn: false })),
      ...BUILT_IN_CASES.map(({ id, name }) => ({ id, name, builtIn: true })),
    ];
  }

  async remove(id: string): Promise<void> {
    if (!(await this.#records.get("case", id)))
      throw new Failure("not_found", `There is no saved case ${JSON.stringify(id)}.`);
    await this.#records.remove(id);
  }

  run(options: EvalOptions): Promise<Trial[]> {
    const stopper = new AbortController();
    return this.#during(stopper, async () => {
      const plan = await this.#plan(options);
      const { onTrial = () => {}, signal = stopper.signal } = options;
      const { runPlan } = await import("./run");
      const either = AbortSignal.any([signal, stopper.signal]);
      return runPlan(plan, this.openThrowaway, either, (trial) => tell(onTrial, trial));
    });
  }

  /** A run that outlives the view that started it. Its results replace the last ones, as they come. */
  async start(options: EvalOptions): Promise<void> {
    if (this.state.running) return;
    const stopper = new AbortController();
    this.#stopper = stopper;
    this.#set({ running: true });
    const problem = await this.#during(stopper, async () => {
      const plan = await this.#plan(options);
      const [{ runPlan }, { keepResults }] = await Promise.all([
        import("./run"),
        import("./keep-results"),
      ]);
      await keepResults(this.#records, plan, options, stopper, (keep) =>
        runPlan(plan, this.openThrowaway, stopper.signal, keep),
      );
    }).then(() => undefined, messageOf);
    this.#set({ running: false, problem });
  }

  stop(): void {
    this.#stopper.abort();
  }

  async stopAll(): Promise<void> {
    for (const stopper of this.#runs.keys()) stopper.abort();
    await Promise.allSettled(this.#runs.values());
  }

  #during<T>(stopper: AbortController, work: () => Promise<T>): Promise<T> {
    const running = work().finally(() => this.#runs.delete(stopper));
    this.#runs.set(stopper, running);
    return running;
  }

  async #plan(options: EvalOptions): Promise<Plan> {
    const { loadPlan } = await import("./load-plan");
    return loadPlan(options, this.#records, this.scope);
  }

  #set(state: Evals["state"]): void {
    this.state = state;
    this.onChange.emit();
  }
}
