// What a conversation knows of its models: what the user typed, what the servers tell, and what their refusals show.
import type { Tuning } from "../../log/events";
import type { SentState } from "../../log/trace-sent";
import { modelId } from "../../models/endpoint";
import type { ModelFacts } from "../../models/facts";
import { isSameModel, type ModelOptions } from "../../models/model";
import { serverOf, tuningFor } from "../../models/tuning";
import { loadClient } from "./client";

const ASSUMED_WINDOW = 128_000;
/** No refusal lowers a window further than this. */
export const SMALLEST_WINDOW = 4000;
/** A lower output limit would hardly fit one tool call. */
const SMALLEST_OUTPUT = 256;

/** Some servers refuse a prompt and an output limit that together pass the window, by their own count. */
const ESTIMATE_MARGIN = 1.25;

/** How providers state their window, or the minute's allowance, in a refusal. */
const STATED_WINDOW = [
  /maximum (?:context|prompt) length (?:is|of) (\d+)/i,
  /(\d+) maximum/i,
  /tokens allowed \((\d+)\)/i,
  /exceed context limit: .* > (\d+)/i,
  /context size \((\d+)/i,
  /tokens per min.*?Limit (\d+)/i,
];

/** How they state the most output that the credit pays for, or that the model can write. */
const AFFORDABLE = /can only afford (\d+)/i;
const STATED_OUTPUT =
  /(?:max_tokens: \d+ > |supports at most |max_\w*tokens\W+ must be less than or equal to \W?)(\d+)/i;

const windowIn = (refusal: string): number =>
  Math.min(...STATED_WINDOW.flatMap((pattern) => pattern.exec(refusal)?.[1] ?? []).map(Number));

interface Known {
  facts?: ModelFacts;
  /** Its server has been asked in this turn. */
  isFresh?: boolean;
  /** Limits learned from the server's refusals. */
  window?: number;
  output?: number;
  /** An output limit for this turn. */
  forNow?: number;
}

export class KnownModels {
  readonly #known = new Map<string, Known>();
  /** A cache: a model is looked up many times a step, and its key is slow to make. */
  readonly #byOptions = new WeakMap<ModelOptions, Known>();
  #refusalsInARow = 0;

  /** `sent` gives what the log says of the last request, which is used until the server is asked. */
  constructor(private readonly sent?: () => SentState) {}

  /** The user may have given a local server more room, or added credit. */
  beginTurn(): void {
    for (const known of this.#known.values())
      Object.assign(known, { isFresh: false, forNow: undefined });
  }

  async learn(model: ModelOptions, signal: AbortSignal): Promise<void> {
    const known = this.#of(model);
    if (known.isFresh) return;
    const facts = await (await loadClient()).describeModel(model, signal);
    if (facts.window !== known.facts?.window) known.window = undefined;
    // LM Studio tells a window only once the first request has loaded the model.
    Object.assign(known, { facts, isFresh: !facts.profile || facts.window !== undefined });
  }

  facts(model: ModelOptions): ModelFacts {
    const { facts } = this.#of(model);
    if (facts) return facts;
    const sent = this.sent?.();
    if (!sent?.model || !isSameModel(sent.model, modelId(model))) return {};
    return { window: sent.window || undefined, isSmall: sent.small };
  }

  /** Undefined if nobody has said. */
  statedWindow(model: ModelOptions): number | undefined {
    return this.#of(model).window ?? model.contextWindow ?? this.facts(model).window;
  }

  window(model: ModelOptions): number {
    return this.statedWindow(model) ?? ASSUMED_WINDOW;
  }

  isSmall(model: ModelOptions): boolean {
    return model.small ?? this.facts(model).isSmall ?? false;
  }

  /** For a prompt of so many tokens. `conversation` is given if later requests will go on from it. */
  tuning(model: ModelOptions, tokens: number, conversation?: string): Tuning {
    const { forNow = Infinity, output = Infinity } = this.#of(model);
    return tuningFor(model, this.facts(model), {
      room: (this.statedWindow(model) ?? Infinity) - tokens * ESTIMATE_MARGIN,
      allowed: Math.min(forNow, output),
      conversation,
    });
  }

  /** How to get a larger window, if that is up to the user. */
  remedy(model: ModelOptions): string | undefined {
    return serverOf(model, this.facts(model)).windowRemedy;
  }

  /** Says whether the window is now smaller. */
  refused(model: ModelOptions, tokensSent: number, message: string): boolean {
    // A conversation that grew is just over the limit. One that is refused again may be far over.
    const guess = tokensSent * (this.#refusalsInARow++ === 0 ? 0.9 : 0.5);
    return this.lowerWindow(model, Math.min(guess, windowIn(message)));
  }

  lowerWindow(model: ModelOptions, tokens: number): boolean {
    const before = this.window(model);
    const window = Math.floor(Math.min(before, Math.max(SMALLEST_WINDOW, tokens)));
    this.#of(model).window = window;
    return window < before;
  }

  /** Gives the lower output limit that a refusal calls for, if any. The prompt had so many `tokens`. */
  lowerOutput(
    model: ModelOptions,
    sent: Tuning,
    tokens: number,
    message: string,
  ): number | undefined {
    const { maxOutputTokens: asked = Infinity } = sent;
    const [affordable, window] = [AFFORDABLE.exec(message)?.[1], windowIn(message)];
    const room = window - tokens * ESTIMATE_MARGIN;
    const isOverTogether = asked < Infinity && room > 0 && asked > room / 2;
    const limit = Math.floor(
      // Each reply takes from the credit, so leave a margin.
      Number(affordable) * 0.9 ||
        Number(STATED_OUTPUT.exec(message)?.[1]) ||
        (isOverTogether ? room / 2 : 0),
    );
    if (limit < SMALLEST_OUTPUT || limit >= asked) return undefined;
    if (isOverTogether) this.lowerWindow(model, window);
    Object.assign(
      this.#of(model),
      affordable || isOverTogether ? { forNow: limit } : { output: limit },
    );
    return limit;
  }

  accepted(): void {
    this.#refusalsInARow = 0;
  }

  #of(model: ModelOptions): Known {
    let known = this.#byOptions.get(model);
    if (known) return known;
    const key = JSON.stringify([modelId(model), model.baseURL, model.contextWindow]);
    known = this.#known.get(key) ?? {};
    this.#known.set(key, known);
    this.#byOptions.set(model, known);
    return known;
  }
}
