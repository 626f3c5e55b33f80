import { Failure } from "../base/failure";
import type { ModelId, Reply } from "../log/events";
import { ChatAssembler } from "./chat-reply";
import { chatRequest } from "./chat-request";
import { request, withoutKey } from "./client";
import { cutFailure } from "./failures";
import { type ModelOptions, modelId, type OnDelta, type Prompt, serverUrl } from "./model";
import { profileFor } from "./profiles";
import { ResponsesAssembler } from "./responses-reply";
import { responsesRequest } from "./responses-request";
import { LOCAL_START_MS, readReply, STALL_MS } from "./stream";
import { toToolCalls } from "./tool-calls";
import { estimateUsage } from "./usage";

/** Fields that a request can do without, and how a server that refuses one names it. */
const OPTIONAL_FIELDS = {
  stream_options: /stream_options|include_usage/,
  include: /encrypted.content|['"`]include['"`]/i,
  reasoning: /reasoning[. ](summar|effort)|['"`]reasoning['"`]/i,
};

const refusedFields = new Map<string, string[]>();

/** Those that its server has refused since the page loaded. */
export const omittedFor = (model: ModelId): string[] =>
  refusedFields.get(JSON.stringify(model)) ?? [];

/** It depends on nothing else, so that a trace can make the same one again. */
export function requestBody(prompt: Prompt, model: ModelId, omitted: readonly string[]): object {
  const whole =
    model.api === "chat"
      ? chatRequest(prompt, model, profileFor(new URL(`https://${model.host}`)))
      : responsesRequest(prompt, model);
  return Object.fromEntries(Object.entries(whole).filter(([field]) => !omitted.includes(field)));
}

/** Half of a character stays in the history, and a server that refuses it would refuse all that follows. */
export function requestText(body: object): string {
  const json = JSON.stringify(body);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|(ud[89a-f]..))/g, (escaped, half) => (half ? "\ufffd" : escaped));
}

/** One model call. Rejects with a `ModelFailure`, or with the signal's reason. */
export async function complete(
  options: ModelOptions,
  prompt: Prompt,
  signal: AbortSignal,
  onDelta: OnDelta,
  onSend?: (omitted: string[]) => void,
): Promise<Reply> {
  const model = modelId(options);
  const refused = omittedFor(model);
  const [path, assembler] =
    model.api === "chat"
      ? [
          "/chat/completions",
          new ChatAssembler(
            onDelta,
            prompt.tools.map(({ name }) => name),
          ),
        ]
      : ["/responses", new ResponsesAssembler(onDelta)];
  const body = requestBody(prompt, model, refused);
  const post = { body: requestText(body), headers: { "content-type": "application/json" } };
  onSend?.(refused);

  try {
    await readReply(
      (signal) =>
        request(options, (client) => client.post(path, { ...post, signal, stream: true })),
      assembler,
      signal,
      profileFor(serverUrl(options.baseURL)).isLocal ? LOCAL_START_MS : STALL_MS,
    );
  } catch (error) {
    const refusal = error instanceof Failure && error.code === "bad_request" ? error.message : "";
    const [field] =
      Object.entries(OPTIONAL_FIELDS).find(
        ([field, named]) => field in body && named.test(refusal),
      ) ?? [];
    if (!field) throw withoutKey(error, options);
    refusedFields.set(JSON.stringify(model), [...refused, field]);
    return complete(options, prompt, signal, onDelta, onSend);
  }

  const raw = assembler.reply();
  if (!assembler.finished && raw.text === "" && raw.calls.length === 0) throw cutFailure();
  return {
    text: raw.text,
    toolCalls: toToolCalls(raw, prompt),
    usage: raw.usage ?? estimateUsage(post.body, raw),
    ...(raw.reasoning?.trim() && { reasoning: raw.reasoning }),
    ...(raw.truncated && { truncated: true }),
    ...(raw.echo && { echo: raw.echo }),
  };
}
