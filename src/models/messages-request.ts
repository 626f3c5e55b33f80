import type {
  Base64ImageSource,
  ContentBlockParam as Block,
  ImageBlockParam,
  MessageCreateParamsStreaming as MessagesRequest,
  TextBlockParam,
  ThinkingConfigParam,
  ToolUseBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { AssistantMessage } from "../agent/dialogue";
import type { ModelId, Tuning } from "../log/events";
import { asText, type Fields } from "./loose-json";
import { isSameModel, type Prompt } from "./model";
import { WireCalls } from "./tool-calls";

/** The API demands a limit. Every model has at least this one. */
const LEAST_OUTPUT_LIMIT = 4096;

const THINKING_BUDGETS = { low: 2048, medium: 8192, high: 24_576 };
const MIN_THINKING_BUDGET = 1024;

const MARKER = { cache_control: { type: "ephemeral" } } as const;

export function messagesRequest(
  prompt: Prompt,
  model: ModelId,
  omitted: readonly string[],
): MessagesRequest {
  const { tuning = {} } = prompt;
  const { maxOutputTokens = LEAST_OUTPUT_LIMIT, temperature, effort } = tuning;
  const wire = new WireCalls(model);

  function assistant(message: AssistantMessage): Block[] {
    const calls = wire.of(message).map(
      ({ id, name, arguments: json }): ToolUseBlockParam => ({
        type: "tool_use",
        id,
        name,
        input: JSON.parse(json),
      }),
    );
    const echo = isSameModel(message.model, model) ? message.echo : undefined;
    if (!echo || !("items" in echo)) return [...textBlocks(message.text), ...calls];
    // Thinking is valid only in its place among the other blocks.
    const inOrder = echo.items.flatMap((item) =>
      item.type === "tool_use" ? calls.splice(0, 1) : echoed(item),
    );
    return [...inOrder, ...calls];
  }

  const messages: { role: "user" | "assistant"; content: Block[] }[] = [];
  function add(role: "user" | "assistant", content: Block[]): void {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  }
  for (const message of prompt.messages) {
    if (message.role === "assistant") add("assistant", assistant(message));
    else if (message.role === "user")
      add("user", [...textBlocks(message.text), ...(message.imageUrls ?? []).map(imageBlock)]);
    else {
      const { callId, text, failed } = message;
      const result = { tool_use_id: wire.idOf(callId), content: text };
      add("user", [{ type: "tool_result", ...result, ...(failed && { is_error: true }) }]);
    }
  }

  const system = textBlocks(prompt.system);
  if (tuning.cache && !omitted.includes("cache_control")) {
    // The server looks only 20 blocks back from a marker, so the last request's end keeps its own.
    const ends = messages.filter(({ role }) => role === "user").slice(-2);
    for (const blocks of [system, ...ends.map(({ content }) => content)])
      Object.assign(blocks.at(-1) ?? {}, MARKER);
  }

  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: "object" as const },
    // Otherwise nothing arrives until the call is whole, which takes minutes for a large file.
    ...(!omitted.includes("eager_input_streaming") && { eager_input_streaming: true }),
  }));
  const thinking = thinkingOf(tuning, maxOutputTokens);
  return {
    model: model.name,
    stream: true,
    max_tokens: maxOutputTokens,
    ...(temperature !== undefined && { temperature }),
    ...(thinking && { thinking }),
    ...(effort && tuning.thinking !== "budget" && { output_config: { effort } }),
    ...(tools.length > 0 && { tools }),
    system,
    messages,
  };
}

function thinkingOf({ thinking, effort }: Tuning, limit: number): ThinkingConfigParam | undefined {
  if (thinking === "adaptive") return { type: "adaptive", display: "summarized" };
  const budget = thinking && effort ? Math.min(THINKING_BUDGETS[effort], limit >> 1) : 0;
  return budget < MIN_THINKING_BUDGET ? undefined : { type: "enabled", budget_tokens: budget };
}

/** The API refuses a block of blank text. */
const textBlocks = (text: string): TextBlockParam[] =>
  text.trim() === "" ? [] : [{ type: "text", text }];

function imageBlock(dataUrl: string): ImageBlockParam {
  const [type = "", data = ""] = dataUrl.slice("data:".length).split(";base64,");
  const media_type = type as Base64ImageSource["media_type"];
  return { type: "image", source: { type: "base64", media_type, data } };
}

/** An echo may come from an archive, so only the known fields of known blocks are taken. */
function echoed({ type, text, thinking, signature, data }: Fields): Block[] {
  if (type === "thinking")
    return [{ type, thinking: asText(thinking), signature: asText(signature) }];
  return type === "redacted_thinking" ? [{ type, data: asText(data) }] : textBlocks(asText(text));
}
