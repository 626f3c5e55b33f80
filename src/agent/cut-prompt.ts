// Some servers drop the start of a long prompt without a word. Their count of its tokens shows it.
import type { Context, Message } from "./context";

/** A count below this share of the least that is likely cannot be of the whole prompt. */
const FAR_FEWER = { usually: 0.65, ifItShouldFit: 0.45 };
/** Nor can one that grew by less than this share of what was added. */
const FAR_SLOWER = 0.35;
/** Templates differ by this much between the machines behind one address. */
const NOISE_TOKENS = 150;

export interface Counts {
  /** By the server, for this request and for the one before it, which began in the same way. */
  now: number;
  before?: number;
  /** Estimated, for the system prompt and the tools. */
  fixed: number;
  /** The server has told a window, and the prompt is well inside it. */
  shouldFit: boolean;
}

export function wasCut({ messages }: Context, { now, before, fixed, shouldFit }: Counts): boolean {
  // A server keeps at least those. One that counts less is not counting the prompt at all.
  if (now < fixed / 2) return false;
  const share = shouldFit ? FAR_FEWER.ifItShouldFit : FAR_FEWER.usually;
  if (now < (fixed + leastTokensOf(messages)) * share) return true;
  if (before === undefined || shouldFit) return false;

  const added = messages.slice(messages.findLastIndex(({ role }) => role === "assistant"));
  // Once the user speaks, servers leave out earlier reasoning, which also lowers a count.
  const hasReasoning = messages.some((each) => each.role === "assistant" && each.echo);
  if (hasReasoning && added.some(({ role }) => role === "user")) return false;
  const growth = leastTokensOf(added);
  const least = growth > NOISE_TOKENS ? growth * FAR_SLOWER : -NOISE_TOKENS;
  return now - before < least;
}

/** By characters, since tokenizers are good at other scripts, and at runs of spaces or dashes. */
function leastTokensOf(messages: readonly Message[]): number {
  const texts = messages.flatMap((message) =>
    message.role === "assistant"
      ? [message.text, ...message.toolCalls.map(({ input }) => JSON.stringify(input))]
      : message.text,
  );
  const squeezed = (text: string): string => text.replace(/([\s=_*#.~─-])\1+/g, "$1");
  return texts.reduce((sum, text) => sum + squeezed(text).length / 4, 0);
}
