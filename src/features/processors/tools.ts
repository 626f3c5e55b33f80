// The agent reads and edits itself. The harness tries a change, and the user decides on it.

import * as z from "zod";
import { Failure } from "../../base/failure";
import type { Turn } from "../../conversation/extension";
import type { Turns } from "../../conversation/turns";
import { builtInTool, type Tool } from "../../tools/tool";
import type { EvalsApi } from "../evals/api";
import type { AgentFiles } from "./agent-files";

const MAP = [
  "agent.ts is your loop, a module that runs on this conversation's log, with no files, network or imports.",
  "reduce(state, event) gives the next state. afterAppend({ state, event, append }) may append only:",
  '{ type: "model_request", instructions? }, { type: "tool_request", name, input, callId? },',
  '{ type: "turn_end", outcome: { status, text } } and { type: "custom", name, data }.',
  "read_log shows the events. prompt.md opens your system prompt. Limits and permissions are not yours to change.",
].join("\n");

const filesOf = async ({ journal }: Turn): Promise<AgentFiles> =>
  (await import("./agent-files")).agentFiles(journal.state.processors.agent.running?.version);

export const readAgent = (turns: Turns): Tool =>
  builtInTool({
    name: "read_agent",
    isRare: true,
    description: "Read your own loop and prompt.",
    input: z.object({}),
    async run() {
      const files = Object.entries(await filesOf(turns.current)).map(
        ([name, text]) => `=== ${name}\n${text}`,
      );
      return { output: [MAP, ...files].join("\n\n") };
    },
  });

export function changeAgent(turns: Turns, evals: EvalsApi): Tool {
  const tool: Tool = builtInTool({
    name: "change_agent",
    isRare: true,
    description:
      "When the user asks, propose an edit to your own loop or prompt. Without old_text, new_text is the whole file.",
    input: z.object({
      reason: z.string(),
      edits: z.array(
        z.object({
          file: z.enum(["agent.ts", "prompt.md"]),
          old_text: z.string().optional(),
          new_text: z.string(),
        }),
      ),
    }),
    async run({ reason, edits }, { request }) {
      const files = await filesOf(turns.current);
      for (const { file, old_text, new_text } of edits) {
        const parts = old_text ? files[file].split(old_text) : ["", ""];
        if (parts.length !== 2)
          throw new Failure(
            "no_match",
            `old_text matches ${parts.length - 1} places in ${file}, and must match one. Call read_agent, and copy it exactly.`,
          );
        files[file] = parts.join(new_text);
      }
      const { propose } = await import("./propose");
      return propose({ ...turns.current, evals }, tool, request, { files, reason });
    },
  });
  return tool;
}
