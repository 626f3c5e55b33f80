import type { AgentOptions } from "../../conversation/api";
import { isSource } from "../../tools/host-tool";
import type { StandingAgentOptions } from "./api";

/** What its conversations run with. One that acts as itself is never handed the user's tools. */
export function optionsOf(agent: StandingAgentOptions, base: AgentOptions): AgentOptions {
  const { actsAs, instructions, tools = [], model = base.model } = agent;
  const forUser = actsAs === "user";
  const denials = Object.entries(base.permissions ?? {}).filter(([, rule]) => rule === "deny");
  const ownNames = tools.flatMap((tool) => (isSource(Object(tool)) ? [] : Object(tool).name));
  const own: AgentOptions & { standingAgents: undefined } = {
    model,
    instructions,
    tools: forUser ? [...(base.tools ?? []), ...tools] : tools,
    allowedTools: agent.allowedTools ?? base.allowedTools?.concat(ownNames),
    permissions: {
      ...(forUser && base.permissions),
      ...agent.permissions,
      ...Object.fromEntries(denials),
    },
    standingAgents: undefined,
  };
  // An application's options may have getters, which a spread would read once and for all.
  return Object.create(base, Object.getOwnPropertyDescriptors(own));
}
