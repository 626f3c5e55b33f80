import type {
  ResponseInputItem as Item,
  ResponseCreateParamsStreaming as ResponsesRequest,
} from "openai/resources/responses/responses";
import type { AssistantMessage } from "../agent/dialogue";
import type { ModelId } from "../log/events";
import type { Fields } from "./loose-json";
import { isSameModel, type Prompt } from "./model";
import { WireCalls } from "./tool-calls";

/** Stateless: the provider stores nothing, and every request carries the whole history. */
export function responsesRequest(prompt: Prompt, model: ModelId): ResponsesRequest {
  const wire = new WireCalls(model);

  function assistant(message: AssistantMessage): Item[] {
    const calls = wire
      .of(message)
      .map(({ id, ...call }) => ({ type: "function_call" as const, call_id: id, ...call }));
    const echo = isSameModel(message.model, model) ? message.echo : undefined;
    if (echo && "items" in echo && isReply(echo.items, calls.length)) {
      // These are the server's own items, so they have whatever shape it expects back.
      return echo.items.map((item): unknown =>
        item.type === "function_call" ? { ...item, ...calls.shift() } : item,
      ) as Item[];
    }
    // `type` is optional in the specification, but llama-server refuses the item without it.
    const words: Item[] =
      message.text === "" ? [] : [{ type: "message", role: "assistant", content: message.text }];
    return [...words, ...calls];
  }

  const input = prompt.messages.flatMap((message): Item[] => {
    if (message.role === "assistant") return assistant(message);
    if (message.role === "user") {
      const { text, imageUrls = [] } = message;
      const pictures = imageUrls.map(
        (image_url) => ({ type: "input_image", image_url, detail: "auto" }) as const,
      );
      return [
        {
          role: "user",
          content: pictures.length > 0 ? [{ type: "input_text", text }, ...pictures] : text,
        },
      ];
    }
    return [
      { type: "function_call_output", call_id: wire.idOf(message.callId), output: message.text },
    ];
  });
  const tools = prompt.tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name,
    description,
    parameters: { ...parameters },
    strict: false,
  }));
  const { maxOutputTokens, effort, temperature, cache, cacheKey } = prompt.tuning ?? {};
  return {
    model: model.name,
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    reasoning: { summary: "auto", ...(effort && { effort }) },
    ...(maxOutputTokens && { max_output_tokens: maxOutputTokens }),
    ...(temperature !== undefined && { temperature }),
    ...(cache && { cache_control: { type: "ephemeral" } }),
    ...(cacheKey && { prompt_cache_key: cacheKey }),
    instructions: prompt.system,
    ...(tools.length > 0 && { tools }),
    input,
  };
}

/** Whether a model can have written them. Any other item would spoil every later request. */
function isReply(items: Fields[], calls: number): boolean {
  const isOwn = ({ type, role = "assistant" }: Fields): boolean =>
    typeof type === "string" && /^\w+(?<!_output)$/.test(type) && role === "assistant";
  return (
    items.length > 0 &&
    items.every(isOwn) &&
    items.filter(({ type }) => type === "function_call").length === calls
  );
}
