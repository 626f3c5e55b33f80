// Asks a server what its model can do. One that does not say, or cannot be reached, is no failure.
import { untilAborted } from "../base/abort";
import { priceSchema } from "../log/trace-prices";
import { fromCatalog, withoutDate } from "./catalog";
import { send } from "./client";
import { type Ask, LOCAL_SERVERS } from "./describe-local";
import { serverUrl } from "./endpoint";
import type { ModelFacts } from "./facts";
import { asCount, asObject, asObjects, asText, type Fields, parseJson } from "./loose-json";
import type { ModelOptions } from "./model";
import { OTHER_SERVER, PROFILES, profileFor } from "./profiles";

const ANSWER_MS = 5000;
/** In dollars. A server that lists more is not giving the price of one token. */
const MAX_TOKEN_PRICE = 0.002;

/** By `fetch`, since two of those may answer for one address. A local server's model may change. */
const described = new WeakMap<object, Map<string, ModelFacts>>();

/** Rejects only with the signal's reason. */
export async function describeModel(model: ModelOptions, signal: AbortSignal): Promise<ModelFacts> {
  const known = described.get(model.fetch ?? fetch) ?? new Map<string, ModelFacts>();
  described.set(model.fetch ?? fetch, known);
  const key = JSON.stringify([model.baseURL, model.name, model.apiKey]);
  const before = known.get(key);
  if (before) return before;

  let mayAnswerLater = false;
  const ask: Ask = async (path, body, ms = ANSWER_MS) => {
    const limit = AbortSignal.any([signal, AbortSignal.timeout(ms)]);
    try {
      const sending = send(model, path, limit, body && JSON.stringify(body));
      const response = await untilAborted(sending, limit);
      const answer = parseJson(await untilAborted(response.text(), limit));
      mayAnswerLater ||= response.status === 429 || response.status >= 500;
      return response.ok ? asObject(Array.isArray(answer) ? { data: answer } : answer) : {};
    } catch {
      signal.throwIfAborted();
      mayAnswerLater = true;
      return {};
    }
  };
  const facts = await askAbout(model, ask);
  const isLocal = facts.profile ?? profileFor(serverUrl(model.baseURL)).windowRemedy;
  if (!mayAnswerLater && !isLocal) known.set(key, facts);
  return facts;
}

async function askAbout(model: ModelOptions, ask: Ask): Promise<ModelFacts> {
  const { name } = model;
  const profile = profileFor(serverUrl(model.baseURL));
  const published = profile.isInCatalog ? fromCatalog(name) : {};
  if (profile === OTHER_SERVER ? isBehindProxy(model) : !profile.describesModels) return published;

  const listed = asObjects((await ask("/models")).data);
  const entry =
    listed.find(({ id }) => id === name) ??
    listed.find(({ id, aliases }) => [withoutDate(asText(id)), aliases].flat().includes(name)) ??
    // OpenRouter lists only "NAME" for "NAME:nitro".
    listed.find(({ id }) => id === name.replace(/:(nitro|floor|online|exacto)$/, "")) ??
    (profile.api === "messages" ? await ask(`/models/${encodeURIComponent(name)}`) : {});

  const owners = listed.map(({ owned_by }) => owned_by);
  const recognised = LOCAL_SERVERS.find(({ owner }) => owners.includes(owner));
  const local = recognised ?? LOCAL_SERVERS.find((each) => each.name === profile.name);
  const own = given((await local?.describe(name, ask, listed)) ?? {});
  // Other servers use llama.cpp's port too.
  if (local && (recognised || own.window))
    return { ...own, profile: PROFILES.find((each) => each.name === local.name) };
  return { ...published, ...given(fromEntry(entry)) };
}

/** The page's own server and an application's own `fetch` may take nothing but the model's requests. */
function isBehindProxy({ baseURL, fetch }: ModelOptions): boolean {
  return fetch !== undefined || serverUrl(baseURL).origin === globalThis.location?.origin;
}

/** Reads an entry in the list of Anthropic, OpenRouter, Mistral, Groq or vLLM. */
function fromEntry(entry: Fields): ModelFacts {
  const [capabilities, top] = [asObject(entry.capabilities), asObject(entry.top_provider)];
  const thinking = asObject(asObject(capabilities.thinking).types);
  const modalities = asObject(entry.architecture).input_modalities;
  const window =
    entry.max_input_tokens ??
    top.context_length ??
    entry.context_length ??
    entry.max_context_length ??
    entry.context_window ??
    entry.max_model_len;
  return {
    window: asCount(window) || undefined,
    maxOutput:
      asCount(entry.max_tokens ?? top.max_completion_tokens ?? entry.max_completion_tokens) ||
      undefined,
    vision: Array.isArray(modalities)
      ? modalities.includes("image")
      : isSupported(capabilities.image_input ?? capabilities.vision),
    thinking: isSupported(thinking.adaptive)
      ? "adaptive"
      : isSupported(thinking.enabled)
        ? "budget"
        : undefined,
    price: priceIn(asObject(entry.pricing)),
  };
}

function isSupported(capability: unknown): boolean | undefined {
  const value = asObject(capability).supported ?? capability;
  return typeof value === "boolean" ? value : undefined;
}

/** OpenRouter gives dollars for one token, and -1 where the price depends on the route. */
function priceIn(pricing: Fields): ModelFacts["price"] {
  const forMillion = (field: string): number | undefined => {
    const dollars = asCount(pricing[field]);
    return dollars !== undefined && dollars < MAX_TOKEN_PRICE ? dollars * 1e6 : undefined;
  };
  return priceSchema.safeParse({
    input: forMillion("prompt"),
    cachedInput: forMillion("input_cache_read"),
    cacheWrite: forMillion("input_cache_write"),
    output: forMillion("completion"),
  }).data;
}

const given = (facts: ModelFacts): ModelFacts =>
  Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== undefined));
