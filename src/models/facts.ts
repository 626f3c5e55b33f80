import type { Reply, Tuning } from "../log/events";
import { costAt, type Price } from "../log/trace-prices";
import type { Profile } from "./profiles";

/** What a server, or the catalog, says of a model. Whatever is missing is unknown. */
export interface ModelFacts {
  /** Of a server that was recognised by its answers, at whatever address. */
  profile?: Profile;
  window?: number;
  /** It did not say, and this is its default. */
  isWindowAssumed?: boolean;
  maxOutput?: number;
  vision?: boolean;
  reasons?: boolean;
  thinking?: Tuning["thinking"];
  /** The one that the model was published with. */
  temperature?: number;
  isSmall?: boolean;
  price?: Price;
  /** A prompt of more than `above` tokens multiplies the prices by these. */
  long?: { above: number; input: number; output: number };
}

/** With its cost, unless the server gave that, or there is no price. */
export function priced(usage: Reply["usage"], { price, long }: ModelFacts): Reply["usage"] {
  if (!price || usage.cost !== undefined) return usage;
  const times = long && usage.inputTokens > long.above ? long : { input: 1, output: 1 };
  const input = costAt(price, { ...usage, outputTokens: 0 });
  const output = costAt(price, { inputTokens: 0, outputTokens: usage.outputTokens });
  return { ...usage, cost: input * times.input + output * times.output };
}

/** Below this, a job with a few files is summarized again and again. */
const COMFORTABLE_WINDOW = 16_000;

/** For the user, if their own server gives the model too small a window. */
export function windowAdvice(
  name: string,
  { window, isWindowAssumed, profile }: ModelFacts,
): string | undefined {
  if (!profile?.windowRemedy || !window || window >= COMFORTABLE_WINDOW) return undefined;
  const size = `${window.toLocaleString("en")} tokens`;
  return isWindowAssumed
    ? `${profile.name} did not tell the window of ${name}. Its default is ${size}, which is assumed unless the model's settings give another. ${profile.windowRemedy}`
    : `${profile.name} gives ${name} a window of only ${size}, so longer jobs get summarized. ${profile.windowRemedy}`;
}
