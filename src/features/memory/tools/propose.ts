import * as z from "zod";
import { builtInTool, type Tool } from "../../../tools/tool";
import type { Memory } from "../memory";
import { refuseInAttempt, sourceOf } from "./facts";

export const propose = (memory: Memory): Tool =>
  builtInTool({
    name: "propose",
    isRare: true,
    actsOutside: true,
    description:
      "Propose a reusable skill, or new standing instructions, for the user to review. Give the whole text: for a skill, a SKILL.md with name and description in its front matter.",
    input: z.object({
      kind: z.enum(["skill", "instructions"]),
      text: z.string(),
      reason: z.string(),
    }),
    postpone: refuseInAttempt,
    async run(proposed, call) {
      await memory.proposals.add(proposed, sourceOf(call));
      return { output: "The user is shown it as a diff. It has no effect unless they accept it." };
    },
  });
