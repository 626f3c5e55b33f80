import { Failure } from "../base/failure";
import type { Reply } from "../log/events";
import { ChatAssembler } from "./chat-reply";
import { chatRequest } from "./chat-request";
import { request, withoutKey } from "./client";
import { cutFailure } from "./failures";
import { type ModelOptions, modelId, type OnDelta, type Prompt, serverUrl } from "./model";
import { profileFor } from "./profiles";
import { ResponsesAssembler } from "./responses-reply";
import { responsesRequest } from "./responses-request";
import { readReply } from "./stream";
import { toToolCalls } from "./tool-calls";
import { estimateUsage } from "./usage";

/** Fields that a request can do without, and how a server that refuses one names it. */
const OPTIONAL_FIELDS = {
  stream_options: /stream_options|include_usage/,
  include: /encrypted.content|['"`]include['"`]/i,
  reasoning: /reasoning[. ](summar|effort)|['"`]reasoning['"`]/i,
};

const refusedFields = new Map<string, string[]>();

/** One model call. Rejects with a `ModelFailure`, or with the signal's reason. */
export async function complete(
  options: ModelOptions,
  prompt: Prompt,
  signal: AbortSignal,
  onDelta: OnDelta,
): Promise<Reply> {
  const model = modelId(options);
  const refused = refusedFields.get(JSON.stringify(model)) ?? [];
  const [path, whole, assembler] =
    model.api === "chat"
      ? [
          "/chat/completions",
          chatRequest(prompt, model, profileFor(serverUrl(options.baseURL))),
          new ChatAssembler(
            onDelta,
            prompt.tools.map(({ name }) => name),
          ),
        ]
      : ["/responses", responsesRequest(prompt, model), new ResponsesAssembler(onDelta)];
  const body = Object.fromEntries(
    Object.entries(whole).filter(([field]) => !refused.includes(field)),
  );

  try {
    await readReply(
      (signal) => request(options, (client) => client.post(path, { body, signal, stream: true })),
      assembler,
      signal,
    );
  } catch (error) {
    const refusal = error instanceof Failure && error.code === "bad_request" ? error.message : "";
    const [field] =
      Object.entries(OPTIONAL_FIELDS).find(
        ([field, named]) => field in body && named.test(refusal),
      ) ?? [];
    if (!field) throw withoutKey(error, options);
    refusedFields.set(JSON.stringify(model), [...refused, field]);
    return complete(options, prompt, signal, onDelta);
  }

  const raw = assembler.reply();
  if (!assembler.finished && raw.text === "" && raw.calls.length === 0) throw cutFailure();
  return {
    text: raw.text,
    toolCalls: toToolCalls(raw, prompt),
    usage: raw.usage ?? estimateUsage(body, raw),
    ...(raw.reasoning?.trim() && { reasoning: raw.reasoning }),
    ...(raw.truncated && { truncated: true }),
    ...(raw.echo && { echo: raw.echo }),
  };
}
