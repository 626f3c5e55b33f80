// The settings of one request: what the user chose, and else what suits the model and its server.
import type { Tuning } from "../log/events";
import { apiOf, serverUrl } from "./endpoint";
import type { ModelFacts } from "./facts";
import { isClaude, type ModelOptions } from "./model";
import { type Profile, profileFor } from "./profiles";

/** Enough for a large file. OpenRouter wants credit in hand for all of it. */
const USUAL_OUTPUT_LIMIT = 32_000;
const MIN_OUTPUT_LIMIT = 512;

export interface Circumstances {
  /** Tokens that the prompt leaves of the window. */
  room?: number;
  /** The most output that the server has said it allows just now. */
  allowed?: number;
  /** Given if later requests will begin as this one does, so that caching it pays. */
  conversation?: string;
}

export const serverOf = (model: ModelOptions, facts: ModelFacts): Profile =>
  facts.profile ?? profileFor(serverUrl(model.baseURL));

export function tuningFor(
  model: ModelOptions,
  facts: ModelFacts,
  { room = Infinity, allowed = Infinity, conversation }: Circumstances = {},
): Tuning {
  const profile = serverOf(model, facts);
  const isMessages = apiOf(model) === "messages";
  // In coarse steps, so that it seldom changes and is seldom logged.
  const fitting = Math.max(1, Math.floor(room / MIN_OUTPUT_LIMIT)) * MIN_OUTPUT_LIMIT;
  const usual = Math.min(USUAL_OUTPUT_LIMIT, facts.maxOutput ?? Infinity, fitting);
  // With no limit, a local server writes past its window and forgets the start of the prompt.
  const needsLimit = isMessages || profile.needsLimit || (facts.profile && facts.window);
  const limit = Math.min(allowed, model.maxOutputTokens ?? (needsLimit ? usual : Infinity));
  // Claude takes no temperature while it thinks.
  const thinks = isMessages && (model.effort !== undefined || model.temperature === undefined);

  const tuning: Tuning = {
    maxOutputTokens: limit < Infinity ? limit : undefined,
    effort: model.effort ?? (facts.reasons === false ? undefined : profile.effort),
    temperature: model.temperature ?? facts.temperature ?? profile.temperature,
    thinking: thinks ? (facts.thinking ?? (model.effort && "adaptive")) : undefined,
    cache: (conversation !== undefined && isClaude(model.name, apiOf(model))) || undefined,
    cacheKey: profile.cacheKey && conversation,
  };
  return Object.fromEntries(Object.entries(tuning).filter(([, value]) => value !== undefined));
}
