// The agent's change to itself: tried, shown to the user, and installed for the next turn.

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { Failure } from "../../base/failure";
import { AGENT } from "../../log/agent-name";
import type { EventOf } from "../../log/events";
import { callRecord } from "../../log/tool-calls";
import { askUser } from "../../loop/tools/permissions";
import type { Tool, ToolResult } from "../../tools/tool";
import type { AgentFiles } from "./agent-files";
import { agentFiles, versionOf } from "./agent-files";
import { type TurnWithEvals, tryVersion } from "./trial";
import { checkedVersion } from "./version";

export async function propose(
  context: TurnWithEvals,
  tool: Tool,
  request: EventOf<"tool_request">,
  { files: after, reason }: { files: AgentFiles; reason: string },
): Promise<ToolResult> {
  const { journal, budget, questions } = context;
  if (budget.root !== journal)
    throw new Failure("denied", "Only the user's own conversation can change its agent.");
  const before = agentFiles(journal.state.processors.agent.running?.version);
  const diff = diffOf(before, after);
  if (diff === "") throw new Failure("no_change", "The edits change nothing.");
  const version = await checkedVersion(versionOf(after));

  const { works, findings, spent } = await tryVersion(context, request, version);
  journal.append("harness", { type: "agent_tried", request: request.seq, diff, findings, spent });
  const told = findings
    .map(({ name, passed, detail }) => `${passed ? "Passed" : "Failed"}: ${name}. ${detail ?? ""}`)
    .join("\n");
  if (!works) return { output: `It failed its trial, so nothing changed.\n${told}`, failed: true };

  // No rule, grant or review stands in for the user here.
  const input = { reason, diff, findings };
  await questions.run(() => askUser(context, tool, { ...request, input }));
  if (callRecord(journal.all, request).approval?.input)
    throw new Failure("denied", "A change to the agent cannot be edited, so nothing changed.");
  journal.appendQuietly("user", { type: "processor_installed", name: AGENT, ...version });
  return { output: `The user approved it. It takes over when this turn ends.\n${told}` };
}

const diffOf = (before: AgentFiles, after: AgentFiles): string =>
  (["agent.ts", "prompt.md"] as const)
    .filter((name) => before[name] !== after[name])
    .map((name) =>
      createTwoFilesPatch(name, name, before[name], after[name], undefined, undefined, {
        headerOptions: FILE_HEADERS_ONLY,
      }),
    )
    .join("");
