import { isScripted } from "./events";
import { flatten, type Span } from "./trace";
import { costOfCall, type Prices } from "./trace-prices";

export interface Totals {
  /** Model calls, summaries and reviews. */
  calls: number;
  /** Calls that ended with no count of tokens, as failed ones do. */
  uncounted: number;
  /** Missing if nothing was counted. The input includes what was read from the cache, and written to it. */
  tokens?: { input: number; cached: number; written: number; output: number };
  estimated: boolean;
  scripted: boolean;
  /** Of the calls that have a price. Missing if none has. */
  cost?: number;
  /** Models with no price. */
  unpriced: string[];
  /** Spans whose tokens are known and whose model is not, such as missing children. */
  unnamed: number;
}

/** Of the span and all that is under it. */
export function totalsOf(root: Span, prices: Prices = {}): Totals {
  const totals: Totals = {
    calls: 0,
    uncounted: 0,
    estimated: false,
    scripted: false,
    unpriced: [],
    unnamed: 0,
  };
  for (const span of flatten(root)) {
    const { model, usage, end } = span;
    if (model) totals.calls++;
    if (model && !usage && end !== undefined) totals.uncounted++;
    if (!usage) continue;
    totals.tokens ??= { input: 0, cached: 0, written: 0, output: 0 };
    totals.tokens.input += usage.inputTokens;
    totals.tokens.cached += usage.cachedTokens ?? 0;
    totals.tokens.written += usage.cacheWriteTokens ?? 0;
    totals.tokens.output += usage.outputTokens;
    totals.estimated ||= usage.estimated === true;

    const cost = costOfCall(span, prices);
    if (cost !== undefined) totals.cost = (totals.cost ?? 0) + cost;
    else if (!model) totals.unnamed++;
    else if (isScripted(model)) totals.scripted = true;
    else if (!totals.unpriced.includes(model.name)) totals.unpriced.push(model.name);
  }
  return totals;
}
