import type { Prices } from "../../log/trace-prices";

export interface TraceOptions {
  /** Only the turn or goal that this event belongs to. */
  at?: number;
  /** Adds prompts, replies, tools' inputs and outputs, and the words of errors. */
  content?: boolean;
  /** By a model's name, for a million tokens. */
  prices?: Prices;
}
