// A turn or a goal, with every child that works for it. They have one budget.
import { countDown } from "../base/countdown";
import { Failure } from "../base/failure";
import type { Budget } from "../log/events";
import { addSpent, NOTHING_SPENT, type Spent, tokensSpent } from "../log/spending";
import type { ModelOptions } from "../models/model";
import type { Journal } from "./journal";

export class SharedBudget {
  /** What each running child has spent that its parent's log does not have yet. */
  readonly unlogged = new Set<() => Spent>();
  /** Judges every attempt, or a lenient model would pass its own work, and win. */
  verifier: ModelOptions | undefined;
  #calling = 0;
  #stopCountdown: (() => number) | undefined;

  constructor(
    /** The conversation that the user is in. */
    readonly root: Journal,
    private readonly given: { limits: Budget; unattendedLimits: Budget },
    /** Counts what an unattended turn has spent so far, and says whether its day has more. */
    private readonly charge: (tokens: number) => Promise<boolean>,
  ) {}

  get limits(): Budget {
    if (this.root.state.turn?.isUnattended) return this.given.unattendedLimits;
    const { limits } = this.given;
    const own = this.#goal?.limits;
    return own ? { ...own, steps: own.steps ?? limits.steps } : limits;
  }

  get spent(): Spent {
    const { turn = NOTHING_SPENT, earlier } = this.root.state;
    const logged = this.#goal?.spent ?? addSpent(earlier, turn);
    return [...this.unlogged].reduce((sum, spent) => addSpent(sum, spent()), logged);
  }

  startClock(onExpiry: () => void): void {
    this.#stopCountdown = countDown(this.msLeft, onExpiry);
  }

  /** Gives the waking time that was used, if there is a limit to it. */
  stopClock(): { ms?: number } {
    const ms = (this.limits.timeMs ?? Number.NaN) - (this.#stopCountdown?.() ?? Number.NaN);
    return Number.isFinite(ms) ? { ms: Math.round(ms) } : {};
  }

  get msLeft(): number {
    const { earlier, turn } = this.root.state;
    const ms = this.#goal?.ms ?? earlier.ms + (turn?.ms ?? 0);
    return (this.limits.timeMs ?? Number.POSITIVE_INFINITY) - ms;
  }

  get outOfTime(): Failure {
    return this.#reached("time", `${(this.limits.timeMs ?? 0) / 1000} seconds`);
  }

  /** Throws if there is no step or token left. */
  check(): void {
    const { spent, limits } = this;
    if (spent.steps + this.#calling >= (limits.steps ?? Number.POSITIVE_INFINITY))
      throw this.#reached("step", `${limits.steps} ${limits.steps === 1 ? "step" : "steps"}`);
    if (tokensSpent(spent) >= (limits.tokens ?? Number.POSITIVE_INFINITY))
      throw this.#reached("token", `${limits.tokens?.toLocaleString("en")} tokens`);
  }

  /** A call that is under way counts, or children would each take the last step. */
  async step(callModel: () => Promise<void>): Promise<void> {
    if (this.root.state.turn?.isUnattended && !(await this.charge(tokensSpent(this.spent))))
      throw new Failure("token_limit_reached", "The agent has spent its daily budget.");
    this.check();
    this.#calling++;
    await callModel().finally(() => this.#calling--);
  }

  get #goal(): Journal["state"]["goal"] {
    const { goal } = this.root.state;
    return goal?.status === "active" ? goal : undefined;
  }

  #reached(kind: string, amount: string): Failure {
    const message = `The ${this.#goal ? "goal" : "turn"} reached its limit of ${amount}.`;
    return new Failure(`${kind}_limit_reached`, message);
  }
}
