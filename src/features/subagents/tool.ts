import * as z from "zod";
import { builtInTool, type Offer, type Tool } from "../../tools/tool";

export function delegate({ models }: Offer): Tool {
  return builtInTool({
    name: "delegate",
    reach: "children",
    description:
      "Give a task to a subagent, which sees the files but not this conversation. Calls made together run in parallel. Its file changes are merged.",
    input: z.object({
      task: z.string().min(1),
      tools: z.array(z.string()).optional().describe("To give it fewer"),
      ...(models.length > 0 && { model: z.enum(models).optional() }),
    }),
    run: ({ task, tools, model }, context) =>
      context.delegate({ task, tools, model: model as string | undefined }),
  });
}
