// Some servers drop the start of a long prompt without a word. Their count of its tokens shows it.
import type { Context, Message } from "./context";

/** A count below this share of the least that is likely cannot be of the whole prompt. */
const FAR_FEWER = 0.65;
/** Nor can one that grew by less than this share of what was added. */
const FAR_SLOWER = 0.35;
const MIN_ADDED_TOKENS = 150;

export interface Counts {
  /** By the server, for this request and for the one before it, which began in the same way. */
  now: number;
  before?: number;
  /** Estimated, for the system prompt and the tools. */
  fixed: number;
}

export function wasCut({ messages }: Context, { now, before, fixed }: Counts): boolean {
  // A server keeps at least those. One that counts less is not counting the prompt at all.
  if (now < fixed / 2) return false;
  if (now < (fixed + leastTokensOf(messages)) * FAR_FEWER) return true;

  // Servers leave out earlier reasoning and pictures as they see fit, which also lowers a count.
  const isPlain = messages.every((each) => !("echo" in each && each.echo) && !hasPictures(each));
  if (before === undefined || !isPlain) return false;
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const added = leastTokensOf(messages.slice(lastReply));
  return now < before || (added >= MIN_ADDED_TOKENS && now - before < added * FAR_SLOWER);
}

const hasPictures = (message: Message): boolean =>
  message.role === "user" && Boolean(message.pictures?.length);

/** By characters and without runs of space, since tokenizers are good at both. */
function leastTokensOf(messages: readonly Message[]): number {
  const texts = messages.flatMap((message) =>
    message.role === "assistant"
      ? [message.text, ...message.toolCalls.map(({ input }) => JSON.stringify(input))]
      : message.text,
  );
  return texts.reduce((sum, text) => sum + text.replace(/\s{2,}/g, " ").length / 4, 0);
}
