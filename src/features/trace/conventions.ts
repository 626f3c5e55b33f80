// A span in the words of OpenTelemetry's GenAI conventions. What they lack is under "fumehood.".
import type { Message } from "../../agent/context";
import { type EventOf, isScripted, type ModelId, type ToolCall } from "../../log/events";
import { callIdOf } from "../../log/tool-calls";
import type { Span } from "../../log/trace";
import { promptOf } from "./request";
import type { Tracer } from "./tracer";

/** The conventions are still in development, and this is the version that is followed. */
export const CONVENTIONS = "1.41.0";

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

const PROVIDERS = new Map([
  ["api.openai.com", "openai"],
  ["api.anthropic.com", "anthropic"],
  ["generativelanguage.googleapis.com", "gcp.gemini"],
  ["api.groq.com", "groq"],
  ["api.mistral.ai", "mistral_ai"],
  ["api.deepseek.com", "deepseek"],
]);

const isAgent = ({ kind }: Span): boolean => kind === "goal" || kind === "turn" || kind === "child";
const agentOf = ({ first }: Span): string =>
  first.type === "child_start" ? first.role : "fumehood";

/** Only the names of models and tools, never the user's words. */
export function nameOf(span: Span): string {
  if (span.model) return `chat ${span.model.name}`;
  if (span.first.type === "tool_request") return `execute_tool ${span.name}`;
  return isAgent(span) ? `invoke_agent ${agentOf(span)}` : span.kind;
}

export function attributesOf(span: Span): Attributes {
  const { first, last, model, usage, status } = span;
  // An agent is named with the provider of the first model that it called.
  const provider = model ?? (isAgent(span) ? firstModelOf(span) : undefined);
  return {
    "gen_ai.conversation.id": span.log,
    "gen_ai.provider.name": provider && providerOf(provider),
    ...(isAgent(span) && {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": agentOf(span),
      ...(!provider && { "gen_ai.provider.name": "unknown" }),
    }),
    ...(model && {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": model.name,
      ...(!isScripted(model) && serverOf(model)),
    }),
    ...(first.type === "tool_request" && {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": first.name,
      "gen_ai.tool.call.id": callIdOf(first),
      "gen_ai.tool.type": "function",
    }),
    "gen_ai.response.finish_reasons": last?.type === "model_reply" ? [finishOf(last)] : undefined,
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cachedTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWriteTokens,
    "error.type": status === "failed" ? (span.error?.code ?? "_OTHER") : undefined,
    "fumehood.kind": span.kind,
    "fumehood.status": status,
    "fumehood.seq": first.seq,
    "fumehood.acts_as": span.identity?.actsAs,
    "fumehood.standing_agent": span.identity?.standingAgent,
    "fumehood.attempt": span.attempt,
    "fumehood.usage.estimated": usage?.estimated,
    "fumehood.undone": span.undone,
    "fumehood.missing": span.missing,
    "fumehood.decision":
      last?.type === "review" || last?.type === "approval" ? last.decision : undefined,
    "fumehood.exit_code": last?.type === "check_result" ? last.exitCode : undefined,
  };
}

function firstModelOf(span: Span): ModelId | undefined {
  return span.children.reduce((found, child) => found ?? firstModelOf(child), span.model);
}

const providerOf = (model: ModelId): string =>
  isScripted(model) ? "scripted" : (PROVIDERS.get(model.host) ?? model.host);

function serverOf({ host }: ModelId): Attributes {
  const [, address, port] = /^(.*?)(?::(\d+))?$/s.exec(host) ?? [];
  return { "server.address": address, "server.port": port ? Number(port) : undefined };
}

const finishOf = ({ truncated, toolCalls }: EventOf<"model_reply">): string =>
  truncated ? "length" : toolCalls.length > 0 ? "tool_call" : "stop";

export async function contentOf(tracer: Tracer, span: Span): Promise<Attributes> {
  const { first, last } = span;
  if (first.type === "tool_request")
    return {
      "gen_ai.tool.call.arguments": JSON.stringify(first.input),
      "gen_ai.tool.call.result": last?.type === "tool_result" ? last.output : undefined,
    };
  if (!span.model)
    return {
      "fumehood.title": span.name,
      "fumehood.output": last?.type === "check_result" ? last.output : undefined,
    };

  const made = await promptOf(tracer, span);
  const answer = (parts: object[], finish_reason = "stop"): string =>
    JSON.stringify([{ role: "assistant", parts, finish_reason }]);
  return {
    ...("prompt" in made && {
      "gen_ai.system_instructions": JSON.stringify(textPart(made.prompt.system)),
      "gen_ai.input.messages": JSON.stringify(made.prompt.messages.map(messageOf)),
      "gen_ai.tool.definitions": JSON.stringify(
        made.prompt.tools.map((tool) => ({ type: "function", ...tool })),
      ),
    }),
    "gen_ai.output.messages":
      last?.type === "model_reply"
        ? answer(
            [
              ...textPart(last.reasoning, "reasoning"),
              ...textPart(last.text),
              ...last.toolCalls.map(callPart),
            ],
            finishOf(last),
          )
        : last?.type === "compacted"
          ? answer(textPart(last.summary))
          : undefined,
    "fumehood.reason": last?.type === "review" ? last.reason : undefined,
  };
}

const textPart = (content = "", type = "text"): object[] =>
  content === "" ? [] : [{ type, content }];

const callPart = ({ callId, name, input }: ToolCall): object => ({
  type: "tool_call",
  id: callId,
  name,
  arguments: input,
});

/** An image's bytes are left out. The text names its file. */
function messageOf(message: Message): object {
  const { role, text } = message;
  if (role === "tool")
    return { role, parts: [{ type: "tool_call_response", id: message.callId, response: text }] };
  return {
    role,
    parts: [...textPart(text), ...(role === "assistant" ? message.toolCalls.map(callPart) : [])],
  };
}
