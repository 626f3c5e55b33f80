import type { Api, Effort, ModelId } from "../log/events";

/** What a provider needs beyond the general rules. */
export interface Profile {
  name: string;
  baseURL: string;
  /** Other addresses that are its own. */
  matches?(url: URL): boolean;
  /** Completes an address that lacks it. */
  basePath?: string;
  /** Where its users make a key. Servers that need none have none. */
  keysURL?: string;
  api?: Api;
  /** In place of its protocol's. */
  headers?: (apiKey: string) => Record<string, string>;
  /** How to let a page call it, if that is off by default. */
  corsRemedy?: string;
  /** How to give a model a larger window. */
  windowRemedy?: string;
  /** It tells a model's window and more, if it is asked. */
  describesModels?: true;
  isInCatalog?: true;
  /** Defaults, where its own do not suit an agent. */
  effort?: Effort;
  temperature?: number;
  /** With no output limit it takes a poor one. Others count a limit against the minute's allowance. */
  needsLimit?: true;
  /** Over Chat Completions it wants `max_completion_tokens`, and not `max_tokens`. */
  hasNewLimit?: true;
  /** The field that keeps a conversation's requests at one cache. */
  cacheKey?: "prompt_cache_key" | "session_id";
  /** It knows only a part of JSON Schema. */
  hasBasicSchemas?: true;
  /** Fields that it demands on every assistant message or call, also those of another model. */
  required?: { message?: Record<string, unknown>; call?: Record<string, unknown> };
}

/** The part of an address that its user has to fill in. */
export const PLACEHOLDER = "YOUR-RESOURCE";

const LIKE_OPENAI = {
  api: "responses",
  isInCatalog: true,
  // Some of its models do not reason at all unless they are told to.
  effort: "medium",
  hasNewLimit: true,
  cacheKey: "prompt_cache_key",
} as const;

export const PROFILES: readonly Profile[] = [
  {
    name: "OpenAI",
    baseURL: "https://api.openai.com/v1",
    keysURL: "https://platform.openai.com/api-keys",
    ...LIKE_OPENAI,
  },
  {
    name: "Anthropic",
    baseURL: "https://api.anthropic.com/v1",
    basePath: "/v1",
    keysURL: "https://console.anthropic.com/settings/keys",
    api: "messages",
    // Over any protocol, since only the native API serves the list of models.
    headers: (apiKey) => ({
      "anthropic-dangerous-direct-browser-access": "true",
      "anthropic-version": "2023-06-01",
      "x-api-key": apiKey,
    }),
    describesModels: true,
    isInCatalog: true,
  },
  {
    name: "Gemini",
    baseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
    keysURL: "https://aistudio.google.com/apikey",
    hasBasicSchemas: true,
    required: {
      call: {
        extra_content: { google: { thought_signature: "skip_thought_signature_validator" } },
      },
    },
  },
  {
    name: "OpenRouter",
    baseURL: "https://openrouter.ai/api/v1",
    keysURL: "https://openrouter.ai/keys",
    describesModels: true,
    needsLimit: true,
    cacheKey: "session_id",
  },
  {
    name: "Azure OpenAI",
    baseURL: `https://${PLACEHOLDER}.openai.azure.com/openai/v1`,
    // An address with a deployment in it is the older API, which has only Chat Completions.
    matches: ({ hostname, pathname }) =>
      /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/.test(hostname) &&
      /^\/(openai\/?(v1\b.*)?)?$/.test(pathname),
    basePath: "/openai/v1",
    keysURL: "https://portal.azure.com",
    headers: (apiKey) => ({ "api-key": apiKey }),
    ...LIKE_OPENAI,
  },
  {
    name: "xAI",
    baseURL: "https://api.x.ai/v1",
    keysURL: "https://console.x.ai",
    api: "responses",
    isInCatalog: true,
    cacheKey: "prompt_cache_key",
  },
  {
    name: "Groq",
    baseURL: "https://api.groq.com/openai/v1",
    keysURL: "https://console.groq.com/keys",
  },
  { name: "Cerebras", baseURL: "https://api.cerebras.ai/v1", keysURL: "https://cloud.cerebras.ai" },
  {
    name: "Mistral",
    baseURL: "https://api.mistral.ai/v1",
    keysURL: "https://console.mistral.ai/api-keys",
    describesModels: true,
    needsLimit: true,
    cacheKey: "prompt_cache_key",
  },
  {
    name: "DeepSeek",
    baseURL: "https://api.deepseek.com/v1",
    keysURL: "https://platform.deepseek.com/api_keys",
    required: { message: { reasoning_content: "" } },
  },
  {
    name: "Ollama",
    baseURL: "http://localhost:11434/v1",
    matches: ({ port }) => port === "11434",
    basePath: "/v1",
    describesModels: true,
    // It would sample at 1, whatever the model's own file says.
    temperature: 0.3,
    corsRemedy: "Add this page's origin to OLLAMA_ORIGINS and restart Ollama.",
    windowRemedy:
      "Raise the context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=64000.",
  },
  {
    name: "LM Studio",
    baseURL: "http://localhost:1234/v1",
    describesModels: true,
    corsRemedy: 'Start its server with "lms server start --cors".',
    windowRemedy: "Load the model in LM Studio with a larger context length.",
  },
  {
    name: "llama.cpp",
    baseURL: "http://localhost:8080/v1",
    describesModels: true,
    windowRemedy: "Start llama-server with a larger --ctx-size.",
  },
];

export const OTHER_SERVER: Profile = { name: "Other", baseURL: "" };

export function profileFor(url: URL): Profile {
  const origin = url.origin.replace("//127.0.0.1:", "//localhost:");
  const isOwn = ({ baseURL, matches }: Profile): boolean =>
    baseURL.startsWith(`${origin}/`) || matches?.(url) === true;
  return PROFILES.find(isOwn) ?? OTHER_SERVER;
}

/** By its host alone, which is all that the log has. */
export const profileOf = ({ host }: ModelId): Profile =>
  URL.canParse(`https://${host}`) ? profileFor(new URL(`https://${host}`)) : OTHER_SERVER;
