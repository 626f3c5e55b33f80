import { type ModelOptions, modelId } from "../models/model";

const ASSUMED_TOKENS = 128_000;
const SMALLEST_TOKENS = 4000;

/** How providers state their window in a refusal. */
const STATED = [
  /maximum context length (?:is|of) (\d+)/i,
  /(\d+) maximum/i,
  /tokens allowed \((\d+)\)/i,
  /context size \((\d+)/i,
];

/** The model's window as it was declared, or else assumed, until a refusal shows it to be smaller. */
export class ContextWindow {
  readonly #learnt = new Map<string, number>();
  #refusalsInARow = 0;

  of(model: ModelOptions): number {
    // Asked many times a step, and a key is slow to make.
    const learnt = this.#learnt.size > 0 ? this.#learnt.get(keyOf(model)) : undefined;
    return learnt ?? model.contextWindow ?? ASSUMED_TOKENS;
  }

  /** Says whether the window is now smaller. */
  refused(model: ModelOptions, tokensSent: number, message: string): boolean {
    const before = this.of(model);
    const stated = STATED.flatMap((pattern) => pattern.exec(message)?.[1] ?? []).map(Number);
    // A conversation that grew is just over the limit. One that is refused again may be far over.
    const guess = tokensSent * (this.#refusalsInARow++ === 0 ? 0.9 : 0.5);
    const tokens = Math.min(before, Math.max(SMALLEST_TOKENS, Math.min(guess, ...stated)));
    this.#learnt.set(keyOf(model), Math.floor(tokens));
    return tokens < before;
  }

  accepted(): void {
    this.#refusalsInARow = 0;
  }
}

const keyOf = (model: ModelOptions): string =>
  JSON.stringify([modelId(model), model.contextWindow]);
