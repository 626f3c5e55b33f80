/** What a provider needs beyond the general rules. */
export interface Profile {
  name: string;
  baseURL: string;
  /** Where its users make a key. Servers that need none have none. */
  keysURL?: string;
  api?: "responses";
  headers?: (apiKey: string) => Record<string, string>;
  /** How to let a page call it, if that is off by default. */
  corsRemedy?: string;
  /** It runs on the user's machine, which may take minutes to read a prompt. */
  isLocal?: true;
  /** Fields that it demands on every assistant message or call, also those of another model. */
  required?: { message?: Record<string, unknown>; call?: Record<string, unknown> };
}

export const PROFILES: readonly Profile[] = [
  {
    name: "OpenAI",
    baseURL: "https://api.openai.com/v1",
    keysURL: "https://platform.openai.com/api-keys",
    api: "responses",
  },
  {
    name: "Anthropic",
    baseURL: "https://api.anthropic.com/v1",
    keysURL: "https://console.anthropic.com/settings/keys",
    // The last two are for the list of models, which only the native API serves.
    headers: (apiKey) => ({
      "anthropic-dangerous-direct-browser-access": "true",
      "anthropic-version": "2023-06-01",
      "x-api-key": apiKey,
    }),
  },
  {
    name: "Gemini",
    baseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
    keysURL: "https://aistudio.google.com/apikey",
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
    isLocal: true,
    corsRemedy: "Add this page's origin to OLLAMA_ORIGINS and restart Ollama.",
  },
  {
    name: "LM Studio",
    baseURL: "http://localhost:1234/v1",
    isLocal: true,
    corsRemedy: 'Start its server with "lms server start --cors".',
  },
  { name: "llama.cpp", baseURL: "http://localhost:8080/v1", isLocal: true },
];

export const OTHER_SERVER: Profile = { name: "Other", baseURL: "" };

export function profileFor(url: URL): Profile {
  const origin = url.origin.replace("//127.0.0.1:", "//localhost:");
  return PROFILES.find(({ baseURL }) => baseURL.startsWith(`${origin}/`)) ?? OTHER_SERVER;
}
