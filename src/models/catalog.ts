// What providers publish about their models, but do not serve. As of December 2026.
import type { ModelFacts } from "./facts";

/** Prices are in dollars for a million tokens. */
type Row = [
  window: number,
  maxOutput: number,
  input: number,
  cachedInput: number,
  cacheWrite: number,
  output: number,
  long?: ModelFacts["long"],
];

/** OpenAI's and xAI's windows end where their higher prices begin. A typed window can go further. */
const GPT = { above: 272_000, input: 2, output: 1.5 };
const GROK = { above: 200_000, input: 2, output: 2 };

const MODELS: Record<string, Row> = {
  "gpt-4o": [128_000, 16_384, 2.5, 1.25, 2.5, 10],
  "gpt-4o-2024-05-13": [128_000, 4096, 5, 5, 5, 15],
  "gpt-4o-mini": [128_000, 16_384, 0.15, 0.075, 0.15, 0.6],
  "gpt-4.1": [1_000_000, 32_768, 2, 0.5, 2, 8],
  "gpt-4.1-mini": [1_000_000, 32_768, 0.4, 0.1, 0.4, 1.6],
  "gpt-5.1": [272_000, 128_000, 1.25, 0.125, 1.25, 10],
  "gpt-5.2": [272_000, 128_000, 1.75, 0.175, 1.75, 14],
  "gpt-5.3-codex": [272_000, 128_000, 1.75, 0.175, 1.75, 14],
  "gpt-5.4": [272_000, 128_000, 2.5, 0.25, 2.5, 15, GPT],
  "gpt-5.4-mini": [272_000, 128_000, 0.75, 0.075, 0.75, 4.5],
  "gpt-5.4-nano": [272_000, 128_000, 0.2, 0.02, 0.2, 1.25],
  "gpt-5.5": [272_000, 128_000, 5, 0.5, 5, 30, GPT],
  "gpt-5.6-luna": [272_000, 128_000, 0.2, 0.02, 0.25, 1.2, GPT],
  "gpt-5.6-terra": [272_000, 128_000, 2, 0.2, 2.5, 12, GPT],
  "gpt-5.6-sol": [272_000, 128_000, 4, 0.4, 5, 20, GPT],
  "gpt-6-luna": [272_000, 128_000, 0.1, 0.01, 0.125, 0.5, GPT],
  "gpt-6-sol": [272_000, 128_000, 2, 0.2, 2.5, 10, GPT],
  "gpt-6-astra": [272_000, 128_000, 10, 1, 12.5, 50, GPT],
  "gpt-6.1-terra": [272_000, 128_000, 1, 0.05, 1.25, 5, GPT],
  "gpt-6.1-sol": [272_000, 128_000, 2, 0.1, 2.5, 10, GPT],
  "gpt-6.2-sol": [272_000, 128_000, 2, 0.1, 2.5, 10, GPT],
  "gpt-6.2-astra": [272_000, 128_000, 8, 0.4, 10, 40, GPT],
  "gpt-6.3-astra": [272_000, 128_000, 8, 0.4, 10, 40, GPT],

  "claude-haiku-4-5": [200_000, 64_000, 1, 0.1, 1.25, 5],
  "claude-haiku-5-5": [1e6, 128_000, 0.1, 0.01, 0.125, 0.5, { above: 1e5, input: 5, output: 5 }],
  "claude-sonnet-4-6": [1e6, 128_000, 3, 0.3, 3.75, 15],
  "claude-sonnet-5": [1e6, 128_000, 2, 0.2, 2.5, 10],
  "claude-sonnet-5-5": [1e6, 128_000, 2, 0.1, 2.5, 10],
  "claude-sonnet-5-6": [1e6, 128_000, 2, 0.1, 2.5, 10],
  "claude-opus-4-5": [200_000, 64_000, 5, 0.5, 6.25, 25],
  "claude-opus-4-6": [1e6, 128_000, 5, 0.5, 6.25, 25],
  "claude-opus-4-7": [1e6, 128_000, 5, 0.5, 6.25, 25],
  "claude-opus-4-8": [1e6, 128_000, 5, 0.5, 6.25, 25],
  "claude-opus-5": [1e6, 128_000, 5, 0.5, 6.25, 25],
  "claude-opus-5-5": [1e6, 128_000, 4, 0.2, 5, 20],
  "claude-opus-5-6": [1e6, 128_000, 4, 0.2, 5, 20],
  "claude-fable-5": [1e6, 128_000, 10, 1, 12.5, 50],
  "claude-fable-5-1": [1e6, 128_000, 10, 0.25, 12.5, 50],
  "claude-fable-5-2": [1e6, 128_000, 8, 0.2, 10, 40],

  "grok-4.3": [200_000, 30_000, 1.25, 0.2, 1.25, 2.5, GROK],
  "grok-4.5": [200_000, 500_000, 2, 0.3, 2, 6, GROK],
  "grok-4.6": [200_000, 500_000, 2, 0.5, 2, 6, GROK],
  "grok-4.7": [200_000, 500_000, 2, 0.5, 2, 6, GROK],
};

export const withoutDate = (name: string): string => name.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, "");

/** Only for the very name, with or without its date: a relative's price would be a guess. */
export function fromCatalog(name: string): ModelFacts {
  const listed = [name, withoutDate(name)].find((each) => Object.hasOwn(MODELS, each));
  const row = listed && MODELS[listed];
  if (!row) return {};
  const [window, maxOutput, input, cachedInput, cacheWrite, output, long] = row;
  return {
    window,
    maxOutput,
    vision: true,
    reasons: !name.startsWith("gpt-4"),
    price: { input, cachedInput, cacheWrite, output },
    long,
  };
}
