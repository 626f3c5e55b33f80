import { codeOf, messageOf } from "../base/failure";
import type { ModelId } from "../log/events";
import { request, withoutKey } from "./client";
import { modelId } from "./endpoint";
import { cutFailure, settingFailure } from "./failures";
import type { Completion, ModelOptions, OnDelta, Prompt } from "./model";
import { omitRefused, omittedFor, schemaOf, without } from "./omissions";
import { profileOf } from "./profiles";
import { PROTOCOLS } from "./protocols";
import { fitTool, withSchemaAsText } from "./schemas";
import { readReply } from "./stream";
import { callIn } from "./text-calls";
import { toToolCalls } from "./tool-calls";
import { estimateUsage } from "./usage";

export { describeModel } from "./describe";

/** The fields that carry what the user chose, and the option behind each. */
const CHOSEN: Record<string, "temperature" | "effort"> = {
  temperature: "temperature",
  reasoning: "effort",
  reasoning_effort: "effort",
  output_config: "effort",
};

/** It depends on nothing else, so that a trace can make the same one again. */
export function requestBody(prompt: Prompt, model: ModelId, omitted: readonly string[]): object {
  const dialect = profileOf(model).hasBasicSchemas ? "basic" : "full";
  const tools = prompt.tools.map((tool) =>
    omitted.includes(schemaOf(tool.name)) ? withSchemaAsText(tool) : fitTool(tool, dialect),
  );
  return without(PROTOCOLS[model.api].request({ ...prompt, tools }, model, omitted), omitted);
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
): Promise<Completion> {
  const model = modelId(options);
  const protocol = PROTOCOLS[model.api];
  const omitted = omittedFor(options);
  let isMidSentence = false;
  const assembler = protocol.assembler((part, delta) => {
    isMidSentence = part === "text" && /[\p{L},] ?$/u.test(delta);
    onDelta(part, delta);
  }, prompt);
  const json = requestText(requestBody(prompt, model, omitted));
  onSend?.(omitted);

  try {
    await readReply(
      (signal) => request(options, protocol.path, signal, json),
      assembler,
      signal,
      () => isMidSentence,
    );
  } catch (thrown) {
    const error = withoutKey(thrown, options);
    if (codeOf(error) !== "bad_request") throw error;
    const [part] = omitRefused(options, messageOf(error), { json, tools: prompt.tools, omitted });
    if (!part) throw error;
    // The user is told before a setting of theirs is left out.
    const option = CHOSEN[part];
    if (option && options[option] !== undefined) throw settingFailure(option, messageOf(error));
    return complete(options, prompt, signal, onDelta, onSend);
  }

  const raw = assembler.reply();
  if (!assembler.finished && raw.text === "" && raw.calls.length === 0) throw cutFailure();
  const usage = raw.usage ?? estimateUsage(json, raw);
  const written = raw.calls.length === 0 && !raw.truncated && callIn(raw.text, prompt);
  // Its echo would show the call as text again.
  if (written) Object.assign(raw, { text: "", calls: [written], echo: undefined });
  return {
    text: raw.text,
    toolCalls: toToolCalls(raw, prompt),
    usage,
    ...(raw.reasoning?.trim() && { reasoning: raw.reasoning }),
    ...(raw.truncated && { truncated: true }),
    ...(raw.paused && { paused: true }),
    ...(raw.echo && { echo: raw.echo }),
  };
}
