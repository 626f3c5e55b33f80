import { Agent } from "@earendil-works/pi-agent-core";
import { streamSimple } from "@earendil-works/pi-ai/api/openai-completions";

export default async function ({ baseURL, system, tools }) {
  const agent = new Agent({
    initialState: {
      systemPrompt: system,
      model: {
        id: "instant",
        name: "instant",
        api: "openai-completions",
        provider: "local",
        baseUrl: baseURL,
        reasoning: false,
        input: ["text"],
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
        contextWindow: 1_000_000,
        maxTokens: 4096,
      },
      tools: tools.map(({ function: tool }) => ({
        ...tool,
        label: tool.name,
        execute: async (_id, { n }) => ({ content: [{ type: "text", text: String(n + 1) }] }),
      })),
    },
    streamFn: streamSimple,
    getApiKey: () => "none",
  });
  const began = performance.now();
  await agent.prompt("Count.");
  const elapsed = performance.now() - began;
  if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
  return elapsed;
}
