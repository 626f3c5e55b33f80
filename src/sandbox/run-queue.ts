import { Failure } from "../base/failure";
import { type Change, checkFiles } from "./file-tree";
import type { Limits, RunOptions, RunResult, Work } from "./sandbox";
import { stoppedResult } from "./stops";

export interface Turn extends RunOptions {
  signal: AbortSignal;
  /** From here on, the run itself answers an abort. */
  onStart(): void;
}

/** Gives a sandbox's runs their turns. `carryOut` is called even after an abort, to apply the files. */
export class RunQueue {
  readonly #deletion = new AbortController();
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly limits: Required<Limits>,
    private readonly carryOut: (work: Work, incoming: Change[], turn: Turn) => Promise<RunResult>,
  ) {}

  get closed(): AbortSignal {
    return this.#deletion.signal;
  }

  async run(work: Work, options: RunOptions = {}): Promise<RunResult> {
    if (this.closed.aborted) throw new Failure("sandbox_deleted", "The sandbox was deleted.");
    const incoming = checkFiles(work.files ?? {});
    const signal = AbortSignal.any([this.closed, options.signal ?? this.closed]);

    return new Promise((resolve, reject) => {
      // Until the code starts there is nothing to stop, so an abort need not wait for its turn.
      const giveUp = (): void => resolve(stoppedResult("abort", this.limits));
      const onStart = (): void => signal.removeEventListener("abort", giveUp);
      if (signal.aborted) giveUp();
      else signal.addEventListener("abort", giveUp);
      this.#last = this.#last
        .then(() => this.carryOut(work, incoming, { ...options, signal, onStart }))
        .then(resolve, reject)
        .finally(onStart);
    });
  }

  /** Stops every run, and waits for them. */
  async close(): Promise<void> {
    this.#deletion.abort();
    await this.#last;
  }
}
