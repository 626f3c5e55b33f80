import { tokensIn } from "../agent/tokens";
import type { Reply } from "../log/events";
import { asCount, asObject } from "./loose-json";
import type { RawReply } from "./model";

/** An image costs about as much as this much text, however many bytes it has. */
const IMAGE_LENGTH = 4000;
const PICTURE = /"data:image\/[^"]*|"data":"[^"]*/g;

/** Reads any protocol's usage. Zeros mean that the server did not count. */
export function usageIn(value: unknown): RawReply["usage"] {
  const usage = asObject(value);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const read = asCount(usage.cache_read_input_tokens) ?? 0;
  const written = asCount(usage.cache_creation_input_tokens) ?? 0;
  // Messages leaves what it cached out of its input, and the others do not.
  const inputTokens =
    asCount(usage.prompt_tokens) ??
    (asCount(usage.input_tokens) ?? 0) + (usage.input_tokens_details ? 0 : read + written);
  const said = asCount(usage.completion_tokens ?? usage.output_tokens) ?? 0;
  // Gemini counts reasoning in the total only.
  const outputTokens = Math.max(said, (asCount(usage.total_tokens) ?? 0) - inputTokens);
  if (inputTokens + outputTokens === 0) return undefined;

  const cachedTokens = asCount(details.cached_tokens) || read;
  const cacheWriteTokens = asCount(details.cache_write_tokens) || written;
  const billed = asCount(usage.cost);
  // With the user's own key for the provider, OpenRouter's `cost` is only its fee.
  const upstream = usage.is_byok
    ? asCount(asObject(usage.cost_details).upstream_inference_cost)
    : 0;
  return {
    inputTokens,
    outputTokens,
    ...(cachedTokens > 0 && { cachedTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
    ...(billed !== undefined && { cost: billed + (upstream ?? 0) }),
  };
}

/** A token limit must hold even if the server reports nothing. */
export function estimateUsage(
  body: string,
  { text, reasoning = "", calls }: RawReply,
): Reply["usage"] {
  return {
    inputTokens: tokensIn(body.replace(PICTURE, (url) => url.slice(0, IMAGE_LENGTH))),
    outputTokens: tokensIn(
      text + reasoning + calls.map((call) => call.name + call.arguments).join(""),
    ),
    estimated: true,
  };
}
