import type {
  ChatCompletionMessageParam as ChatMessage,
  ChatCompletionContentPartText as TextPart,
} from "openai/resources";
import type { ChatCompletionCreateParamsStreaming as ChatRequest } from "openai/resources/chat/completions";
import type { AssistantMessage } from "../agent/dialogue";
import type { ModelId } from "../log/events";
import { asObjects, asText } from "./loose-json";
import { isSameModel, type Prompt } from "./model";
import { profileOf } from "./profiles";
import { WireCalls } from "./tool-calls";

/** DeepSeek's models demand it through a router too. */
const DEEPSEEK = { message: { reasoning_content: "" }, call: undefined };

export function chatRequest(
  prompt: Prompt,
  model: ModelId,
  omitted: readonly string[],
): ChatRequest {
  const profile = profileOf(model);
  const required = model.name.startsWith("deepseek/") ? DEEPSEEK : profile.required;
  const wire = new WireCalls(model);

  function assistant(message: AssistantMessage): ChatMessage {
    const own = isSameModel(message.model, model) ? message.echo : undefined;
    const echo = own && "message" in own ? own : undefined;
    // Gemini signs only the first call of a reply, and wants the rest back unsigned.
    const signed = echo?.calls.some((fields) => Object.keys(fields).length > 0);
    const calls = wire.of(message).map(({ id, ...call }, index) => ({
      ...(signed ? echo?.calls[index] : required?.call),
      id,
      type: "function" as const,
      function: call,
    }));
    // An echo may come from an archive, so it cannot say who speaks or what was called.
    const { role: _role, tool_calls: _calls, content, ...echoed } = echo?.message ?? {};
    const words = asText(content) || (message.text.trim() === "" ? null : message.text);
    // Mistral's thinking is a part of the content, of a type that OpenAI's lack.
    const thinking: object[] = asObjects(content).filter(({ type }) => type === "thinking");
    const parts = [...thinking, ...(words ? [{ type: "text", text: words }] : [])] as TextPart[];
    return {
      role: "assistant",
      content: thinking.length > 0 ? parts : words,
      ...(calls.length > 0 && { tool_calls: calls }),
      ...required?.message,
      ...echoed,
    };
  }

  const messages: ChatMessage[] = [{ role: "system", content: prompt.system }];
  for (const message of prompt.messages) {
    if (message.role === "assistant") {
      messages.push(assistant(message));
    } else if (message.role === "tool") {
      messages.push({
        role: "tool",
        tool_call_id: wire.idOf(message.callId),
        content: message.text,
      });
    } else {
      // Mistral's models, wherever they are served, refuse a user message right after a result.
      if (messages.at(-1)?.role === "tool") {
        messages.push({
          role: "assistant",
          content: "(Paused for the user.)",
          ...required?.message,
        });
      }
      const { text, imageUrls = [] } = message;
      const pictures = imageUrls.map((url) => ({
        type: "image_url" as const,
        image_url: { url },
      }));
      messages.push({
        role: "user",
        content: pictures.length > 0 ? [{ type: "text", text }, ...pictures] : text,
      });
    }
  }

  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    function: { name, description, parameters: { ...parameters } },
  }));
  const { maxOutputTokens, effort, temperature, cache, cacheKey } = prompt.tuning ?? {};
  const hasNewLimit = profile.hasNewLimit || omitted.includes("max_tokens");
  return {
    model: model.name,
    stream: true,
    stream_options: { include_usage: true },
    ...(maxOutputTokens && {
      [hasNewLimit ? "max_completion_tokens" : "max_tokens"]: maxOutputTokens,
    }),
    ...(effort && { reasoning_effort: effort }),
    ...(temperature !== undefined && { temperature }),
    ...(cache && { cache_control: { type: "ephemeral" } }),
    ...(cacheKey && profile.cacheKey && { [profile.cacheKey]: cacheKey }),
    ...(tools.length > 0 && { tools }),
    messages,
  };
}
