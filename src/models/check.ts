import { request, type Server, withoutKey } from "./client";
import { complete } from "./complete";
import { describeModel } from "./describe";
import type { ModelFacts } from "./facts";
import { notAModelFailure } from "./failures";
import { asObject, asObjects, asText, parseJson } from "./loose-json";
import type { ModelOptions, Prompt } from "./model";
import { withFreshSockets } from "./socket";
import { tuningFor } from "./tuning";

export async function listModels(server: Server, signal: AbortSignal): Promise<string[]> {
  const response = await request(server, "/models", signal).catch((error: unknown) => {
    throw withoutKey(error, server);
  });
  const body = parseJson(await response.text());
  if (body === undefined) throw notAModelFailure();
  const { data, models } = asObject(body);
  const names = asObjects(data ?? models ?? body).map(({ id, name }) => asText(id ?? name));
  // Gemini lists "models/NAME" for the model that is called NAME.
  return [
    ...new Set(names.filter(Boolean).map((name) => name.replace(/^models\/(?=gem)/, ""))),
  ].sort();
}

/** Makes one small real call, since a server may list its models to anyone. */
export async function testModel(
  model: ModelOptions,
  signal: AbortSignal,
): Promise<{ callsTools: boolean; fellBack: boolean; facts: ModelFacts }> {
  const facts = await describeModel(model, signal);
  const ping = {
    name: "ping",
    description: "Checks the connection.",
    parameters: { type: "object", properties: {} },
  };
  const prompt: Prompt = {
    system: "Answer with a tool call.",
    messages: [{ role: "user", text: "Call ping." }],
    tools: [ping],
    tuning: tuningFor(model, facts),
  };
  const [{ toolCalls }, fellBack] = await withFreshSockets(() =>
    complete(model, prompt, signal, () => {}),
  );
  return { facts, fellBack, callsTools: toolCalls.length > 0 };
}
