import type { Excess } from "../../protocol";
import type { Run } from "../../worker/run";
import { Jump } from "./endings";

/** Roughly what a short string costs in a collection. */
export const ENTRY_BYTES = 48;
const STOP = new Jump("stop", 126);

/** The page keeps the time. The shell lives outside wasm, so it counts what it holds itself. */
export class Limits {
  readonly memoryBytes: number;
  #hasStopped = false;

  constructor(
    private readonly run: Run,
    /** Ends every command. */
    private readonly signal?: AbortSignal,
  ) {
    this.memoryBytes = run.job.limits.memoryBytes;
  }

  /** Stops the run if one value or collection has grown to more than it may use. */
  hold(bytes: number, limit: Excess = "memory"): void {
    if (bytes <= this.memoryBytes) return;
    this.run.exceed(limit);
    throw STOP;
  }

  /** The same for a number of short strings. */
  checkEntries(count: number): void {
    this.hold(count * ENTRY_BYTES);
  }

  /** Ends every command, as an ordinary failure. */
  stop(message: string): never {
    this.check();
    this.#hasStopped = true;
    this.run.print("stderr", `bash: ${message}\n`);
    throw STOP;
  }

  /** The page may take seconds to end a busy worker. */
  check(): void {
    if (this.#hasStopped || this.run.stopped || this.signal?.aborted) throw STOP;
    if (this.run.output.dueInMs) this.run.output.flushIfDue();
  }

  /** Also aborts when every command is ended. */
  orEnded(signal: AbortSignal): AbortSignal {
    return this.signal ? AbortSignal.any([signal, this.signal]) : signal;
  }

  async sleep(ms: number): Promise<void> {
    this.run.output.flush();
    const { promise, resolve } = Promise.withResolvers();
    const timer = setTimeout(resolve, Math.min(ms, 2 ** 31 - 1));
    this.signal?.addEventListener("abort", resolve);
    await promise;
    this.signal?.removeEventListener("abort", resolve);
    clearTimeout(timer);
    this.check();
  }
}
