// The user's turn and every child that works for it have one budget.
import { type Countdown, countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import type { Budget } from "../log/events";
import { addSpent, NOTHING_SPENT, type Spent, tokensSpent } from "../log/spending";
import type { Allowance, LoopHooks } from "./hooks";
import type { Journal } from "./journal";

export class SharedBudget {
  /** What each running child has spent that its parent's log does not have yet. */
  readonly unlogged = new Set<() => Spent>();
  #calling = 0;
  #countdown: Countdown | undefined;

  constructor(
    /** The conversation that the user is in. */
    readonly root: Journal,
    private readonly limits: Budget,
    private readonly extensions: readonly Pick<LoopHooks<never>, "allowance">[],
  ) {}

  get spent(): Spent {
    return [...this.unlogged].reduce((sum, spent) => addSpent(sum, spent()), this.#allowance.spent);
  }

  startClock(onExpiry: () => void): void {
    const { limits, ms } = this.#allowance;
    this.#countdown = countDown((limits.timeMs ?? Number.POSITIVE_INFINITY) - ms, onExpiry);
  }

  stopClock(): { ms?: number } {
    this.#countdown?.();
    return this.readClock();
  }

  /** Gives the time used, not counting the computer's sleep. Without a time limit it gives none. */
  readClock(): { ms?: number } {
    const { timeMs = Number.NaN } = this.#allowance.limits;
    const ms = timeMs - (this.#countdown?.left() ?? Number.NaN);
    return Number.isFinite(ms) ? { ms: Math.round(ms) } : {};
  }

  get outOfTime(): Failure {
    return this.#reached("time", `${(this.#allowance.limits.timeMs ?? 0) / 1000} seconds`);
  }

  /** Throws if there is no step or token left. */
  check(): void {
    const [{ spent }, { limits }] = [this, this.#allowance];
    if (spent.steps + this.#calling >= (limits.steps ?? Number.POSITIVE_INFINITY))
      throw this.#reached("step", `${limits.steps} ${limits.steps === 1 ? "step" : "steps"}`);
    if (tokensSpent(spent) >= (limits.tokens ?? Number.POSITIVE_INFINITY))
      throw this.#reached("token", `${limits.tokens?.toLocaleString("en")} tokens`);
  }

  /** Calls in progress count as steps. Otherwise several children could each take the last one. */
  async step(callModel: () => Promise<void>): Promise<void> {
    const { charge } = this.#allowance;
    if (charge) await charge(this.spent);
    this.check();
    this.#calling++;
    await callModel().finally(() => this.#calling--);
  }

  get #allowance(): Allowance {
    const { turn, earlier } = this.root.state;
    const usual = {
      of: "turn",
      limits: this.limits,
      spent: addSpent(earlier, turn ?? NOTHING_SPENT),
      ms: earlier.ms + (turn?.ms ?? 0),
    };
    return this.extensions.reduce<Allowance>(
      (sofar, each) => each.allowance?.(sofar) ?? sofar,
      usual,
    );
  }

  #reached(kind: string, amount: string): Failure {
    const message = `The ${this.#allowance.of} reached its limit of ${amount}.`;
    return new Failure(`${kind}_limit_reached`, message);
  }
}
