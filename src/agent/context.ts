import type { AssistantMessage, SentImage } from "./dialogue";
import type { History } from "./history";
import { asNotice, describeCompaction, describePlan } from "./notices";
import { tokensIn } from "./tokens";

export type Message =
  /** The harness turns `pictures` into `imageUrls`. */
  | { role: "user"; text: string; pictures?: SentImage[]; imageUrls?: string[] }
  | AssistantMessage
  | { role: "tool"; callId: string; text: string; failed?: boolean };

/** What the model is shown. Every call is followed by its result. */
export interface Context {
  system: string;
  messages: readonly Message[];
}

/** In estimated tokens. */
export interface Size {
  /** The system prompt and the tools. */
  fixed: number;
  total: number;
  /** How many of the server's tokens an estimated one has turned out to be. */
  scale: number;
}

/** For its role and punctuation on the wire. */
const TOKENS_PER_MESSAGE = 10;
const TOKENS_PER_CALL = 20;
const TOKENS_PER_CALL_ID = 10;
const TOKENS_PER_TOOL = 30;
const TOKENS_PER_IMAGE = 1000;
const MAX_SCALE = 3;

export function contextOf({ system, compaction, plan, messages, words }: History): Context {
  if (!compaction) return { system, messages };
  const [first, ...rest] = messages;
  const parts = [
    asNotice(describeCompaction(compaction)),
    ...(plan?.length ? [asNotice(describePlan(plan))] : []),
    ...compaction.words.flatMap((seq) => words.get(seq) ?? []),
    ...(first?.role === "user" ? [first.text] : []),
  ];
  const pictures = first?.role === "user" ? first.pictures : undefined;
  const head = { role: "user", text: parts.join("\n\n"), pictures } as const;
  return { system, messages: [head, ...(first?.role === "user" ? rest : messages)] };
}

/** Every step measures the same calls and schemas again. */
const jsonTokens = new WeakMap<object, number>();

function tokensAsJson(value: object): number {
  const tokens = jsonTokens.get(value) ?? tokensIn(JSON.stringify(value));
  jsonTokens.set(value, tokens);
  return tokens;
}

/** And the same messages. */
const messageTokens = new WeakMap<Message, number>();

export function tokensOf(message: Message): number {
  const tokens = messageTokens.get(message) ?? estimate(message);
  messageTokens.set(message, tokens);
  return tokens;
}

function estimate(message: Message): number {
  const text = TOKENS_PER_MESSAGE + tokensIn(message.text);
  if (message.role === "tool") return text + TOKENS_PER_CALL_ID;
  if (message.role === "user") return text + (message.pictures?.length ?? 0) * TOKENS_PER_IMAGE;
  return message.toolCalls.reduce((sum, call) => sum + TOKENS_PER_CALL + tokensAsJson(call), text);
}

interface ToolSpec {
  name: string;
  description: string;
  parameters: object;
}

export const tokensOfTool = ({ name, description, parameters }: ToolSpec): number =>
  TOKENS_PER_TOOL + tokensIn(name + description) + tokensAsJson(parameters);

export function sizeOf(history: History, tools: readonly ToolSpec[]): Size {
  const fixed = tools.reduce((sum, tool) => sum + tokensOfTool(tool), tokensIn(history.system));
  let [total, scale] = [fixed, 1];
  for (const message of contextOf(history).messages) {
    // A count from before the compaction is of other messages.
    if (message.role === "assistant" && message.seq > (history.compaction?.seq ?? 0)) {
      const { inputTokens = 0, estimated = false } = message.usage ?? {};
      // Never below 1: some servers cut a long prompt in silence, and count what is left.
      if (message.usage && !estimated)
        scale = Math.min(MAX_SCALE, Math.max(1, inputTokens / total));
    }
    total += tokensOf(message);
  }
  return { fixed, total, scale };
}
