// A version of the agent, as the two files that the model and the user edit.
import source from "../../agent/agent.ts?raw";
import prompt from "../../agent/prompts/system.md?raw";
import type { AgentVersion } from "../../log/events";

export type AgentFiles = Record<"agent.ts" | "prompt.md", string>;

export const agentFiles = (version: AgentVersion = {}): AgentFiles => ({
  "agent.ts": version.source ?? source,
  "prompt.md": version.prompt ?? prompt,
});

/** What is the same as the built-in one is left out, so that it follows Fumehood's own changes. */
export const versionOf = (files: AgentFiles): AgentVersion => ({
  ...(files["agent.ts"] !== source && { source: files["agent.ts"] }),
  ...(files["prompt.md"] !== prompt && { prompt: files["prompt.md"] }),
});
