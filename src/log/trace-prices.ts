import * as z from "zod";

/** For a million tokens. Cached input costs what other input does, unless it has a price. */
export interface Price {
  input: number;
  cachedInput?: number;
  output: number;
}

const amount = z.number().min(0);
export const priceSchema: z.ZodType<Price> = z.strictObject({
  input: amount,
  cachedInput: amount.optional(),
  output: amount,
});

/** By a model's name. */
export type Prices = Record<string, Price>;

export const priceOf = (prices: Prices, name: string): Price | undefined =>
  Object.hasOwn(prices, name) ? prices[name] : undefined;
