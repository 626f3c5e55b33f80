import { tokensIn } from "../agent/tokens";
import type { Reply } from "../log/events";
import { asCount, asObject } from "./loose-json";
import type { RawReply } from "./model";

/** A picture costs about as much as this much text, however many bytes it has. */
const PICTURE_LENGTH = 4000;
const PICTURE = /"data:image\/[^"]*/g;

/** Reads either API's usage. Zeros mean that the server did not count. */
export function usageIn(value: unknown): RawReply["usage"] {
  const usage = asObject(value);
  const inputTokens = asCount(usage.prompt_tokens ?? usage.input_tokens) ?? 0;
  const written = asCount(usage.completion_tokens ?? usage.output_tokens) ?? 0;
  // Gemini counts reasoning in the total only.
  const outputTokens = Math.max(written, (asCount(usage.total_tokens) ?? 0) - inputTokens);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const cachedTokens = asCount(details.cached_tokens);
  if (inputTokens + outputTokens === 0) return undefined;
  return { inputTokens, outputTokens, ...(cachedTokens ? { cachedTokens } : {}) };
}

/** A token limit must hold even if the server reports nothing. */
export function estimateUsage(
  body: string,
  { text, reasoning = "", calls }: RawReply,
): Reply["usage"] {
  return {
    inputTokens: tokensIn(body.replace(PICTURE, (url) => url.slice(0, PICTURE_LENGTH))),
    outputTokens: tokensIn(
      text + reasoning + calls.map((call) => call.name + call.arguments).join(""),
    ),
    estimated: true,
  };
}
