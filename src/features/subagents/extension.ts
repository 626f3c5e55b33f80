import * as z from "zod";
import systemPrompt from "../../agent/prompts/system.md?raw";
import type { BaseConversation } from "../../conversation/conversation";
import type { Extension } from "../../conversation/extension";
import type { Turns } from "../../conversation/turns";
import { traitsOf } from "../../log/roles";
import { builtInTool, type Tool } from "../../tools/tool";
import { delegate } from "./delegate";
import prompt from "./prompt.md?raw";

/** A subagent may have subagents, and they may not. */
const MAX_DEPTH = 2;

export const subagents = ({ turns }: BaseConversation): Extension => ({
  prompts: { subagent: `${systemPrompt}\n${prompt}` },
  tools: ({ isSmall, state: { depth, role } }) =>
    isSmall || depth >= MAX_DEPTH || traitsOf(role).isSealed ? [] : [delegateTool(turns)],
});

function delegateTool(turns: Turns): Tool {
  const models = turns.setup.modelNames;
  return builtInTool({
    name: "delegate",
    isParallel: true,
    description:
      "Give a task to a subagent, which sees the files but not this conversation. Calls made together run in parallel. Its file changes are merged.",
    input: z.object({
      task: z.string().min(1),
      tools: z.array(z.string()).optional().describe("To give it fewer"),
      ...(models.length > 0 && { model: z.enum(models).optional() }),
    }),
    run: ({ task, tools, model }, { request }) =>
      delegate(turns.current, request, { task, tools, model: model as string | undefined }),
  });
}
