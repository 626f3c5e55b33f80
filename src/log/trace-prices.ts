import * as z from "zod/mini";
import { isScripted, type ModelId, type Reply } from "./events";

/** For a million tokens. Reading and writing the cache cost what other input does, unless they have a price. */
export interface Price {
  input: number;
  cachedInput?: number;
  cacheWrite?: number;
  output: number;
}

const amount = z.number().check(z.gte(0));
export const priceSchema: z.ZodMiniType<Price> = z.strictObject({
  input: amount,
  cachedInput: z.optional(amount),
  cacheWrite: z.optional(amount),
  output: amount,
});

/** By a model's name. */
export type Prices = Record<string, Price>;

export const priceOf = (prices: Prices, name: string): Price | undefined =>
  Object.hasOwn(prices, name) ? prices[name] : undefined;

export function costAt(price: Price, usage: Reply["usage"]): number {
  const { input, cachedInput = input, cacheWrite = input, output } = price;
  const read = Math.min(usage.cachedTokens ?? 0, usage.inputTokens);
  const written = Math.min(usage.cacheWriteTokens ?? 0, usage.inputTokens - read);
  const plain = usage.inputTokens - read - written;
  return (
    (plain * input + read * cachedInput + written * cacheWrite + usage.outputTokens * output) / 1e6
  );
}

/** A price that the user typed outranks the cost that was logged. A scripted model has none. */
export function costOfCall(
  { model, usage }: { model?: ModelId; usage?: Reply["usage"] },
  prices: Prices,
): number | undefined {
  if (!usage || (model && isScripted(model))) return undefined;
  const price = model && priceOf(prices, model.name);
  return price ? costAt(price, usage) : usage.cost;
}
